package native

import (
	"math"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
)

// footer says what a file holds, and where.
type footer struct {
	fields       []types.Field
	groups       []group
	dictionaries []extent
	zones        [][]zone // by column, then by page of the file
	statistics   format.Statistics
}

type group struct {
	offset    int64
	firstPage int   // in the file
	pages     []int // the rows of each
	chunks    []extent
}

// extent is a checksummed part of a file.
type extent struct {
	offset, size int64
	checksum     uint32
}

func (f *footer) append(dst []byte) []byte {
	dst = appendFields(dst, f.fields)
	dst = appendExtents(appendNumbers(dst, len(f.dictionaries)), f.dictionaries)
	dst = appendNumbers(dst, len(f.groups))
	for _, g := range f.groups {
		dst = appendNumbers(dst, g.offset, int64(len(g.pages)))
		dst = appendExtents(appendNumbers(dst, g.pages...), g.chunks)
	}
	for i, zones := range f.zones {
		dst = appendNumbers(dst, f.statistics.Columns[i].Distinct)
		for _, z := range zones {
			dst = appendNumbers(dst, z.least, z.greatest-z.least, int64(z.nulls))
		}
	}
	return dst
}

func appendFields(dst []byte, fields []types.Field) []byte {
	dst = appendNumbers(dst, len(fields))
	for _, field := range fields {
		t := field.Type
		dst = appendString(appendString(dst, field.Name), t.Kind.String())
		dst = appendFields(appendNumbers(dst, t.Precision, t.Scale, t.Length), t.Fields)
	}
	return dst
}

func appendExtents(dst []byte, extents []extent) []byte {
	for _, e := range extents {
		dst = appendNumbers(dst, e.offset, e.size, int64(e.checksum))
	}
	return dst
}

// footer reads the footer of a file whose data ends at dataEnd.
func (in *input) footer(dataEnd int) *footer {
	f := &footer{fields: in.fields(0)}
	f.dictionaries = in.extents(in.count(), dataEnd)
	f.groups = make([]group, in.count())
	var pages []int
	previous := 0
	for i := range f.groups {
		offset, first := in.number(dataEnd), len(pages)
		in.require(offset >= previous, "row groups are out of order")
		for range in.number(groupRows) {
			rows := in.number(pageRows)
			in.require(rows > 0, "an empty page")
			pages, f.statistics.Rows = append(pages, rows), f.statistics.Rows+int64(rows)
		}
		f.groups[i], previous = group{int64(offset), first, pages[first:], in.extents(len(f.fields), dataEnd)}, offset
	}
	for range f.fields {
		zones, statistics := in.column(pages, f.statistics.Rows)
		f.zones, f.statistics.Columns = append(f.zones, zones), append(f.statistics.Columns, statistics)
	}
	in.require(len(in.rest) == 0, "the footer is too long")
	return f
}

func (in *input) column(pages []int, rows int64) ([]zone, format.ColumnStatistics) {
	s := format.ColumnStatistics{Least: math.MaxInt64, Greatest: math.MinInt64, Distinct: int64(in.number(math.MaxInt))}
	zones := make([]zone, len(pages))
	for i, n := range pages {
		least := in.signed()
		zones[i] = zone{least, least + in.signed(), in.number(n)}
		if s.Nulls += int64(zones[i].nulls); zones[i].nulls < n {
			s.Least, s.Greatest = min(s.Least, least), max(s.Greatest, zones[i].greatest)
		}
	}
	s.Distinct = min(s.Distinct, rows-s.Nulls)
	// The extreme keys also stand for wide values.
	if s.Bounded = s.Nulls < rows && s.Least > math.MinInt64 && s.Greatest < math.MaxInt64; !s.Bounded {
		s.Least, s.Greatest = 0, 0
	}
	return zones, s
}

// deepestType is far beyond any real type, and well within the stack.
const deepestType = 10_000

func (in *input) fields(depth int) []types.Field {
	in.require(depth <= deepestType, "a type is nested too deeply")
	var fields []types.Field
	for range in.count() {
		name, t := string(in.string()), new(types.Type)
		in.require(t.Kind.UnmarshalText(in.string()) == nil, "an unknown type")
		t.Precision = in.number(types.MaxPrecision)
		t.Scale, t.Length = in.number(t.Precision), in.number(types.MaxVarcharLength)
		t.Fields = in.fields(depth + 1)
		in.require(isWellFormed(t), "a malformed type")
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	return fields
}

func isWellFormed(t *types.Type) bool {
	if (t.Precision > 0) != (t.Kind == types.KindDecimal) || t.Length > 0 && !t.IsText() {
		return false
	}
	switch t.Kind {
	case types.KindArray:
		return len(t.Fields) == 1
	case types.KindMap:
		return len(t.Fields) == 2
	}
	return t.IsNested() || len(t.Fields) == 0
}

func (in *input) extents(n, dataEnd int) []extent {
	extents := make([]extent, n)
	for i := range extents {
		offset := in.number(dataEnd)
		extents[i] = extent{int64(offset), int64(in.number(dataEnd - offset)), in.checksum()}
	}
	return extents
}
