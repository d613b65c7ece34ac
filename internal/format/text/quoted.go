package text

import (
	"bytes"
	"errors"

	"github.com/skepdb/skep/internal/format/serde"
)

const (
	// firstLookBack is enough to find a split's first record in most files that have quotes.
	firstLookBack = 20 << 10
	// proofSize is how many bytes of lines with the table's columns are taken to be records,
	// and not the contents of one quoted field. A reader that finds otherwise fails.
	proofSize = 1 << 20
)

var errLooksLikeRecords = errors.New("a quoted field holds over 1 MiB of lines that look like the table's own, " +
	"so the file cannot be read in parallel; set the table property 'skep.splittable'='false'")

// quotedLines are lines, but for line breaks within quotes.
type quotedLines struct {
	serde.Quoting
	columns int
}

func (q quotedLines) frame(data []byte, start int, final bool) (end, next int) {
	if end, next = (lines{}).frame(data, start, final); bytes.IndexByte(data[start:end], q.Quote) < 0 {
		return end, next
	}
	return q.frameFrom(data, start, false, final)
}

func (q quotedLines) frameFrom(data []byte, start int, inQuotes, final bool) (end, next int) {
	for end = q.FieldEnd(data, start, inQuotes); end >= 0; end = q.FieldEnd(data, end+1, false) {
		if end == len(data) || data[end] != q.Separator {
			return endLine(data, end, final)
		}
	}
	return 0, unfinished
}

// align looks back for a place that is certain to start a record, and reads on from there.
func (q quotedLines) align(in *input, offset, limit int64) {
	first := in.base
	for back := int64(firstLookBack); ; back *= 8 {
		// findRecord looks no further back than the input is.
		if in.seek(first); offset-back <= first || q.findRecord(in, offset-back, offset) {
			break
		}
	}
	for in.base < offset && (len(in.data) > 0 || !in.final) {
		if _, next := q.frame(in.data, 0, in.final); next != unfinished {
			in.discard(next)
		} else if in.final || in.end() > limit {
			in.seek(in.file.Size) // the record's owner reads it, or reports it
		} else {
			in.fill(offset)
		}
	}
}

// findRecord tries to move the input to a record that starts between from and offset. A line there starts
// either within quotes or outside them. It follows both readings until they agree on a record's end.
func (q quotedLines) findRecord(in *input, from, offset int64) bool {
	lines{}.align(in, from, offset)
	if in.base >= offset {
		return false
	}
	start := in.base
	if open, credible := q.followOpenQuote(in, offset); open {
		in.seek(start)
		return !credible
	}
	in.seek(start)
	for in.end() < offset && !in.final && len(in.data) < serde.MaxRecord {
		in.fill(offset)
	}
	data := in.before(offset)
	_, inside := q.frameFrom(data, 0, true, false)
	for outside := 0; inside != unfinished && outside != unfinished; {
		switch {
		case inside == outside:
			in.discard(inside)
			return true
		case inside < outside:
			_, inside = q.frame(data, inside, false)
		default:
			_, outside = q.frame(data, outside, false)
		}
	}
	return false
}

// followOpenQuote supposes that the input is within quotes. It reports whether they would still be
// open at offset, and if so whether a quoted field like that is to be expected.
func (q quotedLines) followOpenQuote(in *input, offset int64) (open, credible bool) {
	for start, run := in.base, q.newRun(); ; in.fill(offset) {
		data := in.before(offset)
		whole, last := bytes.LastIndexAny(data, "\n\r")+1, in.end() >= offset || in.final
		if !last {
			data = data[:whole]
		}
		if bytes.IndexByte(data, q.Quote) >= 0 && q.FieldEnd(data, 0, true) >= 0 {
			return false, false
		}
		if run.add(data[:whole]); last {
			return true, run.longest <= proofSize && offset-start <= serde.MaxRecord
		}
		in.discard(whole)
	}
}

// run measures the longest stretch of lines that have separators enough for the table's columns.
type run struct {
	separator       []byte
	separators      int
	length, longest int
}

func (q quotedLines) newRun() run {
	return run{separator: []byte{q.Separator}, separators: q.columns - 1}
}

func (r *run) add(text []byte) {
	for start := 0; start < len(text) && r.separators > 0; {
		end, next := lines{}.frame(text, start, true)
		if r.length += next - start; end > start && bytes.Count(text[start:end], r.separator) < r.separators {
			r.length = 0
		}
		r.longest, start = max(r.longest, r.length), next
	}
}

// mayMislead reports whether a later split could take a part of this record for records.
func (q quotedLines) mayMislead(record []byte) bool {
	if len(record) < proofSize {
		return false
	}
	// That split starts from a line within the record, and sees only whole lines.
	_, second := lines{}.frame(record, 0, true)
	run := q.newRun()
	run.add(record[second:max(second, bytes.LastIndexAny(record, "\n\r")+1)])
	return run.longest > proofSize
}
