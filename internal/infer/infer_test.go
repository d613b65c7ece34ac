package infer_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/infer"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

type options = map[string]string

// fixture is a session in a folder of its own.
type fixture struct {
	testing.TB
	infer.Session
	dir     string
	catalog *catalog.Catalog
	notices strings.Builder
}

func newFixture(t testing.TB, namesAndContents ...string) *fixture {
	f := &fixture{TB: t, dir: t.TempDir(), catalog: fault.Must(catalog.Open(t.TempDir()))}
	t.Cleanup(func() { f.Close(); f.catalog.Close() })
	for i := 0; i < len(namesAndContents); i += 2 {
		f.write(namesAndContents[i], namesAndContents[i+1])
	}
	return f
}

func (f *fixture) write(name, contents string) {
	fault.Check(os.MkdirAll(filepath.Dir(filepath.Join(f.dir, name)), 0o700))
	fault.Check(os.WriteFile(filepath.Join(f.dir, name), []byte(contents), 0o600))
}

func (f *fixture) infer(path string, given options) (*infer.Table, error) {
	if path != "-" && !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	view := f.catalog.Snapshot()
	defer view.Release()
	return f.Table(infer.Request{
		Context: f.Context(), Path: path, Options: given, Workers: 2, Store: f.catalog.Store(), Glob: view.Glob,
		List:    func(p dfs.Path) []dfs.File { return fault.Must(view.DataFiles(p)) },
		Noticef: func(format string, args ...any) { fmt.Fprintf(&f.notices, format, args...) },
	})
}

// read returns the columns and then the rows, a line each, or else the error.
func (f *fixture) read(path string, given options) string {
	var out []byte
	if err := fault.Catch(func() {
		table := fault.Must(f.infer(path, given))
		for _, c := range append(table.Columns[:len(table.Columns):len(table.Columns)], table.PartitionKeys...) {
			out = fmt.Appendf(out, "%s %s|", c.Name, c.Type)
		}
		keys := fault.Must(table.Storage.Partitions())
		for partition := range keys.Rows {
			spec, files, err := table.Storage.Files(partition)
			fault.Check(err)
			for _, file := range files {
				out = f.appendRows(out, spec, file, keys.Slice(partition, partition+1))
			}
		}
	}); err != nil {
		return "error: " + err.Error()
	}
	return strings.TrimSuffix(strings.ReplaceAll(string(out), "|\n", "\n"), "|")
}

func (f *fixture) appendRows(out []byte, spec *format.Spec, stored dfs.File, keys *vector.Table) []byte {
	file, closer := formats.OpenFile(f.catalog.Store(), stored)
	defer closer.Close()
	scan := format.Scan{Length: file.Size, Lenient: spec.Format == "text"}
	for i := range spec.Columns {
		scan.Columns = append(scan.Columns, i)
	}
	r := fault.Must(formats.Open(spec, file, scan))
	defer r.Close()
	for batch, err := r.Next(); !errors.Is(err, io.EOF); batch, err = r.Next() {
		for row := range fault.Must(batch, err).Len() {
			out = append(out, '\n')
			for i := range batch.Width() {
				out = append(literal.Append(out, batch.Column(i), row), '|')
			}
			for _, key := range keys.Columns {
				out = append(literal.Append(out, key, 0), '|')
			}
		}
	}
	return out
}

// expect takes "error: " and a part of the message, or else all that read returns.
func (f *fixture) expect(path string, given options, want string) {
	f.Helper()
	got := f.read(path, given)
	if part, fails := strings.CutPrefix(want, "error: "); got != want && (!fails || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
		f.Errorf("got\n%.600s\nwant\n%s", got, want)
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fault.Must(io.WriteString(w, text))
	fault.Check(w.Close())
	return b.String()
}

func TestSavedFilesReadAsTheCleanOne(t *testing.T) {
	const (
		head  = "day,name,zip,amount\n"
		body  = "2026-01-31,Zoë,00501,1234.50\n2026-02-03,Al,90210,-0.25\n"
		clean = head + body
		want  = "day date|name string|zip string|amount decimal(18,2)\n2026-01-31|Zoë|00501|1234.50\n2026-02-03|Al|90210|-0.25"
	)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16 := []byte("\xff\xfe")
	for _, r := range with(",", "\t") {
		utf16 = append(utf16, byte(r), 0)
	}
	for name, text := range map[string]string{
		"clean": clean, "CRLF": with("\n", "\r\n"), "CR": with("\n", "\r"), "no last line end": clean[:len(clean)-1],
		"tabs": with(",", "\t"), "pipes": with(",", "|"), "sep line": "sep=;\r\n" + with(",", ";"),
		"byte order mark": "\xef\xbb\xbf" + clean, "UTF-16": string(utf16), "gzip by magic": gzipped(clean),
		"decimal comma":       with("1234.50", "1.234,50", ",", ";", ".", ","),
		"spaced thousands":    with("1234.50", "1\u00a0234,50 €", ",", ";", ".", ","),
		"accounting":          with("1234.50", `"$1,234.50"`, "-0.25", "($0.25)"),
		"exponent":            with("1234.50", "1.23450E+03"),
		"day first":           with("2026-01-31", "31.01.2026", "2026-02-03", "03.02.2026"),
		"month first":         with("2026-01-31", "1/31/26", "2026-02-03", "2/3/26"),
		"month names":         with("2026-01-31", "31-Jan-26", "2026-02-03", `"Feb 3, 2026"`),
		"title":               "Sales,,,\n,,,\n" + clean,
		"metadata":            "# Exported, today\nSource:,2026-01-01\n\n" + clean,
		"blank rows":          "\n" + with("50\n", "50\n,,,\n\n  \n\"\",\"\",\"\",\"\"\n") + ",,,\n",
		"regular blank rows":  clean + ",,,\n",
		"padding":             " Day , NAME,Zip ,\"Amount \"\n" + strings.ReplaceAll(body, ",", " , "),
		"trailing delimiters": with("\n", ",,\n"),
		"trailing in rows":    head + strings.ReplaceAll(body, "\n", ",,\n"),
		"trailing in header":  "day,name,zip,amount,\n" + body,
		"all quoted":          `"` + strings.TrimSuffix(with(",", `","`, "\n", "\"\n\""), `"`),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a.csv", text)
			f.expect("a.csv", nil, want)
			if table, err := f.infer("a.csv", nil); err == nil {
				f.expect("a.csv", table.Options, want)
			}
		})
	}
}

func TestOneFile(t *testing.T) {
	for _, c := range []struct {
		name, text string
		given      options
		want       string
	}{
		{"no header", "1,a\n2,b\n", nil, "_c0 bigint|_c1 string\n1|a\n2|b"},
		{"no header, sparse start", "1,,\n2,b,c\n", options{"columns": "X,y,z"}, "x bigint|y string|z string\n1|NULL|NULL\n2|b|c"},
		{"names repeated or empty", ",a,A,a_2\n1,2,3,4\n", nil, "_c0 bigint|a bigint|a_3 bigint|a_2 bigint\n1|2|3|4"},
		{"years as names", "land,2025,2026\nx,1,2\n", nil, "land string|2025 bigint|2026 bigint\nx|1|2"},
		{"header alone", "a,b\n", nil, "a string|b string"},
		{"one column of decimal commas", "n\n1,5\n2,25\n", nil, "n decimal(18,2)\n1.50\n2.25"},
		{"line break", "a,b\n\"x\n\"\"y\"\"\",1\n", nil, "a string|b bigint\nx\n\"y\"|1"},
		{"backslashes", "a,b\n\"x\\\"y\",1\n", nil, "a string|b bigint\nx\"y|1"},
		{"raw quotes", "a\tb\n\"5 inch\t1\n\"6 inch\t2\n", nil, "a string|b bigint\n\"5 inch|1\n\"6 inch|2"},
		{"quotes within a value", "a,b\n\"Heroes\" by Bowie,1\n\"x\" ,2\n", nil, "a string|b bigint\n\"Heroes\" by Bowie|1\nx|2"},
		{"codes", "a,b,c,d\n123456789012345678901,+4930123456,1.2.10,555 123 456\n", nil,
			"a string|b string|c string|d string\n123456789012345678901|+4930123456|1.2.10|555 123 456"},
		{"two currencies", "a,b\n$1,1\n€2,2\n", nil, "a string|b bigint\n$1|1\n€2|2"},
		{"null", "a,b\nn/a,1\n2,2\n", options{"null": "n/a"}, "a bigint|b bigint\nNULL|1\n2|2"},
		{"missing values", "n,d,b,s,t\n1.5,N/A,true,NA,-\n-,31/01/2026,n/a,EU,-\n#N/A,NULL,?,n/a,-\n", nil,
			"n decimal(18,1)|d date|b boolean|s string|t string\n1.5|NULL|true|NA|-\nNULL|2026-01-31|NULL|EU|-\nNULL|NULL|NULL|n/a|-"},
		{"missing values first", "a;b\n-;n.a.\n1;2,5\n3;4\n", nil, "a bigint|b decimal(18,1)\nNULL|NULL\n1|2.5\n3|4.0"},
		{"missing values kept", "a,b\nn/a,1\n2,2\n", options{"type.a": "string"}, "a string|b bigint\nn/a|1\n2|2"},
		{"missing values in JSON", `{"a":"n/a","l":["-",1]}` + "\n" + `{"a":2}`, nil, "a bigint|l array<string>\n" + `NULL|["-","1"]` + "\n2|NULL"},
		{"quoted codes in JSON", `{"a":"007","b":"-007","c":"12e3","d":"+1","e":"-0.5"}`, nil, "a string|b string|c string|d string|e decimal(18,1)\n007|-007|12e3|+1|-0.5"},
		{"files joined by cat", "a,b\r\n1,x\r\na,b\r\n2,a\r\n\ufeffa,b\r\n3,b\r\na,b", nil, "a bigint|b string\n1|x\n2|a\n3|b"},
		{"row that starts like the header", "a,b\nx,1\na,b2\n", nil, "a string|b string\nx|1\na|b2"},
		{"totals with a remark", "a,b,c\nx,EUR,1\ny,EUR,2\nTotal (2 items),EUR,3\n", nil, "error: may be a row of totals"},
		{"name that starts like a total", "a,b\nx,1\nTotal Energies,2\n", nil, "a string|b bigint\nx|1\nTotal Energies|2"},
		{"type", "a,b\n1,007\n", options{"type.a": "string", "type.b": "int"}, "a string|b int\n1|7"},
		{"date pattern", "a,b\n20260131,1\n", options{"date_format.a": "yyyyMMdd"}, "a date|b bigint\n2026-01-31|1"},
		{"doubtful date", "n,d\n1,01/01/2026\n2,03/04/2026\n", nil, `error: line 3, column d: no value shows whether "03/04/2026" has its day or its month first; add OPTIONS ('date_order'=`},
		{"date order given", "n,d\n2,03/04/2026\n", options{"date_order": "mdy"}, "n bigint|d date\n2|2026-03-04"},
		{"date order of another column", "d,e\n03/04/2026,13/04/2026 10:30\n", nil, "d date|e timestamp\n2026-04-03|2026-04-13 10:30:00"},
		{"doubtful number", "a;b\nx;1.234\n", nil, `error: line 2, column b: no value shows whether "1.234" has a decimal separator`},
		{"decimal given", "a;b\nx;1.234\n", options{"decimal": ","}, "a string|b bigint\nx|1234"},
		{"decimal of another column", "a;b\n0,5;1.234\n", nil, "a decimal(18,1)|b bigint\n0.5|1234"},
		{"decimal of the dialect", "a,b\n1.234,\"1,234\"\n", nil, "a decimal(18,3)|b bigint\n1.234|1234"},
		{"not UTF-8", "a,b\nS\xfcd,1\n", nil, `error: line 2: "a,b\nS\xfcd,1\n" is not UTF-8; name the file's encoding`},
		{"encoding given", "a,b\nS\xfcd,1\n", options{"encoding": "windows-1252"}, "a string|b bigint\nSüd|1"},
		{"totals", "a,b\nx,1\ny,2\nTotal,3\n", nil, `error: line 4: "Total,3" may be a row of totals`},
		{"footer", "a,b\nx,1\nTotal,1\n\n,\n", options{"footer": "1"}, "a string|b bigint\nx|1"},
		{"units", "a,b\n,kg\nx,1\ny,2\n", nil, "error: may be a row of units"},
		{"extra field", "a,b\n1,2\n3,4,5\n6,7\n", nil, "error: line 3: the line has 3 fields"},
		{"narrow header", "a,b\n1,2,3\n4,5,6\n", nil, "error: line 2: the line has 3 fields"},
		{"unknown option", "a\n", options{"delimeter": ";"}, "error: did you mean delimiter?"},
		{"unknown column", "amount\n1\n", options{"type.amont": "int"}, "error: did you mean amount?"},
		{"empty", "\n", nil, "error: is empty"},
		{"workbook", "PK\x03\x04\x00", nil, "error: save it as CSV"},
		{"text that starts like ORC", "ORCID,n\nx,1\n", nil, "orcid string|n bigint\nx|1"},
		{"JSON lines", `{"A":1,"s":{"x":[1.5]}}` + "\n" + `{"a":2.25,"m":"x","s":{"y":true}}` + "\n" + `{"m":[1]}`, nil,
			"a decimal(18,2)|s struct<x:array<decimal(18,1)>,y:boolean>|m string\n" + `1.00|{"x":[1.5],"y":null}|NULL` + "\n" + `2.25|{"x":null,"y":true}|x` + "\nNULL|NULL|[1]"},
		{"JSON array", "[\n {\"d\": \"31/01/2026\",\n \"n\": 123456789012345678901}\n]", nil, "d date|n decimal(38,0)\n2026-01-31|123456789012345678901"},
		{"JSON keys that clash", `{"a":1,"A":2,"m":{"1":3}}`, nil, "a bigint|a_2 bigint|m map<string,bigint>\n" + `1|2|{"1":3}`},
		{"JSON cut short", "{\"a\":1}\n{\"a\":", nil, "error: line 2"},
	} {
		t.Run(c.name, func(t *testing.T) { newFixture(t, "a", c.text).expect("a", c.given, c.want) })
	}
}

func TestGuessesAreNoticed(t *testing.T) {
	for text, want := range map[string]string{
		"x\n1,b,c\n3,d,e\n4,f,g\n":                "above line 2 are taken for a title",
		"a,b\nx,1\nTOTAL,1\nPrinted today,\n":     `line 3: the row "TOTAL" is read as data`,
		"a,b\nx,1\nSubtotal,1\ny,2\nSubtotal,2\n": `line 3: the row "Subtotal" is read as data`,
		"Al,Rome\nBo,Oslo\n":                      "the first is taken for the header",
		"a,b\n1,n/a\n2,3\n":                       `column b is bigint, so "n/a" is read as NULL`,
	} {
		f := newFixture(t, "a", text)
		if fault.Must(f.infer("a", nil)); !strings.Contains(f.notices.String(), want) {
			t.Errorf("%q: the notices are %q", text, &f.notices)
		}
	}
}

func TestDoubtStopsOnlyItsColumn(t *testing.T) {
	f := newFixture(t, "a.csv", "n;d;x\n7;03/04/2026;1.234\n")
	table := fault.Must(f.infer("a.csv", nil))
	if len(table.Doubts) != 2 || table.Doubts["n"] != "" || table.Options["decimal"]+table.Options["date_order"] != "" {
		t.Errorf("doubts %v, options %v", table.Doubts, table.Options)
	}
	spec, files, err := table.Storage.Files(0)
	fault.Check(err)
	file, closer := formats.OpenFile(f.catalog.Store(), files[0])
	defer closer.Close()
	r := fault.Must(formats.Open(spec, file, format.Scan{Length: file.Size, Columns: []int{0}}))
	defer r.Close()
	if n := fault.Must(r.Next()).Column(0).Ints()[0]; n != 7 {
		t.Errorf("n is %d", n)
	}
}

func TestLateValuesWiden(t *testing.T) {
	// The file is several splits long.
	text := "a,b,c,d,e,f,g,h\n" + strings.Repeat("12,1.5,12,12,2026-01-02,true,1.5,\""+strings.Repeat("x", 200)+"\ny\"\n", 20_000)
	f := newFixture(t, "a.csv", text+"1.25,0.125,07,x,2026-01-02 03:04:05,1,12345678901234567890.5,z\n")
	got := f.read("a.csv", nil)
	const columns = "a decimal(18,2)|b decimal(18,3)|c string|d string|e timestamp|f string|g decimal(38,1)|h string\n12.00|1.500|12|12|"
	const last = "\n1.25|0.125|07|x|2026-01-02 03:04:05|1|12345678901234567890.5|z"
	if !strings.HasPrefix(got, columns) || !strings.HasSuffix(got, last) {
		t.Errorf("got %.200s ... %s", got, got[max(0, len(got)-100):])
	}
	if !strings.Contains(f.notices.String(), `column d is STRING because of "x"`) {
		t.Errorf("notices: %s", &f.notices)
	}
	f.write("a.csv", text+"1,1,1,1,,,1,\xfc\n")
	f.expect("a.csv", nil, "error: line 40002")
	f.write("a.csv", text+"1,1,1,1,,,1,\"5 inch\n1,1,1,1,,,1,\"6 inch\n")
	f.expect("a.csv", nil, "error: line 40002")
}

func TestSeveralFiles(t *testing.T) {
	f := newFixture(t, "t/y=1/k=a%2Fb/1.csv", "a,b\n1,x\n", "t/y=2/k=__HIVE_DEFAULT_PARTITION__/2.csv.gz", gzipped("C;A\nz;2,5\n"),
		"t/_SUCCESS", "no", "t/.hidden/3.csv", "no", "u/1.csv", "a\n1\n", "u/_2.csv", "a\n2\n", "u/notes.txt", "hello\n")
	f.expect("t", nil, "a decimal(20,1)|b string|c string|y bigint|k string\n1.0|x|NULL|1|a/b\n2.5|NULL|z|2|NULL")
	f.expect("u/*.csv", nil, "a bigint\n1")
	newFixture(t, "k=1/a", "a\n1\n", "k=NA/a", "a\n2\n").expect(".", nil, "a bigint|k string\n1|1\n2|NA")
	f.expect("u", nil, "error: have no column in common")
	f.write("u/1.csv", "a\n1.5\n")
	f.expect("u/*.csv", nil, "a decimal(18,1)\n1.5")
}

func TestBinaryFormats(t *testing.T) {
	file := func(name string, columns []types.Field, vectors ...*vector.Vector) string {
		var b bytes.Buffer
		w := fault.Must(formats.Create(&format.Spec{Format: name, Columns: columns}, &b))
		fault.Check(w.Write(vector.NewBatch(1, vectors...)))
		fault.Check(w.Close())
		return b.String()
	}
	n, s := types.Field{Name: "n", Type: types.Int}, types.Field{Name: "s", Type: types.String}
	one, x := vector.OfInts(types.Int, 1), vector.OfStrings(types.String, "x")
	for _, name := range []string{"native", "parquet", "orc", "avro"} {
		f := newFixture(t, "1.csv", file(name, []types.Field{n}, one),
			"2", file(name, []types.Field{s, {Name: "n", Type: types.BigInt}}, x, vector.OfInts(types.BigInt, 1<<40)))
		f.expect(".", nil, "n bigint|s string\n1|NULL\n1099511627776|x")
	}
	newFixture(t, "a", file("sequencefile", []types.Field{n, s}, one, x)).expect("a", nil, "_c0 bigint|_c1 string\n1|x")
}

func TestStreams(t *testing.T) {
	f := newFixture(t)
	f.expect("-", nil, "error: standard input is for statements")
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	f.Input = strings.NewReader("a,b\n1,x\n")
	f.expect("-", nil, "a bigint|b string\n1|x")
	f.expect("/dev/stdin", nil, "a bigint|b string\n1|x")
	fault.Check(syscall.Mkfifo(filepath.Join(f.dir, "pipe"), 0o600))
	go f.write("pipe", "n\n2\n")
	f.expect("pipe", nil, "n bigint\n2")
	if left := fault.Must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func BenchmarkSurvey(b *testing.B) {
	text := []byte("id,day,region,product,customer,qty,amount,discount\n")
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "%d,2026-%02d-%02d,North,product-%d,%d,%d,%d.%02d,0.%02d\n", i, 1+i%12, 1+i%28, i*i%4999, i*i%99991, i*i%19, i*i%997, i%100, i%30)
	}
	f := newFixture(b, "a.csv", string(text))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		fault.Must(f.infer("a.csv", nil))
		fault.Check(f.Close())
	}
}
