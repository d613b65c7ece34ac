package output

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/shell/screen"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func tableOf(columns ...*vector.Vector) *vector.Table {
	return &vector.Table{Rows: columns[0].Len(), Columns: columns}
}

// resultOf yields the tables, and then end.
func resultOf(names string, end error, tables ...*vector.Table) (r Result) {
	for i, name := range strings.Fields(names) {
		r.Columns = append(r.Columns, types.Field{Name: name, Type: tables[0].Columns[i].Type})
	}
	r.Next = func() (t *vector.Table, err error) {
		if len(tables) == 0 {
			return nil, end
		}
		t, tables = tables[0], tables[1:]
		return t, nil
	}
	return r
}

func printed(t *testing.T, names string, o Options, tables ...*vector.Table) string {
	t.Helper()
	var out strings.Builder
	if _, err := Print(&out, resultOf(names, io.EOF, tables...), o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFormats(t *testing.T) {
	text := vector.OfStrings(types.String, "=1+1", "a,\"|\n", "", "")
	text.EditNulls()[3] = true
	rows := tableOf(vector.OfInts(types.Decimal(5, 2), -150, 0, 99999, 1), text)
	for format, want := range map[Format]string{
		TSV: "-1.50\t=1+1\n0.00\ta,\"|\n\n999.99\t\n0.01\tNULL\n",
		CSV: "n,s\n-1.50,'=1+1\n0.00,\"a,\"\"|\n\"\n999.99,\"\"\n0.01,\n",
		JSON: `
[
{"n":-1.5,"s":"=1+1"},
{"n":0,"s":"a,\"|\n"},
{"n":999.99,"s":""},
{"n":0.01,"s":null}
]
`,
		Markdown: `
| n | s |
| ---: | --- |
| -1.50 | =1+1 |
| 0.00 | a,"\|<br> |
| 999.99 |  |
| 0.01 | NULL |
`,
		Table: `
┌──────────────┬────────┐
│            n │ s      │
│ decimal(5,2) │ string │
├──────────────┼────────┤
│        -1.50 │ =1+1   │
│         0.00 │ a,"|\n │
│       999.99 │        │
│         0.01 │ NULL   │
└──────────────┴────────┘
`,
	} {
		expect(t, printed(t, "n s", Options{Format: format}, rows), want)
	}
	expect(t, printed(t, "n s", Options{Format: Vertical}, rows.Slice(0, 1)), "──┼─ row 1\nn │ -1.50\ns │ =1+1\n")
	expect(t, printed(t, "n s", Options{Format: JSON}, rows.Slice(0, 0)), "[\n]\n")
	odd := tableOf(vector.OfFloats(types.Double, math.NaN()), vector.OfStrings(types.String, "\xff"))
	expect(t, printed(t, "a a", Options{Format: JSONLines}, odd), "{\"a\":\"NaN\",\"a_2\":\"\ufffd\"}\n")
}

func TestOtherParsersReadLargeResultsInOrder(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"a", ",", "\"", "\n", "é", "\\", "\x01"}
	var tables []*vector.Table
	var want []string
	for range 12 {
		ids, texts := make([]int64, random.IntN(3*pieceRows)>>random.IntN(6)), vector.OfStrings(types.String, parts...)
		encoded, codes := new(vector.Vector), make([]int32, len(ids))
		for i := range ids {
			ids[i], codes[i] = int64(len(want)), random.Int32N(int32(len(parts)))
			want = append(want, parts[codes[i]])
		}
		vector.TakeEncoded(encoded, texts, codes)
		tables = append(tables, tableOf(vector.OfInts(types.BigInt, ids...), encoded))
	}
	records, csvErr := csv.NewReader(strings.NewReader(printed(t, "id s", Options{Format: CSV}, tables...))).ReadAll()
	var objects []struct {
		ID int
		S  string
	}
	err := errors.Join(csvErr, json.Unmarshal([]byte(printed(t, "id s", Options{Format: JSON}, tables...)), &objects))
	if err != nil || len(records) != len(want)+1 || len(objects) != len(want) {
		t.Fatalf("got %d records and %d objects of %d: %v", len(records), len(objects), len(want), err)
	}
	for i, s := range want {
		if r := records[i+1]; r[0] != fmt.Sprint(i) || r[1] != s || objects[i].ID != i || objects[i].S != s {
			t.Fatalf("row %d is %q and %v, want %q", i, r, objects[i], s)
		}
	}
}

func TestFailures(t *testing.T) {
	failure, rows := errors.New("failed"), tableOf(vector.OfInts(types.Int, make([]int64, 5*pieceRows)...))
	var out bytes.Buffer
	if _, err := Print(&out, resultOf("a", failure, rows.Slice(0, 0)), Options{Format: CSV}); !errors.Is(err, failure) || out.Len() > 0 {
		t.Errorf("before the first row: got %q and %v", &out, err)
	}
	if _, err := Print(&out, resultOf("a", failure, rows), Options{Format: JSON}); !errors.Is(err, failure) || json.Valid(out.Bytes()) {
		t.Errorf("a result that was cut short gave %v, or looks whole", err)
	}
	r, w := io.Pipe()
	r.CloseWithError(failure)
	if _, err := Print(w, resultOf("a", io.EOF, rows), Options{}); !errors.Is(err, failure) {
		t.Errorf("a failed write gave %v", err)
	}
}

func TestTablesFitAndHideNothing(t *testing.T) {
	rows := tableOf(vector.OfInts(types.BigInt, 1234567890123), vector.OfStrings(types.String, strings.Repeat("日本 x", 40)))
	for width := 30; width < 100; width++ {
		text := printed(t, "n s", Options{Format: Table, Width: width}, rows)
		for line := range strings.Lines(text) {
			if screen.Width([]byte(line)) != width {
				t.Fatalf("in %d columns:\n%s", width, text)
			}
		}
		if strings.Count(text, "日") != 40 || !strings.Contains(text, "1234567890123") {
			t.Fatalf("something is missing:\n%s", text)
		}
	}
	if text := printed(t, "n s", Options{Format: Table, Width: 29}, rows); !strings.Contains(text, "row 1") {
		t.Errorf("too narrow for a table, but got\n%s", text)
	}
}

func TestCharts(t *testing.T) {
	rows := tableOf(vector.OfStrings(types.String, "a", "b", "c"), vector.OfFloats(types.Double, 30, -10, math.NaN()))
	draw := func(rows *vector.Table, words ...string) (string, error) {
		return Chart(resultOf("k v", nil, rows).Columns, []*vector.Table{rows}, words, Options{Width: 23})
	}
	bars, _ := draw(rows)
	expect(t, bars, "v by k\na   30.0 │   █████████\nb  -10.0 │███\nc    NaN │   \n")
	line, _ := draw(tableOf(vector.OfInts(types.Date, 1, 0), vector.OfInts(types.Int, 9, 2)))
	if lines := strings.Split(line, "\n"); !strings.HasPrefix(lines[1], "9 │     ") || strings.HasPrefix(lines[lineRows], "2 │ ") || !strings.HasSuffix(line, "…\n") {
		t.Errorf("the line does not rise from 2 to 9:\n%s", line)
	}
	for _, words := range [][]string{{"k"}, {"w"}, {"bar", "k", "v", "v"}} {
		if _, err := draw(rows, words...); err == nil {
			t.Errorf("chart %s gave no error", words)
		}
	}
}

func BenchmarkPrint(b *testing.B) {
	const n = 1 << 20
	ints, floats, texts := make([]int64, n), make([]float64, n), make([]string, n)
	for i := range n {
		ints[i], floats[i], texts[i] = int64(i), float64(i)/100, fmt.Sprint("customer ", i%1000)
	}
	rows := tableOf(vector.OfInts(types.BigInt, ints...), vector.OfInts(types.Decimal(12, 2), ints...), vector.OfInts(types.Date, ints...),
		vector.OfFloats(types.Double, floats...), vector.OfStrings(types.String, texts...))
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if _, err := Print(io.Discard, resultOf("a b c d e", io.EOF, rows), Options{Format: Format(format)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
