package native

import (
	"slices"

	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// mostEntries keeps codes within two bytes, and dictionaryBytes bounds a writer's memory.
	mostEntries     = 1 << 16
	dictionaryBytes = 4 << 20
	// A page drawn evenly from mostEntries values repeats one row in 16. A first page with under
	// half as many repeats is from more values than will fit, unless it is too short to tell.
	rowsPerRepeat = 32
	shortPage     = 256
	// payingUses is how often its entries must have been used for a full dictionary to get a successor.
	payingUses = 4
)

// dictionary numbers the strings of a column for as long as that pays. Pages refer to it while it
// grows, so it is stored when it is full or the file ends.
type dictionary struct {
	writer    *writer
	abandoned bool

	table *hashtable.Strings
	id    int     // in the file
	keys  []int64 // the order key of each entry that stored pages may use
	rows  int     // in those pages
	shown vector.Vector
}

// encode sets codes to the entries for v's rows, or reports that v is better stored as it is.
func (d *dictionary) encode(v *vector.Vector, codes []int32, summary *summary) bool {
	if d.abandoned || countNulls(v) == v.Len() {
		return false
	}
	v = d.withoutNulls(v)
	if d.table == nil {
		if d.abandoned = !d.start(v, codes); d.abandoned {
			return false
		}
	} else if d.table.Intern(v, codes); overflows(d.table) {
		d.abandoned = d.rows < payingUses*len(d.keys)
		d.store()
		return d.encode(v, codes, summary)
	}
	entries := d.table.Values()
	summary.addStrings(entries, len(d.keys))
	for i := len(d.keys); i < entries.Len(); i++ {
		d.keys = append(d.keys, orderKey(entries, i))
	}
	d.rows += v.Len()
	return true
}

// withoutNulls shows each NULL as some other row, so that NULL needs no entry.
func (d *dictionary) withoutNulls(v *vector.Vector) *vector.Vector {
	if v.Nulls() == nil {
		return v
	}
	d.shown.Reset(v.Type, v.Len())
	copy(d.shown.Ints(), v.Ints())
	coverNulls(d.shown.Ints(), v.Nulls())
	d.shown.Borrow(v.Bytes())
	if entries := v.Dictionary(); entries != nil {
		d.shown.Encode(entries)
	}
	return &d.shown
}

func overflows(table *hashtable.Strings) bool {
	return table.Len() > mostEntries || len(table.Values().Bytes()) > dictionaryBytes
}

// start sorts the first page's values, so that files with the same few values get equal dictionaries.
func (d *dictionary) start(v *vector.Vector, codes []int32) bool {
	found := hashtable.NewStrings(v.Type)
	found.Intern(v, codes)
	if n := v.Len(); overflows(found) || n > shortPage && n-found.Len() < n/rowsPerRepeat {
		return false
	}
	values := found.Values()
	order := vector.Sequence(nil, 0, values.Len())
	slices.SortFunc(order, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
	var sorted vector.Vector
	vector.Take(&sorted, values, order)
	d.table, d.id = hashtable.NewStrings(v.Type), d.writer.reserveDictionary()
	d.table.Intern(&sorted, order)
	d.table.Intern(values, order)
	vector.Gather(codes, order, codes)
	return true
}

// store writes the entries in use, if any, and forgets them.
func (d *dictionary) store() {
	if d.table == nil {
		return
	}
	var entries vector.Vector
	entries.Slice(d.table.Values(), 0, len(d.keys))
	plain := encoder{dictionary: &dictionary{abandoned: true}}
	d.writer.storeDictionary(d.id, plain.append(appendNumbers(nil, entries.Len()), &entries, nil))
	d.table, d.keys, d.rows = nil, d.keys[:0], 0
}

func (e *encoder) storeDictionaries() {
	if e.dictionary != nil {
		e.dictionary.store()
	}
	for _, part := range e.parts {
		part.storeDictionaries()
	}
}
