package convert

import (
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// run casts in and prints its first row, or the error.
func run(in *vector.Vector, to *types.Type, how function.Conversion, lenient bool) string {
	var out vector.Vector
	scalar, err := New(in.Type, to, how, &function.Env{Lenient: lenient})
	if err == nil {
		err = fault.Catch(func() { scalar.Run([]*vector.Vector{in}, in.Len(), &out) })
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return string(literal.Append(nil, &out, 0))
}

func TestCasts(t *testing.T) {
	money := types.Decimal(5, 2)
	for _, c := range []struct {
		from  *types.Type
		value string
		to    *types.Type
		want  string // from CAST
		fails string // part of the error from INSERT, if it has one
	}{
		{types.Int, "-129", types.TinyInt, "127", "-129 is out of range for tinyint"},
		{types.Int, "999", money, "999.00", ""},
		{types.Int, "-1000", money, "NULL", "out of range"},
		{types.Int, "16777217", types.Float, "1.6777216E7", ""},
		{types.Boolean, "true", types.Decimal(2, 2), "NULL", "out of range"},
		{types.Boolean, "true", types.String, "TRUE", ""},
		{types.Double, "1e10", types.Int, "2147483647", "out of range"},
		{types.Double, "1e10", types.SmallInt, "-1", "out of range"},
		{types.Double, "NaN", types.BigInt, "0", "out of range"},
		{types.Double, "-3.9", types.Int, "-3", ""},
		{types.Double, "2.675", money, "2.68", ""},
		{types.Double, "1e300", types.Float, "Infinity", "out of range"},
		{types.Float, "3.14", types.Double, "3.140000104904175", ""},
		{types.Float, "3.14", types.Decimal(20, 10), "3.1400000000", ""},
		{money, "300.99", types.TinyInt, "NULL", "out of range"},
		{money, "-17.95", types.Int, "-17", ""},
		{money, "-17.95", types.Decimal(3, 1), "-18.0", ""},
		{money, "1.5", types.Decimal(38, 30), "1.5" + strings.Repeat("0", 29), ""},
		{money, "17.20", types.String, "17.2", ""},
		{money, "17.29", types.Double, "17.29", ""},
		{money, "17.29", types.Timestamp, "1970-01-01 00:00:17.29", ""},
		{types.BigInt, "-1500", types.Timestamp, "1969-12-31 23:59:58.5", ""},
		{types.Double, "1.3041352164485E9", types.Timestamp, "2011-04-30 03:46:56.4485", ""},
		{types.Timestamp, "1969-12-31 23:59:58.5", types.BigInt, "-2", ""},
		{types.Timestamp, "1969-12-31 23:59:58.5", types.Date, "1969-12-31", ""},
		{types.Timestamp, "2012-12-19 11:12:19.1234567", types.Decimal(30, 8), "1355915539.12345670", ""},
		{types.Date, "2026-01-02", types.Timestamp, "2026-01-02 00:00:00", ""},
		{types.Int, "-7", money, "-7.00", ""},
		{types.Date, "0001-01-01", types.Timestamp, "0001-01-01 00:00:00", ""},
		{types.Date, "2026-01-02", types.Int, "NULL", "cannot convert date to int"},
		{types.String, " 1.6 ", types.Int, "1", ""},
		{types.String, "", types.Double, "NULL", ""},
		{types.String, "1,234.50", types.Double, "NULL", "'1,234.50' to double: it has a thousands separator"},
		{types.String, "OFF", types.Boolean, "false", ""},
		{types.String, "Foo", types.Boolean, "true", ""},
		{types.String, "2026-01-02 03:04:05 Europe/Paris", types.Timestamp, "2026-01-02 03:04:05", ""},
		{types.String, "soon", types.Date, "NULL", "'soon' to date"},
		{types.String, "héllo", types.Varchar(2), "hé", "too long for varchar(2)"},
		{types.String, "a    ", types.Char(2), "a ", ""},
		{types.Int, "123", types.Varchar(2), "12", "too long"},
		{types.Char(5), "a", types.String, "a", ""},
	} {
		in := vector.New(c.from, 1)
		literal.FieldParser(c.from, true)([]byte(c.value), in, 0)
		if got := run(in, c.to, function.Explicit, false); got != c.want {
			t.Errorf("CAST(%s %s AS %s) = %s, want %s", c.from, c.value, c.to, got, c.want)
		}
		got := run(in, c.to, function.Assignment, false)
		if c.fails == "" && got != c.want || !strings.Contains(got, c.fails) {
			t.Errorf("INSERT of %s %s into %s gives %s", c.from, c.value, c.to, got)
		}
		if c.from == types.Date {
			continue
		}
		if got := run(in, c.to, function.Assignment, true); got != c.want {
			t.Errorf("lenient INSERT of %s %s into %s = %s, want %s", c.from, c.value, c.to, got, c.want)
		}
		if in.SetNull(0); run(in, c.to, function.Assignment, false) != "NULL" {
			t.Errorf("a NULL that hides %s %s is not NULL as %s", c.from, c.value, c.to)
		}
	}
}

func TestTextInExpressions(t *testing.T) {
	comparand := types.Comparable(types.BigInt, types.String, true)
	for _, c := range []struct {
		text    string
		to      *types.Type
		how     function.Conversion
		lenient bool
		want    string
	}{
		{"x", types.Double, function.Implicit, false, "error: cannot convert 'x' to double"},
		{"x", types.Double, function.Equality, false, "NULL"},
		{"-1e50", comparand, function.Ordering, false, "-99999999999999999999.999999999999999999"},
		{"1e50", comparand, function.Explicit, false, "NULL"},
		{"2026-02-30", types.Date, function.Explicit, false, "NULL"},
		{"2026-02-30", types.Date, function.Explicit, true, "2026-03-02"},
		{"x", types.Array(types.Int), function.Explicit, false, "error: cannot convert string to array<int>"},
	} {
		if got := run(vector.OfStrings(types.String, c.text), c.to, c.how, c.lenient); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestNestedCastsIgnoreHiddenValues(t *testing.T) {
	pair := func(t *types.Type) *types.Type { return types.Array(types.Struct(types.Field{Name: "n", Type: t})) }
	in := vector.New(pair(types.String), 1)
	in.Child(0).Grow(3)
	for i, text := range []string{"in no list", "7", "in a NULL struct"} {
		in.Child(0).Child(0).SetString(i, []byte(text))
	}
	in.Child(0).SetNull(2)
	in.EndList(0, 1)
	if got, want := run(in, pair(types.Int), function.Assignment, false), `[{"n":7},null]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
