package literal

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func TestFloatsPrintAsInJava(t *testing.T) {
	for want, f := range map[string]float64{
		"0.0": 0, "100.0": 100, "-0.001": -0.001, "9.9E-4": 0.00099, "9999999.5": 9999999.5, "1.0E7": 1e7, "1.23456785E7": 12345678.5,
		"4.9E-324": 5e-324, "1.7976931348623157E308": math.MaxFloat64, "9.223372036854776E18": 1 << 63, "1.0E23": 1e23,
		"5.0487097934144756E-29": 0x1p-94, "NaN": math.NaN(), "-Infinity": math.Inf(-1),
	} {
		if got := string(AppendDouble(nil, f)); got != want {
			t.Errorf("double %s prints as %s", want, got)
		}
	}
	for want, f := range map[string]float32{"3.14": 3.14, "1.23456794E9": 1234567890, "1.4E-45": 1e-45, "3.4028235E38": math.MaxFloat32, "1.0E10": 1e10} {
		if got := string(AppendFloat(nil, float64(f))); got != want {
			t.Errorf("float %s prints as %s", want, got)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		f := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		if got, _ := ParseDouble(AppendDouble(nil, f)); got != f {
			t.Fatalf("%v reads back as %v", f, got)
		}
	}
}

const bad = "bad"

func readField(t *types.Type, lenient bool, field string) string {
	out := vector.New(t, 1)
	if !FieldParser(t, lenient)([]byte(field), out, 0) {
		return bad
	}
	return string(Appender(t)(nil, out, 0))
}

func TestFields(t *testing.T) {
	money := types.Decimal(5, 2)
	for _, c := range []struct {
		t                      *types.Type
		field, strict, lenient string
	}{
		{types.Int, "", "NULL", "NULL"},
		{types.Int, "null", "NULL", "NULL"},
		{types.Int, " 7 ", "7", "NULL"},
		{types.Int, "3.0", "3", "3"},
		{types.Int, "-3.7", bad, "-3"},
		{types.Int, "1e3", "1000", "NULL"},
		{types.TinyInt, "128", bad, "NULL"},
		{types.BigInt, "-9223372036854775808", "-9223372036854775808", "-9223372036854775808"},
		{types.BigInt, "9223372036854775808", bad, "NULL"},
		{money, "1.005", "1.01", "1.01"},
		{money, "999.995", bad, "NULL"},
		{types.Decimal(38, 0), strings.Repeat("9", 38), strings.Repeat("9", 38), strings.Repeat("9", 38)},
		{types.Double, "-inf", "-Infinity", "NULL"},
		{types.Double, "1_0", bad, "NULL"},
		{types.Float, "1e39", bad, "Infinity"},
		{types.Boolean, "TRUE", "true", "true"},
		{types.Boolean, "n", "false", "NULL"},
		{types.Boolean, "2", bad, "NULL"},
		{types.Date, "2026-1-2", "2026-01-02", "2026-01-02"},
		{types.Date, "2026-02-30", bad, "2026-03-02"},
		{types.Date, "2026/01/02", "2026-01-02", "NULL"},
		{types.Date, "20260102", "2026-01-02", "NULL"},
		{types.Date, "02-JAN-2026", "2026-01-02", "NULL"},
		{types.Date, "January 2nd, 2026", "2026-01-02", "NULL"},
		{types.Date, "01/02/2026", bad, "NULL"},
		{types.Date, "26-01-02", bad, "0026-01-02"},
		{types.Timestamp, "0004-09-22 18:26:29.5190", "0004-09-22 18:26:29.519", "0004-09-22 18:26:29.519"},
		{types.Timestamp, "2026-01-02", "2026-01-02 00:00:00", "2026-01-02 00:00:00"},
		{types.Timestamp, "2026-01-02T03:04:05Z", "2026-01-02 03:04:05", "NULL"},
		{types.Timestamp, "10/Oct/2000:13:55:36 -0700", "2000-10-10 20:55:36", "NULL"},
		{types.Timestamp, "Fri, 02 Jan 2026 12:04 AM", "2026-01-02 00:04:00", "NULL"},
		{types.Timestamp, "2026-01-02 25:00:00", bad, "2026-01-03 01:00:00"},
		{types.YearMonth, "-1-2", "-1-2", "-1-2"},
		{types.DayTime, "-0 2:3:4.5", "-0 02:03:04.500000000", "-0 02:03:04.500000000"},
		{types.String, " null", " null", " null"},
		{types.Varchar(2), "héllo", "hé", "hé"},
		{types.Char(3), "é", "é  ", "é  "},
		{types.Binary, "aGk=", "hi", "hi"},
		{types.Binary, "hi!", "hi!", "hi!"},
	} {
		if strict, lenient := readField(c.t, false, c.field), readField(c.t, true, c.field); strict != c.strict || lenient != c.lenient {
			t.Errorf("%q as %s is %q, or %q if lenient; want %q and %q", c.field, c.t, strict, lenient, c.strict, c.lenient)
		}
	}
}

func TestCauses(t *testing.T) {
	for typ, causes := range map[*types.Type]map[string]string{
		types.Int: {"Amount": "header", "1,234": "thousands", "1,5": "decimal comma", `"1"`: "quotes", "3000000000": "out of range",
			"1.5": "fraction", "$5": "currency", "N/A": "missing value", "1|a": "delimiter", "\ufeff1": "byte order mark"},
		types.Date: {"01/02/2026": "ambiguous", "2026-02-30": "no such date", "1767225600": "Unix time"},
	} {
		for field, want := range causes {
			if got := Cause([]byte(field), typ, "amount", false); !strings.Contains(got, want) {
				t.Errorf("the cause for %q is %q, want %q", field, got, want)
			}
		}
	}
}

func TestNestedValuesPrintAsHivesJSON(t *testing.T) {
	tags := vector.New(types.Map(types.Int, types.String), 1)
	tags.Child(0).Append(vector.OfInts(types.Int, 1, 2), nil)
	tags.Child(1).AppendString([]byte("a\"\t\x01"))
	tags.Child(1).AppendNull()
	tags.EndList(0, 0)
	children := []*vector.Vector{tags, vector.OfInts(types.Decimal(5, 2), 150), vector.OfInts(types.Date, 1)}
	v := vector.New(types.Struct(types.Field{Name: "Tags", Type: tags.Type}, types.Field{Name: "d", Type: children[1].Type}, types.Field{Name: "on", Type: types.Date}), 1)
	for i, child := range children {
		v.SetChild(i, child)
	}
	if got, want := string(Append(nil, v, 0)), `{"tags":{1:"a\"\t\u0001",2:null},"d":1.5,"on":"1970-01-02"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var samples = map[*types.Type]string{
	types.Boolean: "true", types.Int: "123456", types.Decimal(15, 2): "12345.67", types.Double: "1.2345678E12",
	types.Date: "2026-01-02", types.Timestamp: "2026-01-02 03:04:05.678",
}

func TestFieldsNeedNoAllocation(t *testing.T) {
	for typ, sample := range samples {
		parse, appendValue, v, field, dst := FieldParser(typ, false), Appender(typ), vector.New(typ, 1), []byte(sample), make([]byte, 64)
		if n := testing.AllocsPerRun(10, func() { parse(field, v, 0); dst = appendValue(dst[:0], v, 0) }); n != 0 || string(dst) != sample {
			t.Errorf("%s: %v allocations, giving %s", sample, n, dst)
		}
	}
}

func FuzzFieldsReadBack(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, field string) {
		for typ := range samples {
			readField(typ, true, field)
			if value := readField(typ, false, field); value != bad && readField(typ, false, value) != value {
				t.Errorf("%q as %s prints as %s, which does not read back", field, typ, value)
			}
		}
	})
}

func BenchmarkAppender(b *testing.B) {
	for typ, sample := range samples {
		b.Run(typ.String(), func(b *testing.B) {
			appendValue, v, dst := Appender(typ), vector.New(typ, 1), make([]byte, 64)
			FieldParser(typ, false)([]byte(sample), v, 0)
			for b.Loop() {
				dst = appendValue(dst[:0], v, 0)
			}
		})
	}
}
