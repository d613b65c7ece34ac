// Package formats picks the implementation of a table's file format.
package formats

import (
	"fmt"
	"io"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/avro"
	"github.com/skepdb/skep/internal/format/native"
	"github.com/skepdb/skep/internal/format/orc"
	"github.com/skepdb/skep/internal/format/parquet"
	"github.com/skepdb/skep/internal/format/rcfile"
	"github.com/skepdb/skep/internal/format/sequencefile"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
)

type entry struct {
	format.Format
	schema func(format.File) ([]types.Field, error) // nil unless files describe themselves
}

func named(name string) entry {
	switch name {
	case "native":
		return entry{native.Format, native.Schema}
	case "parquet":
		return entry{parquet.Format, parquet.Schema}
	case "orc":
		return entry{orc.Format, orc.Schema}
	case "avro":
		return entry{avro.Format, avro.Schema}
	case "sequencefile":
		return entry{Format: sequencefile.Format}
	case "rcfile":
		return entry{Format: rcfile.Format}
	case "text":
		return entry{Format: text.Format}
	}
	panic("no file format is called " + name)
}

// of returns the format of one of a table's files. A native table can also hold text that was loaded into it.
func of(spec *format.Spec, file format.File) (format.Format, error) {
	if spec.Format == "native" {
		if isNative, err := native.Recognize(file); !isNative {
			return text.Format, err
		}
	}
	return named(spec.Format), nil
}

// OpenFile opens a file of any file system.
func OpenFile(store *dfs.Store, f dfs.File) (format.File, io.Closer) {
	reader, path := store.Open(f), f.Path.String()
	if f.Path.IsLocal() {
		path = f.Path.Abs()
	}
	return format.File{ReaderAt: reader, Path: path, Size: f.Size, Identity: f.Identity()}, reader
}

// Splittable reports whether a file of the given name can be read in ranges.
func Splittable(spec *format.Spec, name string) bool {
	if spec.Properties["skep.splittable"] == "false" || spec.Format == "native" && !text.Format.Splittable(spec, name) {
		return false
	}
	return named(spec.Format).Splittable(spec, name)
}

// Open reads a file of a table.
func Open(spec *format.Spec, file format.File, scan format.Scan) (format.Reader, error) {
	f, err := of(spec, file)
	if err != nil {
		return nil, err
	}
	return f.Open(spec, file, scan)
}

// Describe estimates what a file of a table holds.
func Describe(spec *format.Spec, file format.File) (format.Statistics, error) {
	f, err := of(spec, file)
	if err != nil {
		return format.Statistics{}, err
	}
	return f.Describe(spec, file)
}

// Create starts a file of a table.
func Create(spec *format.Spec, w io.Writer) (format.Writer, error) {
	return named(spec.Format).Create(spec, w)
}

// Extension returns what Hive adds to the names of a table's files.
func Extension(spec *format.Spec) string { return named(spec.Format).Extension(spec) }

// Schema returns the columns of a file in a format that describes itself.
func Schema(name string, file format.File) ([]types.Field, error) {
	if schema := named(name).schema; schema != nil {
		return schema(file)
	}
	return nil, fmt.Errorf("%s files do not say what columns they have", name)
}
