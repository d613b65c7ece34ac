package text

import (
	"bytes"
	"cmp"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/vector"
)

const byteOrderMark = "\xef\xbb\xbf"

// reader yields the records that start from offset up to limit.
type reader struct {
	in             input
	offset, limit  int64
	framer         framer
	elements       *jsonElements // in place of framer
	header, footer int
	keySeparator   []byte // of KeyValueTextInputFormat, or nil
	decoder        *serde.Decoder
	inferredReading

	started       bool
	taken         int // the part of the window that the decoder has
	records, keys []vector.Span
	rest          int // where the part that frame did not finish starts
}

func newReader(spec *format.Spec, scan format.Scan, in input, offset, limit int64) *reader {
	p := serde.Properties(spec.Properties)
	r := &reader{in: in, offset: offset, limit: limit, framer: framerOf(spec), inferredReading: inferredReadingOf(p)}
	r.header, r.footer = headerAndFooter(spec)
	if isJSONArray(spec) {
		r.elements = new(jsonElements)
	}
	if p["skep.input.format"] == "keyvalue" {
		r.keySeparator = []byte(keySeparatorOf(p))
	}
	r.decoder = serde.NewDecoder(spec, scan, &r.in)
	return r
}

func headerAndFooter(spec *format.Spec) (header, footer int) {
	if isJSONArray(spec) {
		return 0, 0
	}
	p := serde.Properties(spec.Properties)
	return p.Count("skip.header.line.count", 0), p.Count("skip.footer.line.count", 0)
}

func keySeparatorOf(p serde.Properties) string {
	return cmp.Or(p["mapreduce.input.keyvaluelinerecordreader.key.value.separator"], p["key.value.separator.in.input.line"], "\t")[:1]
}

func (r *reader) Next() (*vector.Batch, error) { return serde.NextBatch(r.decoder, r.advance) }

// start moves to the split's first record.
func (r *reader) start() {
	in := &r.in
	r.started = true
	_, quoted := r.framer.(quotedLines)
	if r.header > 0 || quoted || r.keySeparator != nil || r.offset < alignment {
		if in.fill(alignment); bytes.HasPrefix(in.data, []byte(byteOrderMark)) {
			in.discard(len(byteOrderMark))
		}
		for i := 0; i < r.header && (len(in.data) > 0 || !in.final); i++ {
			end, next := r.firstRecord()
			r.decoder.CheckHeader(in.padded(), vector.NewSpan(0, end))
			in.discard(next)
		}
	}
	if r.keySeparator != nil {
		end, _ := r.firstRecord()
		key, value := r.cutKey(vector.NewSpan(0, end))
		r.decoder.ConsiderKeys(in.data, key, value)
	}
	if r.offset > in.base {
		r.framer.align(in, r.offset, r.limit)
	}
}

// firstRecord frames the record at the start of the window.
func (r *reader) firstRecord() (end, next int) {
	for {
		if end, next = r.framer.frame(r.in.data, 0, r.in.final); next != unfinished {
			return end, next
		}
		r.needMore()
	}
}

// needMore extends a window that ends within a record.
func (r *reader) needMore() {
	if r.in.final {
		r.in.fail(0, serde.ErrOpenQuote)
	}
	r.in.fill(r.limit)
}

// advance gives the decoder the next records, and reports whether there may be any.
func (r *reader) advance() bool {
	if r.offset >= r.limit {
		return false
	}
	if !r.started {
		r.start()
	}
	in := &r.in
	if r.checksUTF8 {
		in.requireUTF8(r.taken)
	}
	in.discard(r.taken)
	r.taken = 0
	if in.base >= r.limit {
		return false
	}
	if len(in.data) < alignment/2 {
		in.fill(r.limit)
	}
	for {
		limit := len(in.before(r.limit))
		if _, custom := r.framer.(delimited); !custom && r.keySeparator == nil && len(in.data) > 0 {
			if r.taken = r.decoder.SetLines(in.padded(), len(in.data), limit, r.footer); r.taken > 0 {
				return true
			}
		}
		if r.takeRecords(limit) {
			return true
		}
		if in.final {
			return false
		}
		in.fill(r.limit)
	}
}

// frame returns the whole records in the window.
func (r *reader) frame() []vector.Span {
	in := &r.in
	r.records = r.records[:0]
	for r.rest = 0; r.rest < len(in.data) || r.elements != nil; {
		var end, next int
		if r.elements != nil {
			r.rest, end = r.elements.frame(in, r.rest)
			next = end
		} else {
			end, next = r.framer.frame(in.data, r.rest, in.final)
		}
		if next == unfinished {
			break
		}
		if end-r.rest > serde.MaxRecord {
			in.fail(r.rest, serde.ErrTooLong)
		}
		r.records, r.rest = append(r.records, vector.NewSpan(r.rest, end-r.rest)), next
	}
	return r.records
}

// takeRecords is the general path. It holds back as many records as the footer has, and reports whether it moved on.
func (r *reader) takeRecords(limit int) bool {
	records := r.frame()
	if r.in.final && r.rest < limit {
		r.in.fail(r.rest, serde.ErrOpenQuote)
	}
	n := r.beforeFooter(records)
	for n > 0 && records[n-1].Start() >= limit {
		n--
	}
	if r.taken = r.rest; n < len(records) {
		r.taken = records[n].Start()
	}
	records = records[:n]
	if q, ok := r.framer.(quotedLines); ok && n > 0 && r.in.stream == nil && r.limit < r.in.file.Size {
		if last := records[n-1]; r.in.Offset(last.End()) >= r.limit && q.mayMislead(r.in.data[last.Start():last.End()]) {
			r.in.fail(last.Start(), errLooksLikeRecords)
		}
	}
	if r.keySeparator != nil {
		r.keys = vector.Resize(r.keys, n)
		for i, record := range records {
			r.keys[i], records[i] = r.cutKey(record)
		}
	}
	if r.taken > 0 {
		r.decoder.SetRecords(r.in.padded(), records, r.keys)
	}
	return r.taken > 0
}

func (r *reader) cutKey(record vector.Span) (key, value vector.Span) {
	before, after, _ := bytes.Cut(r.in.data[record.Start():record.End()], r.keySeparator)
	return vector.NewSpan(record.Start(), len(before)), vector.NewSpan(record.End()-len(after), len(after))
}

func (r *reader) Close() error {
	r.in.release()
	r.decoder.Close()
	return nil
}
