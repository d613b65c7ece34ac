// Package evolve shows a self-describing file through a table's schema, which may have changed since
// the file was written: columns and struct fields come and go, and types differ.
package evolve

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
)

// Matching is how a table's columns, and a struct's fields, are found in a file.
type Matching uint8

const (
	// ByName ignores case. Where all the file's names are Hive's _col0, _col1..., it goes by position.
	ByName Matching = iota
	// ByPosition ignores names.
	ByPosition
)

// Missing is the position of a column that the file does not have.
const Missing = -1

// Match returns the position in stored of each wanted field, or Missing.
func Match(wanted, stored []types.Field, by Matching) []int {
	positional := by == ByPosition || !slices.ContainsFunc(stored, hasName)
	positions := make([]int, len(wanted))
	var named map[string]int
	for i, field := range wanted {
		switch {
		case i < len(stored) && (positional || stored[i].Name == field.Name):
			positions[i] = i
		case positional:
			positions[i] = Missing
		default:
			if named == nil {
				named = positionsByName(stored)
			}
			positions[i] = Missing
			if at, found := named[strings.ToLower(field.Name)]; found {
				positions[i] = at
			}
		}
	}
	return positions
}

func hasName(field types.Field) bool {
	number, internal := strings.CutPrefix(field.Name, "_col")
	return !internal || number == "" || strings.Trim(number, "0123456789") != ""
}

// positionsByName prefers the first of the fields whose names differ only in case.
func positionsByName(fields []types.Field) map[string]int {
	positions := make(map[string]int, len(fields))
	for i, field := range slices.Backward(fields) {
		positions[strings.ToLower(field.Name)] = i
	}
	return positions
}

// Describe turns the statistics of a file's columns, one for each of stored, into those of the spec's.
func Describe(spec *format.Spec, stored []types.Field, by Matching, file format.Statistics) format.Statistics {
	described := format.Statistics{Rows: file.Rows, Columns: make([]format.ColumnStatistics, len(spec.Columns))}
	for i, at := range Match(spec.Columns, stored, by) {
		column := &described.Columns[i]
		if at == Missing {
			column.Nulls = file.Rows
			continue
		}
		*column = file.Columns[at]
		if t := spec.Columns[i].Type; !keepsValues(stored[at].Type, t) || !t.IsExact() && t.Kind != types.KindDate {
			column.Least, column.Greatest, column.Bounded = 0, 0, false
		}
	}
	return described
}

// keepsValues reports whether every value of a primitive type is held the same way in another, in every format.
func keepsValues(from, to *types.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Kind <= to.Kind
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	case from.Kind == types.KindVarchar && to.Kind == types.KindString:
		return true
	}
	return !from.IsNested() && from.Equal(to)
}
