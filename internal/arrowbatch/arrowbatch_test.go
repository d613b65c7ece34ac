package arrowbatch

import (
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func export1(v *vector.Vector, times Times) (text string, back *vector.Vector) {
	record := Record(Schema([]types.Field{{Type: v.Type}}, times), &vector.Table{Rows: v.Len(), Columns: []*vector.Vector{v}})
	for row := range v.Len() {
		text += record.Column(0).ValueStr(row) + ";"
	}
	return text, Table([]*types.Type{v.Type}, record).Columns[0]
}

func TestArrowSeesTheSameValues(t *testing.T) {
	encoded, withNull, lists := new(vector.Vector), vector.OfInts(types.SmallInt, -3, 4), vector.New(types.Array(types.Int), 2)
	vector.TakeEncoded(encoded, vector.OfStrings(types.String, "a", "bc"), []int32{1, 0, 1})
	withNull.SetNull(1)
	lists.Child(0).Append(vector.OfInts(types.Int, 9, 1, 2), nil)
	lists.EndList(1, 1)
	for want, v := range map[string]*vector.Vector{
		"bc;a;bc;":             encoded,
		"-3;(null);":           withNull,
		"[];[1,2];":            lists,
		"true;false;":          vector.OfInts(types.Boolean, 1, 0),
		"1.5;":                 vector.OfFloats(types.Float, 1.5),
		"-12.34;":              vector.OfInts(types.Decimal(9, 2), -1234),
		"-1.234;":              vector.OfInts(types.Decimal(30, 3), -1234),
		"1970-02-01;":          vector.OfInts(types.Date, 31),
		"1970-01-01T00:00:02;": vector.OfInts(types.Timestamp, 2e9),
	} {
		got, back := export1(v, Nanoseconds)
		if got != want {
			t.Errorf("Arrow sees %s, want %s", got, want)
		}
		for row := range v.Len() {
			if vector.Compare(back, row, v.Clone(), row) != 0 {
				t.Errorf("row %d of %s comes back changed", row, want)
			}
		}
	}
}

func TestDistantTimestamp(t *testing.T) {
	v := vector.New(types.Timestamp, 1)
	v.SetWide(0, int128.From(2e11).Mul(int128.From(1e9)))
	if fault.Catch(func() { export1(v, Nanoseconds) }) == nil {
		t.Error("the year 8307 passed for 64 bits of nanoseconds")
	}
	if _, back := export1(v, DecimalSeconds); back.Wide(0) != v.Wide(0) {
		t.Errorf("got %v", back.Wide(0))
	}
}
