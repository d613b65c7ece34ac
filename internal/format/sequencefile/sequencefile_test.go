package sequencefile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
)

func table(columns []types.Field, properties map[string]string) *serdetest.Table {
	return &serdetest.Table{Format: Format, Spec: format.Spec{Columns: columns, Properties: properties}}
}

func testdata(name string) []byte { return fault.Must(os.ReadFile(filepath.Join("testdata", name))) }

var hiveFiles = []string{"hive_seq_none.seq", "hive_seq_record.seq", "hive_seq_block.seq", "hive_seq_block_snappy.seq"}

func TestHiveSamples(t *testing.T) {
	sample := table(serdetest.SampleColumns(), nil)
	for _, name := range hiveFiles {
		data := testdata(name)
		sample.Expect(t, data, serdetest.SampleRows, 7, 100)
		_, err := sample.Read(data[:len(data)-1], 0)
		serdetest.ExpectError(t, err, "data, byte", "cut short")
		if s, err := Format.Describe(&sample.Spec, sample.File(data)); err != nil || s.Rows != 30 {
			t.Errorf("%s is described as %d rows, %v", name, s.Rows, err)
		}
	}
	_, err := sample.Read(serdetest.SampleText, 0)
	serdetest.ExpectError(t, err, "not a sequence file")
}

func TestKeys(t *testing.T) {
	data, want := testdata("classic.seq"), string(testdata("classic.tsv"))
	both := table(serdetest.Columns("word n", types.String, types.Int), nil)
	both.Expect(t, data, want, 1, 50)
	var values, dump strings.Builder
	for line := range strings.Lines(want) {
		values.WriteString(line[strings.LastIndexByte(line, '\t')+1:])
	}
	table(serdetest.Columns("n", types.Int), nil).Expect(t, data, values.String(), 50)
	if err := Dump(&dump, both.File(data)); err != nil || dump.String() != want {
		t.Errorf("Dump gave %q, %v; want %q", dump.String(), err, want)
	}
}

func TestWritables(t *testing.T) {
	for class, c := range map[string]struct{ serialised, want string }{
		"LongWritable":    {"\xff\xff\xff\xff\xff\xff\xff\xfe", "-2"},
		"VLongWritable":   {"\x86\x01\x00", "-257"},
		"DoubleWritable":  {"\x3f\xf8\x00\x00\x00\x00\x00\x00", "1.5"},
		"FloatWritable":   {"\x3d\xcc\xcc\xcd", "0.1"},
		"BooleanWritable": {"\x01", "true"},
		"BytesWritable":   {"\x00\x00\x00\x02a\xff", "61 ff"},
		"NullWritable":    {"", "(null)"},
	} {
		header := container.Header{KeyClass: "org.apache.hadoop.io.NullWritable", ValueClass: "org.apache.hadoop.io." + class}
		data := container.AppendFixed(container.AppendFixed(header.Append(nil), int64(len(c.serialised)), 4), 0, 4)
		asText := table(serdetest.Columns("value", types.String), map[string]string{"skep.input.format": "astext"})
		asText.Expect(t, append(data, c.serialised...), c.want+"\n")
	}
}

func TestRoundTrips(t *testing.T) {
	source := &serdetest.Table{Format: text.Format, Spec: format.Spec{Columns: serdetest.SampleColumns()}}
	for kind, codec := range map[string]string{"NONE": "gzip", "RECORD": "lz4", "BLOCK": "zstd"} {
		target := table(source.Spec.Columns, map[string]string{"hive.exec.compress.output": "true",
			"mapreduce.output.fileoutputformat.compress.codec": codec, "mapreduce.output.fileoutputformat.compress.type": kind})
		for _, copies := range []int{0, 250} {
			data := fault.Must(target.Convert(source, bytes.Repeat(serdetest.SampleText, copies)))
			target.Expect(t, data, strings.Repeat(serdetest.SampleRows, copies), len(data)/9)
		}
	}
	// A record can hold line breaks.
	csv := &serdetest.Table{Format: text.Format, Spec: format.Spec{SerDe: "csv", Columns: serdetest.Columns("s", types.String)}}
	target := table(csv.Spec.Columns, nil)
	for _, value := range []string{"a\nb", "a\r"} {
		target.Expect(t, fault.Must(target.Convert(csv, []byte(`"`+value+`"`))), value+"\n")
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range append(hiveFiles, "classic.seq") {
		f.Add(testdata(name))
	}
	sample := table(serdetest.SampleColumns(), map[string]string{"skep.malformed": "null"})
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := sample.Read(data, 1+len(data)/2); err != nil {
			serdetest.ExpectError(t, err, "data")
		}
	})
}
