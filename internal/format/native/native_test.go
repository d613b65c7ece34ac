package native

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func TestRoundTrip(t *testing.T) {
	for seed, rows := range []int{0, 1, 2, 7, 9, 100, 300, 300, 2049, 3000, pageRows, pageRows + 1, 20_000, 2*groupRows + 5} {
		r := rand.New(rand.NewSource(int64(seed)))
		spec := &format.Spec{Columns: evolvetest.Columns(r)}
		evolvetest.RoundTrip(t, r, Format, spec, evolvetest.Table(r, spec.Columns, rows))
	}
}

func TestRangesLoseNoRows(t *testing.T) {
	skipped := 0
	for seed := range int64(4) {
		r := rand.New(rand.NewSource(seed))
		spec := &format.Spec{Columns: evolvetest.Columns(r)[:len(evolvetest.Primitives)]}
		skipped += evolvetest.Prunes(t, r, Format, spec, evolvetest.Table(r, spec.Columns, 3*pageRows))
	}
	if skipped == 0 {
		t.Error("no range skipped anything")
	}
}

func TestIntegersOfEverySize(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for size := range 65 {
		for _, n := range []int{0, 1, 8, 13, 100} {
			want, base := make([]int64, n), r.Int63()
			for i := range want {
				want[i] = base + int64(r.Uint64()>>(64-size))
			}
			in := input{rest: slices.Grow(appendAnyIntegers(nil, want), slack)}
			stored, got := in.integers(n), make([]int64, n)
			if stored.load(got, 0, nil); !slices.Equal(got, want) || len(in.rest) > 0 {
				t.Fatalf("%d bits: got %v, want %v", size, got, want)
			}
		}
	}
}

// single writes a file of one column.
func single(t testing.TB, v *vector.Vector) (*format.Spec, format.File) {
	spec := &format.Spec{Columns: []types.Field{{Name: "c", Type: v.Type}}}
	return spec, evolvetest.File(evolvetest.Write(t, Format, spec, &vector.Table{Rows: v.Len(), Columns: []*vector.Vector{v}}))
}

func texts(n int, text func(row int) string) *vector.Vector {
	v := vector.New(types.String, n)
	for i := range n {
		v.SetString(i, []byte(text(i)))
	}
	return v
}

// dictionaries checks a file of v, and returns each different dictionary that its batches have, nil included.
func dictionaries(t *testing.T, v *vector.Vector) (found []*vector.Vector) {
	spec, file := single(t, v)
	done := 0
	if err := evolvetest.Scan(Format, spec, file, evolvetest.Whole(spec, file), func(b *vector.Batch) {
		evolvetest.RequireRows(t, b.Encoded(0), v, vector.Sequence(nil, done, done+b.Len()))
		found, done = append(found, b.Encoded(0).Dictionary()), done+b.Len()
	}); err != nil {
		t.Fatal(err)
	}
	return slices.Compact(found)
}

func TestDictionaries(t *testing.T) {
	const rows = 6 * mostEntries
	repeating := func(times int) []*vector.Vector {
		return dictionaries(t, texts(rows, func(row int) string { return fmt.Sprint(row / times) }))
	}
	if got := repeating(100); len(got) != 1 || got[0].Len() != rows/100+1 {
		t.Errorf("few values: %d dictionaries, want one for the file", len(got))
	}
	if got := repeating(5); len(got) != 2 || slices.Contains(got, nil) {
		t.Errorf("a dictionary that paid: got %d, want it and a successor", len(got))
	}
	if got := repeating(2); len(got) != 2 || got[1] != nil {
		t.Errorf("a dictionary that did not pay: got %d, want it and then none", len(got))
	}
	if got := repeating(1); len(got) != 1 || got[0] != nil {
		t.Error("unique values have a dictionary")
	}
	a := dictionaries(t, vector.OfStrings(types.String, "x", "y", "z", "x"))
	b := dictionaries(t, vector.OfStrings(types.String, "z", "y", "x"))
	if a[0] != b[0] {
		t.Error("files with the same values do not share a dictionary")
	}
}

func TestFloatsKeepTheirBits(t *testing.T) {
	for _, values := range [][]float64{{0.1, 2.5, -7}, {0, math.Copysign(0, -1), 1}, {math.NaN(), math.Inf(1), 1}, {1e300, 5e-324}} {
		v := vector.OfFloats(types.Double, values...)
		spec, file := single(t, v)
		got, err := evolvetest.Read(Format, spec, file, evolvetest.Whole(spec, file))
		if err != nil || !slices.Equal(got.Columns[0].Ints(), v.Ints()) {
			t.Errorf("wrote %v, read %v, %v", values, got.Columns[0].Floats(), err)
		}
	}
}

func TestNullsHideTheirValues(t *testing.T) {
	text := vector.OfStrings(types.String, "secret", "shown")
	record := vector.New(types.Struct(types.Field{Name: "a", Type: types.String}), 2)
	record.SetChild(0, text.Clone())
	list := vector.OfInts(types.Array(types.String), int64(vector.NewSpan(0, 1)), int64(vector.NewSpan(1, 1)))
	list.SetChild(0, text.Clone())
	for _, v := range []*vector.Vector{text, record, list} {
		v.SetNull(0)
		_, file := single(t, v)
		data, _ := io.ReadAll(io.NewSectionReader(file, 0, file.Size))
		if bytes.Contains(data, []byte("secret")) || !bytes.Contains(data, []byte("shown")) {
			t.Errorf("%s: the file is %q", v.Type, data)
		}
	}
}

func TestDescribe(t *testing.T) {
	const rows = 100_000
	v := vector.New(types.Int, rows)
	for i := range rows {
		v.Ints()[i], v.EditNulls()[i] = int64(i/2-5), i >= rows-10
	}
	s, err := Format.Describe(single(t, v))
	if err != nil {
		t.Fatal(err)
	}
	got := s.Columns[0]
	if want := (format.ColumnStatistics{Least: -5, Greatest: rows/2 - 11, Bounded: true, Nulls: 10, Distinct: got.Distinct}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got.Distinct < 45_000 || got.Distinct > 55_000 {
		t.Errorf("estimated %d distinct values of 49,995", got.Distinct)
	}
}

type countingReader struct {
	io.ReaderAt
	reads int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.reads++
	return c.ReaderAt.ReadAt(p, offset)
}

func TestCache(t *testing.T) {
	spec, file := single(t, texts(100, func(row int) string { return fmt.Sprint(row % 3) }))
	counter := &countingReader{ReaderAt: file.ReaderAt}
	file.ReaderAt, file.Identity = counter, t.Name()
	reads := func() int {
		counter.reads = 0
		native, _ := Recognize(file)
		if _, err := evolvetest.Read(Format, spec, file, evolvetest.Whole(spec, file)); err != nil || !native {
			t.Fatal(native, err)
		}
		return counter.reads
	}
	if cold, warm := reads(), reads(); cold == 0 || warm != 0 {
		t.Errorf("%d reads cold and %d warm", cold, warm)
	}
	defer SetCacheLimit(cache.limit)
	if SetCacheLimit(0); reads() == 0 || cache.size != 0 {
		t.Error("the cache outlives its limit")
	}
}

func TestRecognize(t *testing.T) {
	for data, want := range map[string]bool{"": false, "1\x01a\n": false, magic[:3]: false, magic: true, magic + "\x09": true} {
		if got, err := Recognize(evolvetest.File([]byte(data))); got != want || err != nil {
			t.Errorf("%q: got %v, %v", data, got, err)
		}
	}
}

func smallFile(t testing.TB, seed int64) []byte {
	r := rand.New(rand.NewSource(seed))
	spec := &format.Spec{Columns: evolvetest.Columns(r)}
	return evolvetest.Write(t, Format, spec, evolvetest.Table(r, spec.Columns, 20))
}

func TestDamageIsReported(t *testing.T) {
	data := smallFile(t, 1)
	for at := markSize; at < len(data); at++ {
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{data[:at], flipped} {
			if err := evolvetest.ReadDamaged(t, Format, Schema, damaged); err == nil || !strings.Contains(err.Error(), "at byte") {
				t.Fatalf("damage at byte %d gives %v", at, err)
			}
		}
	}
}
