package avro

import (
	"bytes"
	"io"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hamba/avro/v2/ocf"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func testdata(name string) []byte { return fault.Must(os.ReadFile(filepath.Join("testdata", name))) }

func tableOf(schema string) *serdetest.Table {
	return &serdetest.Table{Format: Format, Spec: format.Spec{
		Columns: fault.Must(ParseSchema(schema)), Properties: map[string]string{SchemaProperty: schema},
	}}
}

func record(fields string) string { return `{"type":"record","name":"r","fields":[` + fields + `]}` }

// fileOf has the library write rows that are already encoded, each in a block of its own.
func fileOf(schema string, option ocf.EncoderFunc, rows ...string) []byte {
	var out bytes.Buffer
	e := fault.Must(ocf.NewEncoder(schema, &out, ocf.WithBlockLength(1), ocf.WithSchemaMarshaler(ocf.FullSchemaMarshaler), option))
	for _, row := range rows {
		fault.Must(e.Write([]byte(row)))
	}
	fault.Check(e.Close())
	return out.Bytes()
}

var plain = ocf.WithCodec(ocf.Null)

func TestHivesSample(t *testing.T) {
	hive := &serdetest.Table{Format: Format, Spec: format.Spec{Columns: serdetest.SampleColumns()}}
	data, want := testdata("hive_avro.avro"), string(testdata("hive_avro.tsv"))
	hive.Expect(t, data, want, 100, 1000)
	for _, codec := range []string{"null", "deflate", "snappy", "zstandard"} {
		ours := *hive
		ours.Spec.Properties = map[string]string{"avro.output.codec": codec}
		ours.Expect(t, fault.Must(ours.Convert(hive, data)), want)
	}
}

func TestHivesOtherCodecsAndUnions(t *testing.T) {
	table := &serdetest.Table{Format: Format, Spec: format.Spec{Columns: serdetest.Columns("id u", types.Int, types.Union(types.Int, types.String))}}
	const want = "1\t{1:\"s1\"}\n2\t{0:2}\n3\t{1:\"s3\"}\n"
	for _, name := range []string{"hive_bzip2.avro", "hive_xz.avro"} {
		table.Expect(t, testdata(name), want)
		table.Expect(t, fault.Must(table.Convert(table, testdata(name))), want)
	}
}

func TestRoundTrip(t *testing.T) {
	flat := slices.DeleteFunc(slices.Clone(evolvetest.Primitives), func(t *types.Type) bool { return t == types.Timestamp })
	nested := []*types.Type{types.Array(types.Array(types.Decimal(38, 2))), types.Struct(serdetest.Columns("a b", types.TinyInt, types.Array(types.String))...)}
	spec := &format.Spec{Columns: serdetest.Columns("a b c d e f g h i j k l m n o p", append(flat, nested...)...)}
	for seed, rows := range []int{0, 1, 100, 2049, 10_000} {
		r := rand.New(rand.NewSource(int64(seed)))
		evolvetest.RoundTrip(t, r, Format, spec, evolvetest.Table(r, spec.Columns, rows))
	}
}

func TestEverySplitHasEachBlockOnce(t *testing.T) {
	schema := record(`{"name":"x","type":"int"}`)
	tableOf(schema).Expect(t, fileOf(schema, plain, "\x02", "\x03", "\x80\x01"), "1\n-2\n64\n", 1, 2, 17, 19, 40)
}

const everyKind = `{"name":"E","type":{"type":"enum","name":"e","symbols":["A","B"]}},
	{"name":"f","type":{"type":"fixed","name":"two","size":2}},
	{"name":"d","type":{"type":"fixed","name":"money","size":3,"logicalType":"decimal","precision":5,"scale":2}},
	{"name":"ts","type":{"type":"long","logicalType":"timestamp-micros"}},
	{"name":"u","type":["int","null","string"]},
	{"name":"again","type":["two","null"]},
	{"name":"m","type":{"type":"map","values":"boolean"}}`

// everyKindRow is encoded by hand, from the specification. Its map has a part with a negative count and a size.
const everyKindRow = "\x02" + "hi" + "\xff\xff\x85" + "\x01" + "\x04\x02s" + "\x02" + "\x01\x06\x02k\x01\x00"

func TestTypeMapping(t *testing.T) {
	table := tableOf(record(everyKind))
	if got, want := types.Struct(table.Spec.Columns...).String(),
		"struct<e:string,f:binary,d:decimal(5,2),ts:timestamp,u:uniontype<int,string>,again:binary,m:map<string,boolean>>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	data := fileOf(record(everyKind), plain, everyKindRow)
	const want = "B\thi\t-1.23\t1969-12-31 23:59:59.999999\t{1:\"s\"}\tNULL\t{\"k\":true}\n"
	table.Expect(t, data, want)
	table.Expect(t, fault.Must(table.Convert(table, data)), want)
	tableOf(record(`{"name":"ts","type":"long"}`)).Expect(t, data, "-1\n")
}

func TestTimestampsReturnToTheWritersZone(t *testing.T) {
	schema := record(`{"name":"ts","type":{"type":"long","logicalType":"timestamp-millis"}}`)
	for zone, want := range map[string]string{"America/Los_Angeles": "1969-12-31 16:00:00\n", "GMT+05:30": "1970-01-01 05:30:00\n"} {
		tableOf(schema).Expect(t, fileOf(schema, ocf.WithMetadataKeyVal("writer.time.zone", []byte(zone)), "\x00"), want)
	}
}

func TestEvolution(t *testing.T) {
	data := fileOf(record(`{"name":"old","type":"int"},{"name":"gone","type":"string"},
		{"name":"s","type":["null",{"type":"record","name":"s","fields":[{"name":"a","type":"int"}]}]}`), plain, "\x0e\x02x\x02\x02")
	tableOf(record(`{"name":"renamed","aliases":["old"],"type":"long"},
		{"name":"s","type":{"type":"record","name":"s","fields":[{"name":"b","type":"string","default":"é"},{"name":"a","type":"double"}]}},
		{"name":"big","type":["null","long"],"default":9007199254740993},
		{"name":"none","type":["string","null"],"default":null},
		{"name":"m","type":{"type":"map","values":{"type":"array","items":"float"}},"default":{"k":[1.5,2]}},
		{"name":"p","type":{"type":"record","name":"p","fields":[{"name":"x","type":"boolean"}]},"default":{"x":true}}`,
	)).Expect(t, data, "7\t{\"b\":\"é\",\"a\":1.0}\t9007199254740993\tNULL\t{\"k\":[1.5,2.0]}\t{\"x\":true}\n")
	_, err := tableOf(record(`{"name":"n","type":"int","default":"x"}`)).Read(data, 0)
	serdetest.ExpectError(t, err, "not a default", "field n")
}

func TestInvalidSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`{`: "EOF", `"int"`: "must be a record", record(`{"name":"x","type":"nothing"}`): "unknown type",
		record(`{"name":"next","type":["null","r"]}`): "contains itself",
	} {
		_, err := ParseSchema(schema)
		serdetest.ExpectError(t, err, "invalid Avro schema", want)
	}
}

func TestWriterRefusals(t *testing.T) {
	_, err := Format.Create(&format.Spec{Columns: serdetest.Columns("m", types.Map(types.Int, types.Int))}, io.Discard)
	serdetest.ExpectError(t, err, "cannot hold map<int,int>")
	table := tableOf(record(`{"name":"e","type":{"type":"enum","name":"e","symbols":["A"]}}`))
	for want, v := range map[string]*vector.Vector{"NULL": vector.OfNulls(types.String, 1), "Z": vector.OfStrings(types.String, "Z")} {
		serdetest.ExpectError(t, fault.Must(Format.Create(&table.Spec, io.Discard)).Write(vector.NewBatch(1, v)), "column e", "the value "+want)
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	data := testdata("hive_avro.avro")
	headerEnd := bytes.Index(data, data[len(data)-syncSize:]) + syncSize
	for n := 1; n < len(data); n += 13 {
		if n != headerEnd { // which leaves a valid file of no rows
			serdetest.ExpectError(t, evolvetest.ReadDamaged(t, Format, Schema, data[:n]), "at byte")
		}
	}
}

func TestCorruptCountsAreRefused(t *testing.T) {
	schema := record(`{"name":"a","type":{"type":"array","items":"null"}}`)
	_, err := tableOf(schema).Read(fileOf(schema, plain, strings.Repeat("\xfe", 8)+"\x01\x00"), 0)
	serdetest.ExpectError(t, err, "cannot fit")
}

// FuzzRead also damages each seed at random, so that an ordinary run of the tests covers bad input.
func FuzzRead(f *testing.F) {
	r := rand.New(rand.NewSource(1))
	seeds := [][]byte{testdata("hive_avro.avro"), testdata("hive_bzip2.avro"), testdata("hive_xz.avro")}
	for _, codec := range []ocf.CodecName{ocf.Null, ocf.Deflate, ocf.Snappy, ocf.ZStandard} {
		seeds = append(seeds, fileOf(record(everyKind), ocf.WithCodec(codec), everyKindRow, everyKindRow))
	}
	for _, data := range seeds {
		for range 50 {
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
