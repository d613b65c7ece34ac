package serde

import (
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
)

// NewConsoleEncoder returns an encoder of rows as the Hive CLI prints them: with tabs between, and nothing escaped.
func NewConsoleEncoder(columns []types.Field) *Encoder {
	e := NewEncoder(&format.Spec{SerDe: DelimitedJSON, Columns: columns, Properties: map[string]string{
		"field.delim":                                "\t",
		"serialization.null.format":                  "NULL",
		"hive.serialization.decode.binary.as.base64": "false",
		"skep.lenient":                               "true",
	}}, "\n")
	e.reserved = ""
	return e
}
