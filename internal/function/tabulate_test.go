package function

import (
	"math/rand"
	"strconv"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func TestTabulatedMatchesPlain(t *testing.T) {
	const batches, rows, failing = 60, 500, 1_000_000
	random := rand.New(rand.NewSource(1))
	for name, c := range map[string]struct {
		value   func(row int) int64
		isSaved bool
	}{
		"close":            {func(int) int64 { return random.Int63n(300) - 150 }, true},
		"sorted":           {func(row int) int64 { return int64(row / 200) }, true},
		"scattered":        {func(int) int64 { return random.Int63() - random.Int63() }, false},
		"around a failure": {func(row int) int64 { return failing - 1 + int64(row%2*2) }, false},
	} {
		calls := 0
		plain := Scalar{Signature: Signature{Result: types.String}, Kernel: Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
			x := args[1].Ints()[row]
			if calls++; x == failing {
				fault.Raisef("no row has this value")
			}
			return strconv.AppendInt(append(dst, args[0].String(row)...), x, 10), x%7 != 0
		})}
		tabulated := plain
		tabulated.Tabulate(1)
		var prefix, got, want vector.Vector
		prefix.Repeat(vector.OfStrings(types.String, "n"), 0, rows)
		for batch := range batches {
			in := vector.New(types.BigInt, rows)
			for row := range rows {
				in.Ints()[row] = c.value(batch*rows + row)
			}
			in.SetNull(batch)
			tabulated.Run([]*vector.Vector{&prefix, in}, rows, &got)
			before := calls
			plain.Run([]*vector.Vector{&prefix, in}, rows, &want)
			calls = before
			for row := range rows {
				if vector.Compare(&got, row, &want, row) != 0 {
					t.Fatalf("%s: %d gives %q, want %q", name, in.Ints()[row], got.String(row), want.String(row))
				}
			}
		}
		if isSaved := calls < batches*rows/3; isSaved != c.isSaved {
			t.Errorf("%s: %d calls for %d rows", name, calls, batches*rows)
		}
	}
}
