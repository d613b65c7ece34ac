package orc

import (
	"bytes"
	"fmt"
	"math"
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func lines(t *testing.T, data []byte) []string {
	t.Helper()
	file := evolvetest.File(data)
	fields, err := Schema(file)
	if err != nil {
		t.Fatal(err)
	}
	spec := &format.Spec{Columns: fields}
	table, err := evolvetest.Read(Format, spec, file, evolvetest.Whole(spec, file))
	if err != nil {
		t.Fatal(err)
	}
	return evolvetest.Lines(table)
}

// Each .tsv is what the program that wrote the file prints for it.
func TestFilesFromHiveAndSpark(t *testing.T) {
	for name, rows := range map[string]string{
		"hive_orc_none": "hive_orc_none", "hive_orc_zlib": "hive_orc_none", "hive_orc_snappy": "hive_orc_none",
		"spark_orc": "spark_orc", "hive_lzo_new_york": "hive_lzo_new_york",
	} {
		got := strings.Join(lines(t, fault.Must(os.ReadFile("testdata/"+name+".orc"))), "\n") + "\n"
		want := string(fault.Must(os.ReadFile("testdata/" + rows + ".tsv")))
		if name == "spark_orc" { // Spark does not escape quotes
			got = strings.ReplaceAll(got, `\"`, `"`)
		}
		// Hive prints a map in the order of its hash table.
		if got, want = sortEntries(got), sortEntries(want); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func sortEntries(text string) string {
	return regexp.MustCompile(`\{"a":[^}]*`).ReplaceAllStringFunc(text, func(entries string) string {
		return "{" + strings.Join(slices.Sorted(strings.SplitSeq(entries[1:], ",")), ",")
	})
}

// small makes every boundary come often.
func small(columns []types.Field, codec string) *format.Spec {
	return &format.Spec{Columns: columns, Properties: map[string]string{
		"orc.compress": codec, "orc.row.index.stride": "1001", "orc.compress.size": "1024", "orc.stripe.size": "500000",
	}}
}

func TestRoundTrip(t *testing.T) {
	for seed, rows := range []int{0, 1, 2, 7, 9, 100, 300, 1001, 2049, 3003, 5000, 5000, 9000, 9000, 9000, 9000, 12_000, 12_000} {
		r := rand.New(rand.NewSource(int64(seed)))
		spec := small(evolvetest.Columns(r), codecs[seed%6].name)
		if seed >= 16 {
			spec.Properties = nil
		}
		evolvetest.RoundTrip(t, r, Format, spec, evolvetest.Table(r, spec.Columns, rows))
	}
}

func TestRangesLoseNoRows(t *testing.T) {
	skipped := 0
	for seed := range int64(8) {
		r := rand.New(rand.NewSource(seed))
		spec := small(evolvetest.Columns(r)[:len(evolvetest.Primitives)], []string{"none", "snappy"}[seed%2])
		skipped += evolvetest.Prunes(t, r, Format, spec, evolvetest.Table(r, spec.Columns, 12_000))
	}
	if skipped == 0 {
		t.Error("no range skipped anything")
	}
}

func tableOf(v *vector.Vector, codec string) (*format.Spec, *vector.Table) {
	return small([]types.Field{{Name: "c", Type: v.Type}}, codec), &vector.Table{Rows: v.Len(), Columns: []*vector.Vector{v}}
}

func TestRangeReadsOneRowGroup(t *testing.T) {
	v := vector.New(types.Int, 5000)
	for i := range v.Ints() {
		v.Ints()[i] = int64(i)
	}
	spec, table := tableOf(v, "zlib")
	file, wanted := evolvetest.File(evolvetest.Write(t, Format, spec, table)), vector.OfInts(types.Int, 3003)
	got, err := evolvetest.Read(Format, spec, file, format.Scan{
		Length: file.Size, Columns: []int{0}, Ranges: []format.Range{{Least: wanted, Greatest: wanted}},
	})
	if err != nil {
		t.Fatal(err)
	}
	evolvetest.RequireRows(t, got.Columns[0], v, vector.Sequence(nil, 3003, 4004))
	if s, _ := Format.Describe(spec, file); s.Columns[0] != (format.ColumnStatistics{Greatest: 4999, Bounded: true}) {
		t.Errorf("the statistics are %+v", s)
	}
}

func TestDoubtfulStatisticsExcludeNothing(t *testing.T) {
	count := func(values, hasNull int) builder {
		return builder{}.number(statisticsValues, values).number(statisticsHasNull, hasNull)
	}
	zeros := func(sum float64) builder {
		bounds := builder{}.double(boundsLeast, 0).double(boundsGreatest, 0).double(boundsSum, int64(math.Float64bits(sum)))
		return count(2, 0).bytes(statisticsDouble, bounds)
	}
	for name, c := range map[string]struct {
		version    uint64
		statistics builder
		excludes   bool
	}{
		"all NULL":      {1, count(0, 1), true},
		"never counted": {1, count(0, 0), false},
		"all zero":      {1, zeros(0), true},
		"with a NaN":    {1, zeros(math.NaN()), false},
		"an old writer": {0, zeros(0), false},
	} {
		f := &file{columns: []*node{{typ: types.Double}}, byJava: true, writerVersion: c.version}
		if got := f.excludes(evolve.Range{Least: vector.OfFloats(types.Double, 1)}, message{bytes: c.statistics}); got != c.excludes {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestSplitsShareALargeStripe(t *testing.T) {
	v := vector.New(types.Binary, 3500)
	value := make([]byte, 3*pieceSize/3400)
	for i := range v.Len() {
		value[0], value[1] = byte(i), byte(i>>8)
		v.SetString(i, value)
	}
	spec, table := tableOf(v, "none")
	spec.Properties["orc.stripe.size"] = "1000000000"
	file := evolvetest.File(evolvetest.Write(t, Format, spec, table))
	done := 0
	for half := range int64(2) {
		got, err := evolvetest.Read(Format, spec, file, format.Scan{Offset: half * pieceSize, Length: pieceSize + half*file.Size, Columns: []int{0}})
		if err != nil || got.Rows == 0 {
			t.Fatal(got.Rows, err)
		}
		evolvetest.RequireRows(t, got.Columns[0], v, vector.Sequence(nil, done, done+got.Rows))
		done += got.Rows
	}
	if done != v.Len() {
		t.Errorf("read %d rows of %d", done, v.Len())
	}
}

func TestAwkwardValues(t *testing.T) {
	long := vector.OfInts(types.Array(types.String), int64(vector.NewSpan(0, 2*trustedCount+1)))
	long.SetChild(0, evolvetest.Vector(rand.New(rand.NewSource(1)), types.String, 2*trustedCount+1))
	prefix := strings.Repeat("é", longestBound)
	for _, v := range []*vector.Vector{
		long,
		vector.OfInts(types.Timestamp, -1, -calendar.Second/2, -calendar.Second, -3*calendar.Second/2, 1, -calendar.Hour-calendar.Millisecond),
		vector.OfInts(types.BigInt, math.MinInt64, math.MaxInt64, 0, math.MinInt64, -1),
		vector.OfStrings(types.String, prefix+"a", prefix+"z", strings.Repeat("\xff", 2*longestBound)),
		vector.OfStrings(types.Char(3), "a", "a\t", "é"),
		vector.OfFloats(types.Double, math.NaN(), 1, math.Inf(-1)),
	} {
		r := rand.New(rand.NewSource(1))
		spec, table := tableOf(v, "none")
		for range 5 {
			evolvetest.RoundTrip(t, r, Format, spec, table)
			evolvetest.Prunes(t, r, Format, spec, table)
		}
	}
}

// The cases are the specification's examples.
func TestRuns(t *testing.T) {
	for _, c := range []struct {
		kind runKind
		data string
		want []int64
	}{
		{byteRuns, "\x61\x00\xfe\x44\x45", append(make([]int64, 100), 0x44, 0x45)},
		{firstRuns, "\x00\xff\x64\xfb\x02\x03\x06\x07\x0b", []int64{100, 99, 98, 2, 3, 6, 7, 11}},
		{secondRuns, "\x0a\x27\x10", []int64{10000, 10000, 10000, 10000, 10000}},
		{secondRuns, "\x5e\x03\x5c\xa1\xab\x1e\xde\xad\xbe\xef", []int64{23713, 43806, 57005, 48879}},
		{
			secondRuns, "\x8e\x09\x2b\x21\x07\xd0\x1e\x00\x14\x70\x28\x32\x3c\x46\x50\x5a\xfc\xe8",
			[]int64{2030, 2000, 2020, 1000000, 2040, 2050, 2060, 2070, 2080, 2090},
		},
		{secondRuns, "\xc6\x09\x02\x02\x22\x42\x42\x46", []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
	} {
		f := &file{File: evolvetest.File([]byte(c.data)), codec: &codecs[0]}
		r, got := runReader{stream: f.stream(extent{0, f.Size}), kind: c.kind}, make([]int64, len(c.want))
		r.read(got[:1])
		if r.read(got[1:]); !slices.Equal(got, c.want) {
			t.Errorf("%x: got %v, want %v", c.data, got, c.want)
		}
	}
}

func TestHybridCalendar(t *testing.T) {
	for days, want := range map[int64][3]int{-141427: {1582, 10, 15}, -141428: {1582, 10, 4}, -719164: {1, 1, 1}} {
		if y, m, d := calendar.Date(fromHybrid(days)); [3]int{y, m, d} != want {
			t.Errorf("day %d is %d-%d-%d, want %v", days, y, m, d, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	var acid format.Spec
	for _, name := range strings.Fields("operation originalTransaction bucket rowId currentTransaction row") {
		acid.Columns = append(acid.Columns, types.Field{Name: name, Type: types.Int})
	}
	_, transactional := Schema(evolvetest.File(evolvetest.Write(t, Format, &acid, &vector.Table{})))
	_, text := Schema(evolvetest.File([]byte("1,2,3\n")))
	_, codec := Format.Create(small(nil, "gzip"), new(bytes.Buffer))
	_, interval := Format.Create(small([]types.Field{{Name: "c", Type: types.DayTime}}, "none"), new(bytes.Buffer))
	for want, err := range map[string]error{"transactional": transactional, "not an ORC file": text, "ZLIB": codec, "interval_day_time": interval} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if got := lines(t, nil); len(got) != 0 {
		t.Errorf("an empty file has rows %q", got)
	}
}

// ORC has no checksums, so a changed byte may pass for other values. It must never do worse.
func TestDamage(t *testing.T) {
	data := fault.Must(os.ReadFile("testdata/hive_orc_none.orc"))
	for at := 1; at < len(data); at += 3 {
		if err := evolvetest.ReadDamaged(t, Format, Schema, data[:at]); !strings.Contains(fmt.Sprint(err), "at byte") {
			t.Fatalf("a file cut at byte %d gives %v", at, err)
		}
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		_ = evolvetest.ReadDamaged(t, Format, Schema, flipped)
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range fault.Must(filepath.Glob("testdata/*.orc")) {
		f.Add(fault.Must(os.ReadFile(path)))
	}
	for seed := range int64(6) {
		r := rand.New(rand.NewSource(seed))
		spec := small(evolvetest.Columns(r)[3*seed:][:4], []string{"none", "lzo"}[seed%3/2])
		f.Add(evolvetest.Write(f, Format, spec, evolvetest.Table(r, spec.Columns, 20+1000*int(seed%2))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = evolvetest.ReadDamaged(t, Format, Schema, data)
		// A range brings in the statistics, and seeking.
		file := evolvetest.File(data)
		fields, _ := Schema(file)
		for c, field := range fields {
			if spec := (&format.Spec{Columns: fields}); !field.Type.IsNested() {
				scan := evolvetest.Whole(spec, file)
				scan.Ranges = []format.Range{{Column: c, Least: vector.New(field.Type, 1)}}
				batches := 0
				_ = evolvetest.Scan(Format, spec, file, scan, func(b *vector.Batch) {
					if batches++; batches > 1 {
						b.Column((c + 1) % len(fields))
						fault.Raisef("enough")
					}
				})
			}
		}
	})
}
