// Package orc reads and writes Apache ORC files, versions 0.11 and 0.12.
//
// A file is stripes. A stripe holds a few compressed streams for each column and each part of a
// nested column, and an index that lets a reader skip or seek to every row group of (usually) 10,000 rows.
package orc

import (
	"io"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/types"
)

// Format reads and writes ORC files.
var Format format.Format = orcFormat{}

type orcFormat struct{}

func (orcFormat) Splittable(*format.Spec, string) bool { return true }

func (orcFormat) Extension(*format.Spec) string { return "" }

func (orcFormat) Create(spec *format.Spec, out io.Writer) (w format.Writer, err error) {
	err = fault.Catch(func() { w = newWriter(spec, out) })
	return w, err
}

func (orcFormat) Open(spec *format.Spec, file format.File, scan format.Scan) (r format.Reader, err error) {
	err = fault.Catch(func() {
		f := open(file, spec.Properties)
		r = newReader(f, fault.Must(evolve.Project(spec, scan, file.Path, f.fields, matching(spec))), scan)
	})
	return r, err
}

func (orcFormat) Describe(spec *format.Spec, file format.File) (s format.Statistics, err error) {
	err = fault.Catch(func() {
		f := open(file, spec.Properties)
		s = evolve.Describe(spec, f.fields, matching(spec), f.describe())
	})
	return s, err
}

// Schema returns a file's columns. A file whose rows are not structs has the one column _col0.
func Schema(file format.File) (fields []types.Field, err error) {
	err = fault.Catch(func() { fields = open(file, nil).fields })
	return fields, err
}

func matching(spec *format.Spec) evolve.Matching {
	if strings.EqualFold(spec.Properties["orc.force.positional.evolution"], "true") {
		return evolve.ByPosition
	}
	return evolve.ByName
}
