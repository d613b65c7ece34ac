// Package parquet reads and writes Parquet files.
//
// Arrow supplies the schema, its logical types and the codecs. Footers and pages are handled here, because
// pages must decode late and straight into vectors, and because Arrow's file and metadata packages set
// up its whole compute engine whenever the program starts.
package parquet

import (
	"fmt"
	"io"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/types"
)

// Format is Parquet. It honours parquet.compression, parquet.block.size and parquet.column.index.access.
var Format format.Format = parquetFormat{}

type parquetFormat struct{}

func (parquetFormat) Splittable(*format.Spec, string) bool { return true }

func (parquetFormat) Extension(*format.Spec) string { return "" }

func (parquetFormat) Create(spec *format.Spec, w io.Writer) (created format.Writer, err error) {
	err = fault.Catch(func() { created = newWriter(spec, w) })
	return created, err
}

// Schema returns the file's columns, each with the Hive type nearest to its own.
func Schema(file format.File) ([]types.Field, error) {
	t, err := openTable(&format.Spec{}, file)
	if err != nil {
		return nil, err
	}
	return t.fields, nil
}

// table is a file's footer, and its columns as a spec sees them.
type table struct {
	*footer
	fields   []types.Field
	nodes    []*node
	matching evolve.Matching
}

func openTable(spec *format.Spec, file format.File) (*table, error) {
	f, err := readFooter(file)
	if err != nil {
		return nil, err
	}
	t := &table{footer: f, fields: make([]types.Field, f.root.NumFields())}
	if strings.EqualFold(spec.Properties["parquet.column.index.access"], "true") {
		t.matching = evolve.ByPosition
	}
	for i := range t.fields {
		t.fields[i].Name = f.root.Field(i).Name()
	}
	wanted := make([]*types.Type, len(t.fields))
	for i, at := range evolve.Match(spec.Columns, t.fields, t.matching) {
		if at != evolve.Missing {
			wanted[at] = spec.Columns[i].Type
		}
	}
	if err := fault.Catch(func() { t.fields, t.nodes = columnsOf(f, wanted) }); err != nil {
		return nil, fmt.Errorf("%s: Parquet footer: %w", file.Path, err)
	}
	return t, nil
}
