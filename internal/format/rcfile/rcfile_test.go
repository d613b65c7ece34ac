package rcfile

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
)

var (
	hiveFile = fault.Must(os.ReadFile("testdata/hive_rcfile.rc"))
	hiveRows = string(fault.Must(os.ReadFile("testdata/hive_rcfile.tsv")))
)

func table(serDe string, columns []types.Field, properties map[string]string) *serdetest.Table {
	return &serdetest.Table{Format: Format, Spec: format.Spec{SerDe: serDe, Columns: columns, Properties: properties}}
}

func TestHiveSample(t *testing.T) {
	sample := table("", serdetest.SampleColumns(), nil)
	sample.Expect(t, hiveFile, hiveRows, 1, 1000)
	_, err := sample.Read(hiveFile[:len(hiveFile)-1], 0)
	serdetest.ExpectError(t, err, "data, byte", "cut short")

	added := table("", append(serdetest.SampleColumns(), types.Field{Name: "added", Type: types.Int}), nil)
	added.Expect(t, hiveFile, strings.ReplaceAll(hiveRows, "\n", "\tNULL\n"))
	_, err = table("", serdetest.Columns("id", types.Double), nil).Read(hiveFile, 0)
	serdetest.ExpectError(t, err, "column id", "double")
}

func TestRoundTrips(t *testing.T) {
	sample := table("", serdetest.SampleColumns(), nil)
	for _, serDe := range []string{"", "columnar"} {
		for _, compress := range []string{"false", "true"} {
			target := table(serDe, sample.Spec.Columns, map[string]string{"hive.exec.compress.output": compress})
			target.Expect(t, fault.Must(target.Convert(sample, hiveFile)), hiveRows, 100)
		}
	}
}

func TestManyGroups(t *testing.T) {
	columns := serdetest.Columns("s u i", types.String, types.Union(types.Int, types.String), types.DayTime)
	source, target := &serdetest.Table{Format: text.Format, Spec: format.Spec{Columns: columns}}, table("", columns, nil)
	long := strings.Repeat("x", 1000)
	data := fault.Must(target.Convert(source, bytes.Repeat([]byte(long+"\x011\x02a\x01-1 00:00:00.5\n\x01\\N\x01\\N\n"), 9000)))
	target.Expect(t, data, strings.Repeat(long+"\t{1:\"a\"}\t-1 00:00:00.500000000\n\tNULL\tNULL\n", 9000), 1_000_000)
}

func TestRefusesToLoseEmptyValues(t *testing.T) {
	columns := serdetest.Columns("v", types.Varchar(3))
	_, err := table("", columns, nil).Convert(&serdetest.Table{Format: text.Format, Spec: format.Spec{Columns: columns}}, []byte("\n"))
	serdetest.ExpectError(t, err, "column v", "empty varchar(3)")
}

func FuzzRead(f *testing.F) {
	f.Add(hiveFile)
	binary, columnar := table("", serdetest.SampleColumns(), nil), table("columnar", serdetest.SampleColumns(), map[string]string{"skep.malformed": "skip"})
	f.Add(fault.Must(columnar.Convert(binary, hiveFile)))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, sample := range []*serdetest.Table{binary, columnar} {
			if _, err := sample.Read(data, 1+len(data)/2); err != nil {
				serdetest.ExpectError(t, err, "data")
			}
		}
	})
}
