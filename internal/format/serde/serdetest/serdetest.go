// Package serdetest holds what the tests of the text, sequence and RC formats share.
package serdetest

import (
	"bytes"
	_ "embed"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// SampleText is a table of every type as Hive 2.3.9 stored it, and SampleRows is what Hive printed for it.
var (
	//go:embed testdata/hive_text.txt
	SampleText []byte
	//go:embed testdata/hive_text.tsv
	SampleRows string
)

// Columns pairs names, which spaces separate, with types.
func Columns(names string, of ...*types.Type) (columns []types.Field) {
	for i, name := range strings.Fields(names) {
		columns = append(columns, types.Field{Name: name, Type: of[i]})
	}
	return columns
}

// SampleColumns returns the columns of the sample table.
func SampleColumns() []types.Field {
	return Columns("id i8 i16 i64 f d d12 d30 ok name vc ch dt ts bin tags attrs pt deep",
		types.Int, types.TinyInt, types.SmallInt, types.BigInt, types.Float, types.Double, types.Decimal(12, 3),
		types.Decimal(30, 10), types.Boolean, types.String, types.Varchar(5), types.Char(4), types.Date, types.Timestamp,
		types.Binary, types.Array(types.String), types.Map(types.String, types.Int),
		types.Struct(Columns("x y", types.Int, types.String)...),
		types.Array(types.Struct(Columns("k v", types.String, types.Array(types.Int))...)))
}

// Table is a file's format and spec.
type Table struct {
	Format  format.Format
	Spec    format.Spec
	Lenient bool
	Path    string // "data" if empty
}

// File returns data as the table's file.
func (t *Table) File(data []byte) format.File {
	path := t.Path
	if path == "" {
		path = "data" + t.Format.Extension(&t.Spec)
	}
	return format.File{ReaderAt: bytes.NewReader(data), Path: path, Size: int64(len(data))}
}

// Scan visits the batches of every split of the given size. 0 means one split.
func (t *Table) Scan(data []byte, split int, visit func(*vector.Batch)) error {
	scan := format.Scan{Length: int64(split), Lenient: t.Lenient}
	if split == 0 {
		scan.Length = int64(len(data))
	}
	for i := range t.Spec.Columns {
		scan.Columns = append(scan.Columns, i)
	}
	return fault.Catch(func() {
		for ; scan.Offset < int64(len(data)); scan.Offset += scan.Length {
			Drain(fault.Must(t.Format.Open(&t.Spec, t.File(data), scan)), visit)
		}
	})
}

// Drain visits a reader's batches and closes it. It raises its errors.
func Drain(r format.Reader, visit func(*vector.Batch)) {
	defer r.Close()
	for {
		b, err := r.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		visit(fault.Must(b, err))
	}
}

// Read returns the rows as Hive prints them.
func (t *Table) Read(data []byte, split int) (string, error) {
	var rows []byte
	err := t.Scan(data, split, func(b *vector.Batch) { rows = Append(rows, b) })
	return string(rows), err
}

// Append prints a batch as Hive does.
func Append(dst []byte, b *vector.Batch) []byte {
	for row := range b.Len() {
		for i := range b.Width() {
			dst = append(literal.Append(dst, b.Column(i), row), '\t')
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

// Expect checks the rows of a file, read whole and in splits of each given size.
func (t *Table) Expect(tb testing.TB, data []byte, want string, splits ...int) {
	tb.Helper()
	for _, split := range append(splits, 0) {
		if got, err := t.Read(data, split); err != nil || got != want {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			same = strings.LastIndexByte(got[:same], '\n') + 1
			tb.Fatalf("%.300q in splits of %d: error %v; from byte %d\n got %.300q\nwant %.300q", data, split, err, same, got[same:], want[same:])
		}
	}
}

// ExpectError checks that err has each of the given texts.
func ExpectError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// Convert writes the rows of a file of another table as a file of t.
func (t *Table) Convert(from *Table, data []byte) ([]byte, error) {
	var out bytes.Buffer
	err := fault.Catch(func() {
		w := fault.Must(t.Format.Create(&t.Spec, &out))
		fault.Check(from.Scan(data, 0, func(b *vector.Batch) { fault.Check(w.Write(b)) }))
		fault.Check(w.Close())
	})
	return out.Bytes(), err
}
