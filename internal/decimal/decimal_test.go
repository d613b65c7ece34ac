package decimal

import (
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/int128"
)

func exact(x int128.Int, scale int) *big.Rat {
	n := new(big.Int).Lsh(big.NewInt(x.Hi), 64)
	n.Add(n, new(big.Int).SetUint64(x.Lo))
	return new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
}

// arbitrary favours the digits and words at which carries and ties happen.
func arbitrary(random *rand.Rand) (x int128.Int, scale int) {
	if digits := []string{"0123456789", "09", "05", "9", ""}[random.IntN(5)]; digits == "" {
		x = int128.Int{Lo: uint64(random.Int64N(3) - 1), Hi: int64(1)<<random.IntN(62) - random.Int64N(2)}
	} else {
		for range random.IntN(maxDigits + 1) {
			x = x.Mul(int128.From(10)).Add(int128.From(int64(digits[random.IntN(len(digits))] - '0')))
		}
	}
	if random.IntN(2) == 0 {
		x = x.Neg()
	}
	return x, random.IntN(maxDigits+1) >> random.IntN(4)
}

// check compares a result with want, which big.Rat prints rounded half up.
func check(t *testing.T, name string, got int128.Int, ok bool, want *big.Rat, scale int) {
	t.Helper()
	text := want.FloatString(scale)
	digits := strings.TrimLeft(strings.ReplaceAll(text, ".", ""), "-0")
	if digits == "" {
		text = strings.TrimPrefix(text, "-")
	}
	if ok != (len(digits) <= maxDigits) || ok && string(Append(nil, got, scale)) != text {
		t.Fatalf("%s = %v, %t; want %s", name, exact(got, scale), ok, text)
	}
}

func TestAgreesWithPackageBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
		x, xScale := arbitrary(random)
		y, yScale := arbitrary(random)
		_, scale := arbitrary(random)
		a, b := exact(x, xScale), exact(y, yScale)
		got, ok := Add(x, xScale, y, yScale, scale)
		check(t, "Add", got, ok, new(big.Rat).Add(a, b), scale)
		got, ok = Sub(x, xScale, y, yScale, scale)
		check(t, "Sub", got, ok, new(big.Rat).Sub(a, b), scale)
		got, ok = Mul(x, xScale, y, yScale, scale)
		check(t, "Mul", got, ok, new(big.Rat).Mul(a, b), scale)
		got, ok = Rescale(x, xScale, scale)
		check(t, "Rescale", got, ok, a, scale)
		got, outcome := Parse(Append(nil, x, xScale), scale)
		check(t, "Parse", got, outcome <= Rounded, a, scale)

		f, _ := a.Float64()
		if ToFloat(x, xScale) != f {
			t.Fatalf("ToFloat(%v) = %v, want %v", a, ToFloat(x, xScale), f)
		}
		shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
		got, ok = FromFloat(f, scale)
		check(t, "FromFloat", got, ok, shortest, scale)
		if y.IsZero() {
			continue
		}
		quotient := new(big.Rat).Quo(a, b)
		got, ok = Div(x, xScale, y, yScale, scale)
		check(t, "Div", got, ok, quotient, scale)
		whole := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
		got, ok = Mod(x, xScale, y, yScale, scale)
		check(t, "Mod", got, ok, whole.Sub(a, whole.Mul(whole, b)), scale)
	}
}

func TestRoundingModes(t *testing.T) {
	for text, want := range map[string][5]int64{ // HalfUp, HalfEven, Down, Floor, Ceiling
		"2.5": {3, 2, 2, 2, 3}, "-2.5": {-3, -2, -2, -3, -2}, "3.5": {4, 4, 3, 3, 4}, "-7": {-7, -7, -7, -7, -7},
		"2.500000000000000000000000000001": {3, 3, 2, 2, 3}, "-1e-30": {0, 0, 0, -1, 0},
	} {
		x, _ := Parse([]byte(text), 30)
		for mode, want := range want {
			if got, _ := Round(x, 30, 0, Rounding(mode)); got != int128.From(want) {
				t.Errorf("%s in mode %d = %v, want %d", text, mode, got, want)
			}
		}
	}
}

func TestParseOutcomes(t *testing.T) {
	for want, texts := range map[Outcome][]string{
		Exact:     {"1.", ".5", "+1.500", "15E-1", "0e99999999999999999999", strings.Repeat("0", 99) + "1"},
		Rounded:   {"1.55", "1e-99999999999999999999"},
		TooLarge:  {"1e37", "-1e99999999999999999999", strings.Repeat("9", 37) + ".95", strings.Repeat("9", 99)},
		Malformed: {"", ".", "-", "1e", "e1", "1.2.3", "1 ", "NaN", "1,0"},
	} {
		for _, text := range texts {
			if _, got := Parse([]byte(text), 1); got != want {
				t.Errorf("Parse(%q) has outcome %d, want %d", text, got, want)
			}
		}
	}
}
