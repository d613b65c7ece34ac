package serde

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/vector"
)

func skipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
		i++
	}
	return i
}

// stringEnd returns the position after the string that opens at i, or -1.
func stringEnd(data []byte, i int) int {
	const ones = 0x0101010101010101
	for i++; i < len(data); i++ {
		for i+8 <= len(data) {
			word := binary.LittleEndian.Uint64(data[i:])
			quotes, escapes := word^('"'*ones), word^('\\'*ones)
			found := ((quotes-ones)&^quotes | (escapes-ones)&^escapes) & (0x80 * ones)
			if i += bits.TrailingZeros64(found) / 8; found != 0 {
				break
			}
		}
		switch {
		case i == len(data):
		case data[i] == '"':
			return i + 1
		case data[i] == '\\':
			i++
		}
	}
	return -1
}

var endsScalar = [256]bool{',': true, ':': true, '"': true, '{': true, '}': true, '[': true, ']': true, ' ': true, '\t': true, '\r': true, '\n': true}

// JSONValueEnd returns the position after the value that starts at i, or -1 if there is none.
// Within an object or array it only pairs brackets: the rest is checked when the value is read.
func JSONValueEnd(data []byte, i int) int {
	switch {
	case i >= len(data):
		return -1
	case data[i] == '"':
		return stringEnd(data, i)
	case data[i] != '{' && data[i] != '[':
		start := i
		for i < len(data) && !endsScalar[data[i]] {
			i++
		}
		if !isScalar(data[start:i]) {
			return -1
		}
		return i
	}
	for depth := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			if i = stringEnd(data, i) - 1; i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func isScalar(text []byte) bool {
	if len(text) > 0 && (text[0]-'0' <= 9 || text[0] == '-') {
		return true
	}
	switch string(text) {
	case "true", "false", "null", "NaN", "Infinity":
		return true
	}
	return false
}

// members walks through an object or an array.
type members struct {
	data       []byte // up to its end
	at         int
	closer     byte
	started    bool
	ok         bool        // whether the walk reached a proper end
	key, value vector.Span // with their quotes
}

func membersOf(data []byte, cell vector.Span, opener, closer byte) members {
	m := members{data: data[:cell.End()], closer: closer}
	if m.at = skipSpace(m.data, cell.Start()); !m.take(opener) {
		m.at = len(m.data)
	}
	return m
}

func (m *members) take(b byte) bool {
	if m.at >= len(m.data) || m.data[m.at] != b {
		return false
	}
	m.at = skipSpace(m.data, m.at+1)
	return true
}

func (m *members) takeValue(into *vector.Span) bool {
	end := JSONValueEnd(m.data, m.at)
	if end < 0 {
		return false
	}
	*into, m.at = between(m.at, end), skipSpace(m.data, end)
	return true
}

func (m *members) next() bool { return m.nextKey() && m.takeValue(&m.value) }

// nextKey stops before the member's value.
func (m *members) nextKey() bool {
	if m.take(m.closer) {
		m.ok = m.at == len(m.data)
		return false
	}
	if m.started && !m.take(',') {
		return false
	}
	m.started = true
	return m.closer == ']' || m.takeValue(&m.key) && m.take(':')
}

// appendUnquoted appends the text of a JSON string, or any other value as it is.
func appendUnquoted(dst, raw []byte) []byte {
	if raw[0] != '"' {
		return append(dst, raw...)
	}
	for raw = raw[1 : len(raw)-1]; ; {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return append(dst, raw...)
		}
		dst, raw = append(dst, raw[:i]...), raw[i:]
		if r, ok := codeUnit(raw); ok {
			raw = raw[len(`\u0000`):]
			if low, _ := codeUnit(raw); utf16.DecodeRune(r, low) != utf8.RuneError {
				r, raw = utf16.DecodeRune(r, low), raw[len(`\u0000`):]
			}
			dst = utf8.AppendRune(dst, r)
		} else if known := bytes.IndexByte([]byte(`"\/bfnrt`), raw[1]); known >= 0 {
			dst, raw = append(dst, "\"\\/\b\f\n\r\t"[known]), raw[2:]
		} else {
			dst, raw = append(dst, raw[:2]...), raw[2:]
		}
	}
}

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < len(`\u0000`) || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(asString(raw[2:6]), 16, 16)
	return rune(unit), err == nil
}
