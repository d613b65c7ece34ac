package numeric

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var registry = function.NewRegistry(append(Families(), function.Family{Functions: []function.Function{{Name: "trunc", Scalar: Trunc}}})...)

func bind(name string, lenient bool, args ...*vector.Vector) *function.Scalar {
	call := &function.Call{Name: name, Env: &function.Env{Lenient: lenient}}
	for _, arg := range args {
		if call.Args = append(call.Args, function.Arg{Type: arg.Type}); arg.Len() == 1 {
			call.Args[len(call.Args)-1].Value = arg
		}
	}
	return fault.Must(registry.Lookup(name).Scalar(call))
}

// value reads "type:text". Without a type, text is an INT or else a DECIMAL of its own digits.
func value(text string) *vector.Vector {
	name, rest, typed := strings.Cut(text, ":")
	t := types.Int
	if _, places, isDecimal := strings.Cut(text, "."); typed {
		t, text = new(types.Type), rest
		fault.Check(t.Kind.UnmarshalText([]byte(name)))
	} else if isDecimal {
		t = types.Decimal(len(strings.TrimLeft(text, "-0"))-1, len(places))
	}
	v := vector.New(t, 1)
	literal.FieldParser(t, false)([]byte(text), v, 0)
	return v
}

// evaluate runs "name | arg | arg" as the planner and a task would, and gives "type:result" or the error.
func evaluate(call string, lenient bool) (result string) {
	parts := strings.Split(call, " | ")
	if err := fault.Catch(func() {
		var args []*vector.Vector
		for _, text := range parts[1:] {
			args = append(args, value(text))
		}
		planned := bind(parts[0], lenient, args...)
		for i, t := range planned.Params {
			cast := new(vector.Vector)
			fault.Must(convert.New(args[i].Type, t, planned.Conversion, &function.Env{Lenient: lenient})).Run(args[i:i+1], 1, cast)
			args[i] = cast
		}
		var out vector.Vector
		if bind(parts[0], lenient, args...).Run(args, 1, &out); !out.Type.Equal(planned.Result) {
			fault.Raisef("planned as %s, but ran as %s", planned.Result, out.Type)
		}
		result = fmt.Sprintf("%s:%s", out.Type, literal.Append(nil, &out, 0))
	}); err != nil {
		return "error:" + err.Error()
	}
	return result
}

// Each case is a call, its result, and its lenient result if that differs. An error need only begin as shown.
const cases = `
+ | tinyint:100 | smallint:100 => smallint:200
+ | 2147483647 | 1 => error:2147483647 + 1 overflows int => int:-2147483648
* | bigint:4294967296 | bigint:4294967296 => error:4294967296 * 4294967296 overflows bigint => bigint:0
- | bigint:-9223372036854775807 | 1 => bigint:-9223372036854775808
- | 1 | 0.05 => decimal(4,2):0.95
* | 100 | 1.5 => decimal(6,1):150.0
* | 1.5 | float:0.1 => float:0.15
+ | string:1.5 | 1 => double:2.5
+ | string:x | 1 => error:cannot convert 'x' => double:NULL
+ | boolean:true | 1 => error:argument 1 of + must be a number
* | 9999999999999999999999999999999999999.9 | 11 => error:9999999999999999999999999999999999999.9 * 11 overflows => decimal(38,1):NULL
* | 1234567890.0000000001 | 1234567890.0000000001 => decimal(38,17):1524157875019052100.24691357800000000
/ | 3 | 2 => double:1.5
/ | 2.0 | 3 => decimal(7,6):0.666667
/ | 1.5 | 0 => decimal(7,6):NULL
/ | 1 | double:-0.0 => double:NULL
% | -7 | 3 => int:-1
% | 7 | 0 => int:NULL
% | bigint:-9223372036854775808 | -1 => bigint:0
% | 7.55 | 2 => decimal(3,2):1.55
div | -7 | 2 => bigint:-3
div | bigint:-9223372036854775808 | -1 => error:div( => bigint:-9223372036854775808
pmod | -100 | 9 => int:8
pmod | -100.91 | 9.8 => decimal(5,2):6.89
pmod | float:-100.91 | float:9.8 => float:6.8899984
negative | tinyint:-128 => error:negative(-128) overflows tinyint => tinyint:-128
negative | interval_year_month:1-2 => interval_year_month:-1-2
abs | tinyint:-128 => int:128
sign | -1.5 => int:-1
sign | 46 => double:1.0
& | tinyint:6 | 3 => int:2
~ | tinyint:1 => tinyint:-2
shiftleft | 1 | 31 => int:-2147483648
shiftrightunsigned | tinyint:-128 | 1 => int:2147483584
shiftrightunsigned | bigint:-1 | 63 => bigint:1
+ | date:2024-01-31 | interval_year_month:0-1 => date:2024-02-29
+ | interval_year_month:1-0 | timestamp:2024-02-29 01:02:03 => timestamp:2025-02-28 01:02:03
- | date:2001-01-01 | interval_day_time:1 2:3:4 => timestamp:2000-12-30 21:56:56
+ | timestamp:2262-04-11 00:00:00 | interval_day_time:2 0:0:0 => timestamp:2262-04-13 00:00:00
- | date:0004-09-22 | date:1999-06-07 => interval_day_time:-728551 00:00:00.000000000
- | timestamp:1960-01-01 00:00:01.5 | date:1960-01-01 => interval_day_time:0 00:00:01.500000000 => interval_day_time:0 00:00:02.500000000
+ | date:2001-01-01 | 1 => error:cannot compute date + int
round | 55555 | -2 => int:55600
round | tinyint:127 | -1 => error:round(127, -1) overflows => tinyint:-126
round | -125.315 | 2 => decimal(6,2):-125.32
round | 125.315 | -1 => decimal(4,0):130
round | 125.315 | 4 => decimal(7,4):125.3150
round | double:2.675 | 2 => double:2.68
round | double:1e300 | -2000000000 => double:0.0
round | 125 | void: => int:NULL
bround | 2.5 => decimal(2,0):2
bround | double:1.35 | 1 => double:1.4
trunc | double:-12345.678 | -2 => double:-12300.0
trunc | 1.99 | 1 => decimal(38,18):1.900000000000000000
floor | -1.5 => decimal(2,0):-2
ceil | double:1.1 => bigint:2
ceil | double:1e30 => error:ceil(1.0E30) overflows => bigint:9223372036854775807
exp | 10 => double:22026.465794806718
ln | 10 => double:2.302585092994046
ln | 0 => double:NULL
log10 | 1000 => double:3.0
log2 | 8 => double:3.0
log | 1 | 5 => double:NULL
pow | 2 | -3 => double:0.125
pow | 2 | 0.5 => double:1.4142135623730951
pow | -1 | 0.5 => double:NaN
sqrt | -1 => double:NULL
sin | double:3.141592653589793 => double:1.2246467991473532E-16
cos | 10 => double:-0.8390715290764524
tan | 10 => double:0.6483608274590866
atan | 10 => double:1.4711276743037347
acos | -1 => double:3.141592653589793
asin | 10 => double:NULL
radians | 10 => double:0.17453292519943295
rand | 3 => double:0.731057369148862
factorial | 20 => bigint:2432902008176640000
factorial | 21 => bigint:NULL
bin | 13 => string:1101
conv | -10 | 16 | -10 => string:-16
conv | -1 | 10 | 16 => string:FFFFFFFFFFFFFFFF
conv | string:12x | 10 | 2 => string:1100
width_bucket | 10 | 5 | 25 | 4 => int:2
width_bucket | 25 | 5 | 25 | 4 => int:5
width_bucket | 0.1 | 1 | 0 | 10 => int:10
width_bucket | double:30 | 25 | 5 | 4 => int:0
width_bucket | 1 | 0 | 2 | 0 => error:width_bucket needs
format_number | 12332.123456 | 4 => string:12,332.1235
format_number | 999.5 | 0 => string:1,000
format_number | double:0.125 | 2 => string:0.12
format_number | double:0.135 | 2 => string:0.14
format_number | -12332.2 | string:###.### => string:-12332.2
format_number | double:0.256 | string:0.0% => string:25.6%
format_number | 12345 | string:0.##E0 => string:1.23E4
format_number | 1 | string:0.0.0 => error:format_number cannot use the pattern`

func TestCases(t *testing.T) {
	for _, line := range strings.Split(cases, "\n")[1:] {
		parts := strings.Split(line, " => ")
		for lenient, want := range map[bool]string{false: parts[1], true: parts[len(parts)-1]} {
			got := evaluate(parts[0], lenient)
			if got != want && (!strings.HasPrefix(want, "error:") || !strings.HasPrefix(got, want)) {
				t.Errorf("%s (lenient: %t) = %s, want %s", parts[0], lenient, got, want)
			}
		}
	}
}

// column returns values of up to the given bits. Its NULLs hide any word.
func column(random *rand.Rand, t *types.Type, n, bits int) *vector.Vector {
	v := vector.New(t, n)
	for row := range v.Ints() {
		v.Ints()[row] = int64(random.Uint64()) >> (64 - bits)
	}
	switch random.IntN(4) {
	case 0:
		constant := new(vector.Vector)
		constant.Repeat(v, 0, n)
		return constant
	case 1:
		v.Ints()[n/2] = int64(random.Uint64())
		v.SetNull(n / 2)
	}
	return v
}

func TestBatchesOfDecimalsMatchSingleValues(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var out vector.Vector
	for range 2000 {
		n, args := 2+random.IntN(30), make([]*vector.Vector, 2)
		for i := range args {
			args[i] = column(random, types.Decimal(19+random.IntN(20), random.IntN(20)>>random.IntN(3)), n, 1+random.IntN(64))
		}
		for name, op := range map[string]func(int128.Int, int, int128.Int, int, int) (int128.Int, bool){"+": decimal.Add, "-": decimal.Sub, "*": decimal.Mul, "/": decimal.Div} {
			bind(name, true, args...).Run(args, n, &out)
			for row := range n {
				want, ok := op(args[0].Wide(row), args[0].Type.Scale, args[1].Wide(row), args[1].Type.Scale, out.Type.Scale)
				ok = ok && !args[0].IsNull(row) && !args[1].IsNull(row)
				if out.IsNull(row) == ok || ok && (out.Wide(row) != want || !decimal.Fits(want, out.Type.Precision)) {
					t.Fatalf("%s %s %s = %s as %s", literal.Append(nil, args[0], row), name, literal.Append(nil, args[1], row), literal.Append(nil, &out, row), out.Type)
				}
			}
		}
	}
}

func TestNullRowsNeverRaise(t *testing.T) {
	for _, name := range registry.Names() {
		for _, typ := range []*types.Type{types.Int, types.BigInt, types.Decimal(38, 2), types.Double} {
			for count := 1; count <= 4; count++ {
				hidden := vector.OfInts(typ, -1<<63, 1<<63-1, 0, -1)
				hidden.SetAllNull()
				args := []*vector.Vector{hidden, hidden, hidden, hidden}[:count]
				var scalar *function.Scalar
				if fault.Catch(func() { scalar = bind(name, false, args...) }) != nil || scalar.SeesNulls {
					continue
				}
				var out vector.Vector
				if err := fault.Catch(func() { scalar.Run(args, hidden.Len(), &out) }); err != nil || !out.IsNull(0) {
					t.Errorf("%s of %d NULLs of %s: %v", name, count, typ, err)
				}
			}
		}
	}
}

// BenchmarkCharge computes price * (1 - discount) * (1 + tax) for a batch.
func BenchmarkCharge(b *testing.B) {
	const n = vector.BatchRows
	price, rate, one := vector.New(types.Decimal(15, 2), n), vector.New(types.Decimal(15, 2), n), new(vector.Vector)
	for row := range n {
		price.Ints()[row], rate.Ints()[row] = int64(row)*5000, int64(row%10)
	}
	one.Repeat(vector.OfInts(types.Decimal(1, 0), 1), 0, n)
	var steps []func()
	step := func(name string, args ...*vector.Vector) *vector.Vector {
		scalar := bind(name, false, args...)
		out := vector.New(scalar.Result, n)
		steps = append(steps, func() { scalar.Run(args, n, out) })
		return out
	}
	step("*", step("*", price, step("-", one, rate)), step("+", one, rate))
	for b.Loop() {
		for _, run := range steps {
			run()
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/row")
}
