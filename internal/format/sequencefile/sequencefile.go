// Package sequencefile reads and writes Hadoop's SequenceFile, whose values are records of a text SerDe.
package sequencefile

import (
	"sort"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/vector"
)

// Format is STORED AS SEQUENCEFILE.
var Format format.Format = sequenceFormat{}

type sequenceFormat struct{}

// pieceSize is how much text is gathered for a batch, which stays in the cache.
const pieceSize = 256 << 10

func (sequenceFormat) Splittable(spec *format.Spec, _ string) bool {
	return serde.Properties(spec.Properties).Splittable()
}

func (sequenceFormat) Extension(*format.Spec) string { return "" }

// Describe counts the records at the start of the file, and supposes that the rest is like it.
func (sequenceFormat) Describe(_ *format.Spec, file format.File) (s format.Statistics, err error) {
	if file.Size == 0 {
		return s, nil
	}
	err = fault.Catch(func() {
		r := openRecords(file)
		start := r.Position
		for r.Position-start < pieceSize/4 && r.next() {
			s.Rows, r.left = s.Rows+1+r.left, 0
		}
		s.Rows = int64(float64(s.Rows) * float64(file.Size-start) / float64(max(1, r.Position-start)))
	})
	return s, err
}

type reader struct {
	records    *records // nil for an empty file
	key, value writable // key is nil unless it is a column
	decoder    *serde.Decoder

	text         []byte
	keys, values []vector.Span
	offsets      []int64
}

func (sequenceFormat) Open(spec *format.Spec, file format.File, scan format.Scan) (format.Reader, error) {
	r := new(reader)
	err := fault.Catch(func() {
		if r.decoder = serde.NewDecoder(spec, scan, r); file.Size == 0 {
			return
		}
		r.records = openRecords(file)
		asText := spec.Properties["skep.input.format"] == "astext"
		r.value = r.records.writable(r.records.ValueClass, asText)
		if r.key = writableOf(r.records.KeyClass, false); r.key != nil {
			r.considerKeys()
		}
		r.records.Restrict(scan)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// considerKeys shows the decoder the file's first record, so that every split decides alike.
func (r *reader) considerKeys() {
	start := r.records.Position
	if !r.gather(1) || !r.decoder.ConsiderKeys(r.text, r.keys[0], r.values[0]) {
		r.key = nil
	}
	r.records.Position, r.records.left = start, 0
}

// gather reads up to the given number of records as text, and reports whether there were any.
func (r *reader) gather(most int) bool {
	r.text, r.keys, r.values, r.offsets = r.text[:0], r.keys[:0], r.values[:0], r.offsets[:0]
	add := func(w writable, serialised []byte) vector.Span {
		start := len(r.text)
		if r.text = r.records.appendText(r.text, w, serialised); len(r.text)-start > serde.MaxRecord {
			r.records.Fail(serde.ErrTooLong)
		}
		return vector.NewSpan(start, len(r.text)-start)
	}
	for len(r.values) < most && len(r.text) < pieceSize && r.records.next() {
		if r.key != nil {
			r.keys = append(r.keys, add(r.key, r.records.key))
		}
		r.values, r.offsets = append(r.values, add(r.value, r.records.value)), append(r.offsets, r.records.Record)
		r.text = append(r.text, '\n')
	}
	r.text = vector.Extend(r.text, serde.Slack)
	return len(r.values) > 0
}

func (r *reader) Next() (*vector.Batch, error) {
	return serde.NextBatch(r.decoder, func() bool {
		if r.records == nil || !r.gather(vector.BatchRows) {
			return false
		}
		r.decoder.SetJoinedRecords(r.text, r.values, r.keys)
		return true
	})
}

// Offset implements serde.Origin.
func (r *reader) Offset(position int) int64 {
	return r.offsets[sort.Search(len(r.values), func(i int) bool { return r.values[i].Start() >= position })]
}

// Locate implements serde.Origin.
func (r *reader) Locate(position int) (string, bool) {
	return r.records.Place(r.Offset(position)), false
}

func (r *reader) Close() error {
	r.decoder.Close()
	return nil
}
