package function

import (
	"math"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// maxTabulated is the widest range of values that gets a table: 90 years of days.
	maxTabulated = 1 << 15
	// rowsPerEntry is how many rows are computed one by one for each entry of a table before it is built.
	// That bounds the loss if the table is then never used.
	rowsPerEntry = 4
)

// Tabulated speeds up a costly function for calls in which only one argument varies, and that is a date or an
// exact number. While its values lie close together, the function is computed once for each in their range.
func Tabulated(bind func(*Call) (*Scalar, error)) func(*Call) (*Scalar, error) {
	return func(c *Call) (*Scalar, error) {
		s, err := bind(c)
		varies := func(arg Arg) bool { return arg.Value == nil }
		if i := slices.IndexFunc(c.Args, varies); err == nil && i >= 0 && !slices.ContainsFunc(c.Args[i+1:], varies) {
			s.Tabulate(i)
		}
		return s, err
	}
}

// Tabulate is Tabulated for a bound function, whose other arguments never change.
func (s *Scalar) Tabulate(varying int) {
	if !s.SeesNulls {
		s.Kernel = (&rangeTable{plain: *s, varying: varying, least: math.MaxInt64, greatest: math.MinInt64}).run
	}
}

// rangeTable holds a function's results for a range of its varying argument.
type rangeTable struct {
	plain           Scalar
	varying         int
	least, greatest int64 // of all values so far
	abandoned       bool
	plainRows       int64 // computed one by one since the table was built

	first   int64 // the value of the table's row 0
	results vector.Vector
	rows    []int64
}

func (t *rangeTable) run(args []*vector.Vector, out *vector.Vector) {
	if !t.covers(args) {
		t.plain.Kernel(args, out)
		return
	}
	in := args[t.varying]
	t.rows = vector.Resize(t.rows, in.Len())
	simd.Minus.Integers(t.rows, in.Ints(), []int64{t.first})
	vector.Take(out, &t.results, t.rows)
	out.AddNulls(in.Nulls())
}

// covers reports whether the table has all of a batch's values, and builds it if that is now worth while.
func (t *rangeTable) covers(args []*vector.Vector) bool {
	in := args[t.varying]
	if t.abandoned || in.Len() == 0 || in.IsWide() || !in.Type.IsExact() && !in.Type.IsTemporal() {
		return false
	}
	least, greatest := simd.MinMax(in.Ints())
	t.least, t.greatest = min(t.least, least), max(t.greatest, greatest)
	if t.abandoned = t.least < math.MinInt32/2 || t.greatest > math.MaxInt32/2 || t.greatest-t.least >= maxTabulated; t.abandoned {
		return false
	}
	if least >= t.first && greatest < t.first+int64(t.results.Len()) {
		return true
	}
	// A margin keeps sorted input from outgrowing the table at once.
	margin := (t.greatest - t.least) / 4
	entries := t.greatest - t.least + 1 + 2*margin
	if t.plainRows += int64(in.Len()); t.plainRows < rowsPerEntry*entries {
		return false
	}
	// A value that fails may be in no row.
	t.abandoned = fault.Catch(func() { t.build(args, t.least-margin, int(entries)) }) != nil
	return !t.abandoned
}

func (t *rangeTable) build(args []*vector.Vector, first int64, entries int) {
	all := make([]*vector.Vector, len(args))
	for i, arg := range args {
		if all[i] = vector.New(arg.Type, entries); i != t.varying {
			all[i].Repeat(arg, 0, entries)
		}
	}
	for row := range entries {
		all[t.varying].Ints()[row] = first + int64(row)
	}
	var results vector.Vector
	t.plain.Run(all, entries, &results)
	t.first, t.results, t.plainRows = first, *results.Clone(), 0
}
