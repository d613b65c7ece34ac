package text

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
)

// firstTail is enough to hold the last two records of most files.
const firstTail = 4 << 10

// Settled returns where the records end that no bytes appended to the file can change: its size, or the start
// of an unterminated last record. from is 0, or such a place in an earlier state of the file.
// canGrow is false if appended bytes could not be read on their own.
func Settled(spec *format.Spec, file format.File, from int64) (end int64, canGrow bool, err error) {
	end = file.Size
	err = fault.Catch(func() {
		_, footer := headerAndFooter(spec)
		if canGrow = footer == 0 && Format.Splittable(spec, file.Path); !canGrow {
			return
		}
		for tail, found := int64(firstTail), false; !found; tail *= 8 {
			offset := max(from, file.Size-tail)
			end, found = settledAfter(spec, file, offset)
			found = found || offset == from
		}
	})
	return end, canGrow, err
}

// settledAfter is Settled, if it finds a record that starts at or after offset.
func settledAfter(spec *format.Spec, file format.File, offset int64) (end int64, found bool) {
	r := newReader(spec, format.Scan{}, input{file: file}, offset, file.Size)
	defer r.Close()
	r.start()
	in := &r.in
	if in.base >= file.Size {
		return file.Size, false
	}
	for {
		// The data is never taken to be final, since a last CR may be half of a CRLF.
		if _, next := r.framer.frame(in.data, 0, false); next != unfinished {
			in.discard(next)
		} else if in.final {
			return in.base, true
		} else {
			in.fill(file.Size)
		}
	}
}
