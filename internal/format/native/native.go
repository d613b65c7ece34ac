// Package native is skep's own columnar format, which docs/native-format.md specifies.
//
// A file is row groups; a row group is one chunk for each column; a chunk is pages. A chunk is
// checked and made ready once, and from then on scans read it straight from a shared cache.
package native

import (
	"bytes"
	"errors"
	"io"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// magic starts and ends a file, followed each time by the version. No UTF-8 text starts like it.
	magic   = "\x89SKEP\r\n"
	version = 1

	// pageRows is the unit of encoding and pruning. A page of every column fits the second-level cache.
	pageRows = 4 * vector.BatchRows
	// groupRows is the unit of splitting, small enough to spread a modest table over the workers.
	groupRows = 8 * pageRows
	// pageBytes and groupBytes bound a writer's memory when rows are long.
	pageBytes  = 16 << 20
	groupBytes = 32 << 20
)

// Format reads and writes native files.
var Format format.Format = nativeFormat{}

type nativeFormat struct{}

func (nativeFormat) Splittable(*format.Spec, string) bool { return true }

func (nativeFormat) Extension(*format.Spec) string { return "" }

func (nativeFormat) Create(spec *format.Spec, w io.Writer) (format.Writer, error) {
	return newWriter(spec.Columns, w), nil
}

func (nativeFormat) Open(spec *format.Spec, file format.File, scan format.Scan) (format.Reader, error) {
	f, err := open(file)
	if err != nil {
		return nil, err
	}
	projection, err := evolve.Project(spec, scan, file.Path, f.fields, matching(spec))
	if err != nil {
		return nil, err
	}
	return newReader(f, projection, scan), nil
}

func (nativeFormat) Describe(spec *format.Spec, file format.File) (format.Statistics, error) {
	f, err := open(file)
	if err != nil {
		return format.Statistics{}, err
	}
	return evolve.Describe(spec, f.fields, matching(spec), f.statistics), nil
}

// MatchNames is the property that finds columns by name, in files that belong to no table.
const MatchNames = "skep.match.names"

func matching(spec *format.Spec) evolve.Matching {
	if spec.Properties[MatchNames] == "true" {
		return evolve.ByName
	}
	return evolve.ByPosition
}

// Schema returns the columns that a file was written with. The caller must not change them.
func Schema(file format.File) ([]types.Field, error) {
	f, err := open(file)
	if err != nil {
		return nil, err
	}
	return f.fields, nil
}

// Recognize reports whether a file starts as a native one does, whatever its version or state.
func Recognize(file format.File) (native bool, err error) {
	err = fault.Catch(func() {
		native = cached(cacheKey{file.Identity, magicPart, 0}, func() (bool, int) {
			start := make([]byte, len(magic))
			n, err := file.ReadAt(start[:min(int64(len(start)), file.Size)], 0)
			if err != nil && !errors.Is(err, io.EOF) {
				fault.Raisef("%s: %w", file.Path, err)
			}
			return bytes.Equal(start[:n], []byte(magic)), 0
		})
	})
	return native, err
}
