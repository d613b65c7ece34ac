package text

import (
	"bytes"
	"errors"
	"strings"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde"
)

// framer knows where records end.
type framer interface {
	// frame returns the end of the record at start, and the start of the next. next is
	// negative if the record is not known to end within data, which may or may not be final.
	frame(data []byte, start int, final bool) (end, next int)
	// align moves the input, which is at the start of a record, to the first that starts at or after
	// offset. It may give up anywhere from limit on.
	align(in *input, offset, limit int64)
}

const unfinished = -1

func framerOf(spec *format.Spec) framer {
	p := serde.Properties(spec.Properties)
	switch terminator := terminatorOf(p); {
	case terminator != "\n":
		return delimited(terminator)
	case spec.SerDe == serde.CSV:
		return quotedLines{serde.QuotingOf(p), serde.Width(spec)}
	}
	return lines{}
}

func terminatorOf(p serde.Properties) string {
	if p[serde.RecordDelimiter] != "" {
		return p[serde.RecordDelimiter]
	}
	return "\n"
}

// overlapsItself reports whether one occurrence of a terminator can start within another, as with "||".
// Where its records start can then be told only from the start of the file.
func overlapsItself(terminator string) bool {
	for i := 1; i < len(terminator); i++ {
		if strings.HasPrefix(terminator, terminator[i:]) {
			return true
		}
	}
	return false
}

// lines end with LF, CRLF or CR.
type lines struct{}

// searchSpan bounds the search for LF, which a file with CR line ends would make again for each line.
const searchSpan = 512

func (lines) frame(data []byte, start int, final bool) (end, next int) {
	for end = start; end < len(data); end += searchSpan {
		span := data[end:min(end+searchSpan, len(data))]
		i := bytes.IndexByte(span, '\n')
		if i >= 0 {
			span = span[:i]
		}
		if r := bytes.IndexByte(span, '\r'); r >= 0 {
			i = r
		}
		if i >= 0 {
			return endLine(data, end+i, final)
		}
	}
	return endLine(data, len(data), final)
}

// endLine finishes frame for a line that ends at a line break, or where data does.
func endLine(data []byte, end int, final bool) (_, next int) {
	switch {
	case end < len(data) && data[end] == '\n':
		return end, end + 1
	case end+1 < len(data) && data[end+1] == '\n':
		return end, end + 2
	case end+1 < len(data) || final:
		return end, min(end+1, len(data))
	}
	return end, unfinished
}

func (l lines) align(in *input, offset, limit int64) { skipPast(l, in, offset, 1, limit) }

// skipPast moves the input past the first terminator, of the given length, that ends at or after offset.
func skipPast(f framer, in *input, offset int64, length int, limit int64) {
	in.seek(max(in.base, offset-int64(length)))
	for in.base < limit {
		if _, next := f.frame(in.data, 0, in.final); next != unfinished {
			in.discard(next)
			return
		}
		in.discard(max(0, len(in.data)-length))
		in.fill(limit)
	}
}

// delimited records end with a text of the table's choice.
type delimited string

func (d delimited) frame(data []byte, start int, final bool) (end, next int) {
	if i := bytes.Index(data[start:], []byte(d)); i >= 0 {
		return start + i, start + i + len(d)
	}
	if final {
		return len(data), len(data)
	}
	return 0, unfinished
}

func (d delimited) align(in *input, offset, limit int64) { skipPast(d, in, offset, len(d), limit) }

func isJSONArray(spec *format.Spec) bool {
	return spec.SerDe == serde.JSON && serde.Properties(spec.Properties).Flag("skep.json.array")
}

var errJSONEnd = errors.New("the JSON is cut short, or is not an array of objects")

// jsonElements finds the objects in arrays, and those that simply follow one another.
type jsonElements struct{ inArray bool }

// frame is like a framer's, but first skips the punctuation before the object. Each is framed once only.
func (j *jsonElements) frame(in *input, start int) (begin, end int) {
	for ; start < len(in.data); start++ {
		switch b := in.data[start]; {
		case b == '{':
			if end = serde.JSONValueEnd(in.data, start); end < 0 && in.final {
				in.fail(start, errJSONEnd)
			}
			return start, end
		case b == '[' && !j.inArray, b == ']' && j.inArray:
			j.inArray = !j.inArray
		case strings.IndexByte(", \t\r\n", b) < 0:
			in.fail(start, errJSONEnd)
		}
	}
	if in.final && j.inArray {
		in.fail(start, errJSONEnd)
	}
	return start, unfinished
}
