package evolvetest

import (
	"bytes"
	"errors"
	"io"
	"math/rand"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Path is the path of every File.
const Path = "/warehouse/t/000000_0"

// File returns a file of the given contents.
func File(data []byte) format.File {
	return format.File{ReaderAt: bytes.NewReader(data), Path: Path, Size: int64(len(data))}
}

// Write returns a file of the table's rows.
func Write(t testing.TB, f format.Format, spec *format.Spec, table *vector.Table) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := fault.Catch(func() {
		w := fault.Must(f.Create(spec, &out))
		var cursor vector.Cursor
		const oddRows = 1777 // so that batches straddle every boundary
		for start := 0; start < table.Rows; start += oddRows {
			fault.Check(w.Write(cursor.At(table, start, min(start+oddRows, table.Rows))))
		}
		fault.Check(w.Close())
	}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// Whole returns the scan of all of a file.
func Whole(spec *format.Spec, file format.File) format.Scan {
	scan := format.Scan{Length: file.Size}
	for i := range spec.Columns {
		scan.Columns = append(scan.Columns, i)
	}
	return scan
}

// Scan calls use with each batch, and returns any error, even one that use raises.
func Scan(f format.Format, spec *format.Spec, file format.File, scan format.Scan, use func(*vector.Batch)) error {
	return fault.Catch(func() {
		r := fault.Must(f.Open(spec, file, scan))
		defer r.Close()
		for {
			b, err := r.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			use(fault.Must(b, err))
		}
	})
}

// Read returns the rows of a scan.
func Read(f format.Format, spec *format.Spec, file format.File, scan format.Scan) (*vector.Table, error) {
	var columns []*types.Type
	for _, c := range scan.Columns {
		columns = append(columns, spec.Columns[c].Type)
	}
	table := vector.NewTable(columns)
	return table, Scan(f, spec, file, scan, func(b *vector.Batch) { table.Append(b, nil) })
}

// Lines prints a table's rows as the shell does.
func Lines(table *vector.Table) []string {
	var lines []string
	for b := range table.Batches {
		for row := range b.Len() {
			fields := make([]string, b.Width())
			for c := range fields {
				fields[c] = string(literal.Append(nil, b.Column(c), row))
			}
			lines = append(lines, strings.Join(fields, "\t"))
		}
	}
	return lines
}

// RequireRows fails unless got holds the given rows of want.
func RequireRows(t testing.TB, got, want *vector.Vector, rows []int32) {
	t.Helper()
	if got.Len() != len(rows) || !got.Type.Equal(want.Type) {
		t.Fatalf("got %d rows of %s, want %d of %s", got.Len(), got.Type, len(rows), want.Type)
	}
	var picked vector.Vector
	vector.Take(&picked, want, rows)
	got, want = got.Flat(new(vector.Vector)), picked.Flat(new(vector.Vector))
	for i, row := range rows {
		if vector.Compare(got, i, want, i) != 0 {
			t.Fatalf("row %d of %s: got %s, want %s", row, want.Type, literal.Append(nil, got, i), literal.Append(nil, want, i))
		}
	}
}

// RoundTrip writes a table and reads it in splits, loading columns whole, in part, twice and not at all.
func RoundTrip(t *testing.T, r *rand.Rand, f format.Format, spec *format.Spec, table *vector.Table) {
	t.Helper()
	file := File(Write(t, f, spec, table))
	scan, done := Whole(spec, file), 0
	var into vector.Vector
	for scan.Offset < file.Size {
		scan.Length = 1 + r.Int63n(file.Size/2)
		if err := Scan(f, spec, file, scan, func(b *vector.Batch) {
			for c, want := range table.Columns {
				for range r.Intn(3) {
					rows, shifted := randomRows(r, b.Len(), done)
					b.Load(c, rows, &into)
					RequireRows(t, &into, want, shifted)
				}
			}
			done += b.Len()
		}); err != nil {
			t.Fatal(err)
		}
		scan.Offset += scan.Length
	}
	if s, err := f.Describe(spec, file); err != nil || s.Rows != int64(table.Rows) || done != table.Rows {
		t.Fatalf("wrote %d rows, read %d, and Describe gives %d, %v", table.Rows, done, s.Rows, err)
	}
}

func randomRows(r *rand.Rand, n, first int) (rows, shifted []int32) {
	if r.Intn(2) == 0 {
		return nil, vector.Sequence(nil, first, first+n)
	}
	for range 1 + r.Intn(n) {
		row := r.Intn(n)
		rows, shifted = append(rows, int32(row)), append(shifted, int32(first+row))
	}
	return rows, shifted
}

// Prunes writes a table, and checks that ranges between its values never lose a row. It returns how many they skipped.
func Prunes(t *testing.T, r *rand.Rand, f format.Format, spec *format.Spec, table *vector.Table) (skipped int) {
	t.Helper()
	file := File(Write(t, f, spec, table))
	for c, field := range spec.Columns {
		v := table.Columns[c].Flat(new(vector.Vector))
		bound := func() *vector.Vector {
			one := vector.New(field.Type, 0)
			if one.AppendRow(v, r.Intn(v.Len())); one.IsNull(0) || r.Intn(4) == 0 {
				return nil
			}
			return one
		}
		for range 3 {
			wanted := format.Range{Column: c, Least: bound(), Greatest: bound()}
			if field.Type.IsNested() || wanted.Least == nil && wanted.Greatest == nil {
				continue
			}
			got, err := Read(f, spec, file, format.Scan{Length: file.Size, Columns: []int{c}, Ranges: []format.Range{wanted}})
			if err != nil {
				t.Fatal(err)
			}
			if found, want := countWithin(got.Columns[0], wanted), countWithin(v, wanted); found != want {
				t.Fatalf("%s: pruning leaves %d of %d rows", field.Type, found, want)
			}
			skipped += table.Rows - got.Rows
		}
	}
	return skipped
}

func countWithin(v *vector.Vector, r format.Range) (n int) {
	v = v.Flat(new(vector.Vector))
	for i := range v.Len() {
		if !v.IsNull(i) && (r.Least == nil || vector.Compare(v, i, r.Least, 0) >= 0) &&
			(r.Greatest == nil || vector.Compare(v, i, r.Greatest, 0) <= 0) {
			n++
		}
	}
	return n
}

// ReadDamaged follows every value of a file under its own schema, and fails if an error does not say where.
func ReadDamaged(t testing.TB, f format.Format, schema func(format.File) ([]types.Field, error), data []byte) error {
	t.Helper()
	file := File(data)
	fields, err := schema(file)
	if err == nil {
		spec := &format.Spec{Columns: fields}
		// A small file can rightly hold very many rows.
		const enoughRows = 100_000
		errEnough, rows := errors.New("enough"), 0
		var key []byte
		err = Scan(f, spec, file, Whole(spec, file), func(b *vector.Batch) {
			for c := range b.Width() {
				for row := range b.Len() {
					key = vector.AppendKey(key[:0], b.Column(c), row)
				}
			}
			if rows += b.Len(); rows > enoughRows {
				fault.Raise(errEnough)
			}
		})
		if errors.Is(err, errEnough) {
			return nil
		}
	}
	if err != nil && !strings.Contains(err.Error(), Path) {
		t.Fatalf("the error does not name the file: %v", err)
	}
	return err
}
