// Package avro reads and writes Avro's container files, with Hive's mapping of types.
//
// The library parses schemas and writes containers. Values go straight between bytes and vectors.
package avro

import (
	"fmt"
	"io"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
)

// SchemaProperty holds a table's own schema. Files are written with it, and read with its defaults and aliases.
const SchemaProperty = "avro.schema.literal"

// Format is Avro. It honours SchemaProperty, avro.output.codec and hive.exec.compress.output.
var Format format.Format = avroFormat{}

type avroFormat struct{}

func (avroFormat) Splittable(*format.Spec, string) bool { return true }

func (avroFormat) Extension(*format.Spec) string { return "" }

func (avroFormat) Create(spec *format.Spec, w io.Writer) (created format.Writer, err error) {
	err = fault.Catch(func() { created = newWriter(spec, w) })
	return created, err
}

// Schema returns the file's columns.
func Schema(file format.File) ([]types.Field, error) {
	c, err := openContainer(file)
	if err != nil {
		return nil, err
	}
	return c.record.typ.Fields, nil
}

// ParseSchema returns the columns of a table with the given Avro schema. As in Hive, their names are in lower case.
func ParseSchema(json string) (columns []types.Field, err error) {
	if err := fault.Catch(func() { columns = parseRecord(json, nil).typ.Fields }); err != nil {
		return nil, fmt.Errorf("invalid Avro schema: %w", err)
	}
	for i := range columns {
		columns[i].Name = strings.ToLower(columns[i].Name)
	}
	return columns, nil
}

// tableSchema returns the text of the table's own schema and its record, or nil if it has none.
func tableSchema(spec *format.Spec) (text string, record *node) {
	if text = spec.Properties[SchemaProperty]; text == "" || text == "none" {
		return "", nil
	}
	if err := fault.Catch(func() { record = parseRecord(text, nil) }); err != nil {
		fault.Raisef("%s is not a valid Avro schema: %w", SchemaProperty, err)
	}
	return text, record
}
