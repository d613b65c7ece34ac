package parquet

import (
	"fmt"
	"io"
	"math"
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func testdata(name string) []byte { return fault.Must(os.ReadFile(filepath.Join("testdata", name))) }

// lines reads a file as the given columns, or as its own.
func lines(t *testing.T, data []byte, columns []types.Field) []string {
	t.Helper()
	file, spec := evolvetest.File(data), &format.Spec{Columns: columns}
	if columns == nil {
		spec.Columns = fault.Must(Schema(file))
	}
	table, err := evolvetest.Read(Format, spec, file, evolvetest.Whole(spec, file))
	if err != nil {
		t.Fatal(err)
	}
	return evolvetest.Lines(table)
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) {
			t.Fatalf("got %d rows, want %d", len(got), len(want))
		}
		if got[i] != want[i] {
			t.Fatalf("row %d:\n got %s\nwant %s", i, got[i], want[i])
		}
	}
}

func TestFilesOfHiveAndSpark(t *testing.T) {
	hive := string(testdata("hive_parquet.tsv"))
	spark := regexp.MustCompile(`(:\d\d\.\d{6})\d+`).ReplaceAllString(hive, "$1") // Spark keeps microseconds
	for name, want := range map[string]string{
		"hive_parquet": hive, "spark_parquet": spark, "spark_parquet_legacy": spark, "spark_parquet_micros": spark,
	} {
		t.Run(name, func(t *testing.T) {
			got := lines(t, testdata(name+".parquet"), serdetest.SampleColumns())
			expectLines(t, got, strings.Split(strings.TrimSuffix(want, "\n"), "\n")...)
		})
	}
}

func TestVersion2Encodings(t *testing.T) {
	var want []string
	for i := range 3000 {
		small := fmt.Sprint(1000 - 3*i)
		if i%7 == 0 {
			small = "NULL"
		}
		quarters := [...]string{"0", "25", "5", "75"}[i%4]
		want = append(want, fmt.Sprintf("%d\t%s\t%d.%s\trow %d\t%t\t%d", i*i*1000003-5000, small, i/4, quarters, i, i%3 == 0, i%5))
	}
	expectLines(t, lines(t, testdata("duckdb_v2.parquet"), nil), want...)
}

func TestLogicalTypes(t *testing.T) {
	data := testdata("duckdb_types.parquet")
	expectLines(t, []string{types.Struct(fault.Must(Schema(evolvetest.File(data)))...).String()},
		"struct<u8:smallint,u16:int,u32:bigint,u64:decimal(20,0),d4:decimal(4,1),t:string,"+
			"ms:timestamp,us:timestamp,ns:timestamp,id:string,span:string,e:string>")
	expectLines(t, lines(t, data, nil), "255\t65535\t4294967295\t18446744073709551615\t-12.5\t01:02:03.25\t1969-12-31 23:59:59.5\t"+
		"9999-12-31 23:59:59.999999\t2020-01-01 00:00:00.000000001\t00112233-4455-6677-8899-aabbccddeeff\tP1M2DT3.500S\tb")
	evolved := serdetest.Columns("ms added U8 t", types.BigInt, types.String, types.Double, types.BigInt)
	expectLines(t, lines(t, data, evolved), "-500\tNULL\t255.0\t3723250000")
}

// storable replaces the unions within t with structs.
func storable(t *types.Type) *types.Type {
	if !t.IsNested() {
		return t
	}
	out := &types.Type{Kind: min(t.Kind, types.KindStruct)}
	for i, f := range t.Fields {
		if f.Type = storable(f.Type); t.Kind == types.KindUnion {
			f.Name = fmt.Sprint("f", i)
		}
		out.Fields = append(out.Fields, f)
	}
	return out
}

func withoutNullKeys(v *vector.Vector) {
	for i := range v.Type.Fields {
		withoutNullKeys(v.Child(i))
	}
	if v.Type.Kind == types.KindMap {
		clear(v.Child(0).Nulls())
	}
}

func randomTable(r *rand.Rand, rows int) (*format.Spec, *vector.Table) {
	spec := &format.Spec{Columns: storable(types.Struct(evolvetest.Columns(r)...)).Fields, Properties: map[string]string{}}
	table := evolvetest.Table(r, spec.Columns, rows)
	for _, v := range table.Columns {
		withoutNullKeys(v)
	}
	return spec, table
}

var codecs = []string{"", "uncompressed", "GZIP", "zstd", "LZ4_RAW", "BROTLI"}

func TestRoundTrip(t *testing.T) {
	for seed, rows := range []int{0, 1, 2, 7, 9, 100, 300, 300, 2049, 3000, 5000, 5000, 2*pageEntries + 5, 9000} {
		r := rand.New(rand.NewSource(int64(seed)))
		spec, table := randomTable(r, rows)
		spec.Properties["parquet.compression"] = codecs[seed%len(codecs)]
		if seed%2 == 1 {
			spec.Properties["parquet.block.size"] = "1"
		}
		evolvetest.RoundTrip(t, r, Format, spec, table)
	}
}

func TestRangesLoseNoRows(t *testing.T) {
	skipped := 0
	for seed := range int64(4) {
		r := rand.New(rand.NewSource(seed))
		spec, table := randomTable(r, 6000)
		spec.Properties["parquet.block.size"] = "1"
		skipped += evolvetest.Prunes(t, r, Format, spec, table)
	}
	if skipped == 0 {
		t.Error("no range skipped anything")
	}
}

func single(t testing.TB, v *vector.Vector) (*format.Spec, []byte) {
	spec := &format.Spec{Columns: serdetest.Columns("x", v.Type)}
	return spec, evolvetest.Write(t, Format, spec, &vector.Table{Rows: v.Len(), Columns: []*vector.Vector{v}})
}

func numbers(n int, of func(i int64) int64) *vector.Vector {
	v := vector.New(types.BigInt, n)
	for i := range v.Ints() {
		v.Ints()[i] = of(int64(i))
	}
	return v
}

func TestFloatsKeepTheirBits(t *testing.T) {
	v := vector.OfFloats(types.Double, slices.Repeat([]float64{math.Copysign(0, -1), 0, math.NaN()}, 10)...)
	_, data := single(t, v)
	expectLines(t, lines(t, data, nil), slices.Repeat([]string{"-0.0", "0.0", "NaN"}, 10)...)
}

func TestDescribe(t *testing.T) {
	v := numbers(groupRows+5000, func(i int64) int64 { return i%10 - 3 })
	v.SetNull(17)
	spec, data := single(t, v)
	got := fault.Must(Format.Describe(spec, evolvetest.File(data)))
	want := format.ColumnStatistics{Least: -3, Greatest: 6, Bounded: true, Nulls: 1, Distinct: 10}
	if got.Rows != int64(v.Len()) || got.Columns[0] != want {
		t.Errorf("got %+v, want %d rows and %+v", got, v.Len(), want)
	}
}

func TestRowGroupsShareAnEqualDictionary(t *testing.T) {
	spec, data := single(t, vector.OfStrings(types.String, slices.Repeat([]string{"same"}, 2*groupRows)...))
	file, found := evolvetest.File(data), map[*vector.Vector]bool{}
	fault.Check(evolvetest.Scan(Format, spec, file, evolvetest.Whole(spec, file), func(b *vector.Batch) {
		found[b.Encoded(0).Dictionary()] = true
	}))
	if len(found) != 1 || found[nil] {
		t.Errorf("got the dictionaries %v, want one", found)
	}
}

func TestOnlyPagesThatAreLoadedAreChecked(t *testing.T) {
	spec, data := single(t, numbers(3*pageEntries, func(i int64) int64 { return i }))
	data[1000]++
	file, row := evolvetest.File(data), int64(0)
	fault.Check(evolvetest.Scan(Format, spec, file, evolvetest.Whole(spec, file), func(b *vector.Batch) {
		if row > pageEntries && b.Column(0).Ints()[0] != row {
			t.Fatalf("row %d is %d", row, b.Column(0).Ints()[0])
		}
		row += int64(b.Len())
	}))
	serdetest.ExpectError(t, evolvetest.ReadDamaged(t, Format, Schema, data), "column x", "at byte 4", "checksum")
}

func TestAPageOfZerosIsNotSkipped(t *testing.T) {
	data := testdata("duckdb_v2.parquet")
	chunks := fault.Must(readFooter(evolvetest.File(data))).groups[0].chunks
	clear(data[chunks[0].offset():chunks[1].offset()])
	serdetest.ExpectError(t, evolvetest.ReadDamaged(t, Format, Schema, data), "column big", "page header")
}

func TestWriterRefusals(t *testing.T) {
	_, err := Format.Create(&format.Spec{Columns: serdetest.Columns("u", types.Union(types.Int))}, io.Discard)
	serdetest.ExpectError(t, err, "cannot hold uniontype<int>")
	spec := &format.Spec{Columns: serdetest.Columns("m", types.Map(types.Int, types.Int))}
	v := vector.New(spec.Columns[0].Type, 1)
	v.Child(0).AppendNull()
	v.Child(1).AppendInt(1)
	v.EndList(0, 0)
	serdetest.ExpectError(t, fault.Must(Format.Create(spec, io.Discard)).Write(vector.NewBatch(1, v)), "NULL key")
	spec.Properties = map[string]string{"parquet.compression": "lzo"}
	_, err = Format.Create(spec, io.Discard)
	serdetest.ExpectError(t, err, "parquet.compression", "SNAPPY")
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	data := testdata("hive_parquet.parquet")
	for n := 1; n < len(data); n += 13 {
		serdetest.ExpectError(t, evolvetest.ReadDamaged(t, Format, Schema, data[:n]), "at byte")
	}
	expectLines(t, lines(t, nil, serdetest.SampleColumns()))
}

// FuzzRead also damages each seed at random, so that an ordinary run of the tests covers bad input.
func FuzzRead(f *testing.F) {
	r := rand.New(rand.NewSource(1))
	for _, path := range fault.Must(filepath.Glob("testdata/*.parquet")) {
		data := testdata(filepath.Base(path))
		f.Add(data, uint(0), byte(0))
		for range 100 {
			f.Add(data, uint(r.Int()), byte(r.Int()))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, at uint, flip byte) {
		if data = slices.Clone(data); len(data) > 0 {
			data[at%uint(len(data))] ^= flip
		}
		_ = evolvetest.ReadDamaged(t, Format, Schema, data)
	})
}
