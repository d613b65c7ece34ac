package infer

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

type lastRow struct {
	offset int64
	row    row // nil unless it starts with a word such as Total
}

func (f *fieldSurveyor) noteLastRow(s *source, batch *vector.Batch) {
	last := []int32{int32(batch.Len() - 1)}
	var r row
	for i := range s.fields {
		batch.Load(i, last, &f.cell)
		value := string(f.cell.String(0))
		if value != "" && !isTotalLabel(value) && !slices.ContainsFunc(r, isTotalLabel) {
			r = nil
			break
		}
		r = append(r, value)
	}
	batch.Load(len(s.fields), last, &f.cell)
	f.lastRows[s] = lastRow{f.cell.Ints()[0], r}
}

func isTotalLabel(value string) bool {
	if remark := strings.IndexAny(value, ":(0123456789"); remark >= 0 {
		value = value[:remark] // as in Total (12 items), or Total 2026
	}
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "gesamtergebnis", "totaal", "totale", "total général":
		return true
	}
	return false
}

// refuseTotals stops at a last row that would double every sum.
func refuseTotals(s *source, last lastRow) {
	if slices.ContainsFunc(last.row, func(value string) bool { return classOf(value) == number }) && !s.labelsTotals {
		fault.Raisef("%s: %q may be a row of totals, not of data; add OPTIONS ('footer'='1') to leave it out, or ('footer'='0') to keep it",
			s.locate(last.offset), strings.Join(last.row, s.delimiter))
	}
}

// noteTotal finds the first row that starts with a word such as Total.
func (f *fieldSurveyor) noteTotal(o *observer, labels *vector.Vector) {
	for o.row = 0; f.total == nil && o.row < labels.Len(); o.row++ {
		if label := labels.String(o.row); len(label) >= len("sum") && !labels.IsNull(o.row) {
			// Three letters rule out most values, at no cost.
			switch string([]byte{label[0] | 0x20, label[1] | 0x20, label[2] | 0x20}) {
			case "tot", "sub", "sum", "gra", "ges":
				if isTotalLabel(string(label)) {
					f.total = o.witness(label)
				}
			}
		}
	}
}

// noticeTotal tells of totals that are not in the last row, and so may well be data.
func (in *inference) noticeTotal(w *witness) {
	if w != nil && in.options["footer"] != "0" {
		in.Noticef("%s: the row %q is read as data; if it adds up other rows, leave it out with WHERE or the option 'footer'", in.placeOf(w), w.value)
	}
}
