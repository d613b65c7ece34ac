package evolve

import (
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// fields gives each of the names a type, or INT when they run out.
func fields(names string, ts ...*types.Type) []types.Field {
	var all []types.Field
	for i, name := range strings.Fields(names) {
		all = append(all, types.Field{Name: name, Type: types.Int})
		if i < len(ts) {
			all[i].Type = ts[i]
		}
	}
	return all
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		stored string
		by     Matching
		want   []int
	}{
		{"B x A", ByName, []int{2, 0, Missing}},
		{"x y", ByPosition, []int{0, 1, Missing}},
		{"_col0 _col1", ByName, []int{0, 1, Missing}},
		{"_col0 a", ByName, []int{1, Missing, Missing}},
		{"_color", ByName, []int{Missing, Missing, Missing}},
	} {
		if got := Match(fields("a b c"), fields(c.stored), c.by); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.stored, got, c.want)
		}
	}
}

// load reads a file's one column as another type.
func load(v *vector.Vector, to *types.Type, lenient bool, rows []int32) (loaded *vector.Vector, err error) {
	loaded = new(vector.Vector)
	return loaded, fault.Catch(func() {
		spec, scan := &format.Spec{Columns: fields("c", to)}, format.Scan{Columns: []int{0}, Lenient: lenient}
		p := fault.Must(Project(spec, scan, "/f", fields("c", v.Type), ByName))
		p.Batch(v.Len(), 7, vector.NewBatch(v.Len(), v)).Load(0, rows, loaded)
	})
}

func show(v *vector.Vector) string {
	v = v.Flat(new(vector.Vector))
	var values []string
	for row := range v.Len() {
		values = append(values, string(literal.Append(nil, v, row)))
	}
	return strings.Join(values, " ")
}

func TestConversion(t *testing.T) {
	record := vector.New(types.Struct(fields("b gone A")...), 2)
	for i := range 3 {
		record.SetChild(i, vector.OfInts(types.Int, int64(i), int64(10+i)))
	}
	list := vector.OfInts(types.Array(record.Type), int64(vector.NewSpan(1, 1)))
	list.SetChild(0, record)
	changed := types.Array(types.Struct(fields("a new b", types.String, types.Date, types.Double)...))
	words := vector.OfInts(types.String, 1, 0, 1)
	words.Encode(vector.OfStrings(types.String, "long", "ab"))
	numbers := vector.OfInts(types.Int, 1, 300)
	for _, c := range []struct {
		from    *vector.Vector
		to      *types.Type
		lenient bool
		rows    []int32
		want    string
		encoded bool
	}{
		{from: list, to: changed, want: `[{"a":"12","new":null,"b":10.0}]`},
		{from: words, to: types.Varchar(9), want: "ab long ab", encoded: true},
		{from: words, to: types.Varchar(2), rows: []int32{0, 2}, want: "ab ab"},
		{from: words, to: types.Varchar(2), lenient: true, want: "ab lo ab", encoded: true},
		{from: numbers, to: types.TinyInt, rows: []int32{0}, want: "1"},
		{from: numbers, to: types.TinyInt, want: "/f, in the block at byte 7, column c: 300 is out of range"},
		{from: numbers, to: changed, want: "/f: column c is int in the file"},
	} {
		v, err := load(c.from, c.to, c.lenient, c.rows)
		if err != nil {
			if !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		} else if show(v) != c.want || !v.Type.Equal(c.to) || (v.Dictionary() != nil) != c.encoded {
			t.Errorf("got %s of %s, want %s", show(v), v.Type, c.want)
		}
	}
}

func TestProjection(t *testing.T) {
	spec := &format.Spec{Columns: fields("wider text added", types.BigInt, types.String)}
	five := vector.OfInts(types.BigInt, 5)
	scan := format.Scan{
		Columns: []int{2, format.RowOffset, 0},
		Ranges:  []format.Range{{Column: 0, Least: five}, {Column: 1, Least: vector.OfStrings(types.String, "5")}},
	}
	p := fault.Must(Project(spec, scan, "/f", fields("text wider"), ByName))
	b := p.Batch(1, 7, vector.NewBatch(1, nil, vector.OfInts(types.Int, 9)))
	if got := show(b.Column(0)) + show(b.Column(1)) + show(b.Column(2)); got != "NULL79" || !slices.Equal(p.Columns(), []int{1}) {
		t.Errorf("got %s from columns %v", got, p.Columns())
	}
	if len(p.Ranges) != 1 || p.Ranges[0].Column != 1 || p.Empty {
		t.Fatalf("numbers do not sort as text does, but the ranges are %v", p.Ranges)
	}
	if r := p.Ranges[0]; !r.Excludes(nil, vector.OfInts(types.Int, 4)) || r.Excludes(nil, five) || r.Excludes(five, nil) {
		t.Error("a range from 5 excludes just what is below 5")
	}
	scan.Ranges = []format.Range{{Column: 2, Least: five}}
	if !fault.Must(Project(spec, scan, "/f", fields("text wider"), ByName)).Empty {
		t.Error("a range on a missing column wants rows")
	}
}
