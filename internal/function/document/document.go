// Package document holds the functions that read JSON, XML and URLs.
package document

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the functions of this package.
func Families() []function.Family {
	return []function.Family{{Title: "JSON, URLs and XML", Functions: slices.Concat(jsonFunctions(), urlFunctions(), xpathFunctions())}}
}

// bindTuple binds a table function that makes one row of each document: a column for each further argument.
// open reports whether a document is valid, and part then appends a named part of it to dst.
func bindTuple(c *function.Call, open func(document []byte) bool, part func(dst, name []byte) ([]byte, bool)) (*function.Table, error) {
	params, err := c.Accept(0, slices.Repeat([]*types.Type{types.String}, max(len(c.Args), 2))...)
	if err != nil {
		return nil, cmp.Or(c.CheckCount(2, function.Unlimited), err)
	}
	columns := make([]types.Field, len(params)-1)
	for i := range columns {
		columns[i] = types.Field{Name: "c" + strconv.Itoa(i), Type: types.String}
	}
	return &function.Table{Params: params, Columns: columns, Expand: func(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
		documents, names := args[0], args[1:]
		for _, column := range out {
			column.Reset(types.String, documents.Len())
		}
		for row := range documents.Len() {
			origins = append(origins, int32(row))
			valid := !documents.IsNull(row) && open(documents.String(row))
			for i, column := range out {
				if !valid || names[i].IsNull(row) {
					column.SetNull(row)
				} else if extended, ok := part(column.Bytes(), names[i].String(row)); ok {
					column.EndString(row, extended)
				} else {
					column.SetNull(row)
				}
			}
		}
		return origins
	}}, nil
}
