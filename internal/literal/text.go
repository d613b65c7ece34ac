package literal

import (
	"bytes"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/types"
)

// Fit returns the prefix of s that a value of the text type t keeps: no more characters than its length,
// and for a CHAR no trailing spaces. lost reports whether more than spaces were cut.
func Fit(s []byte, t *types.Type) (kept []byte, lost bool) {
	if t.Length > 0 && len(s) > t.Length {
		end := 0
		for n := 0; n < t.Length && end < len(s); n++ {
			_, size := utf8.DecodeRune(s[end:])
			end += size
		}
		s, lost = s[:end], len(bytes.TrimLeft(s[end:], " ")) > 0
	}
	if t.Kind == types.KindChar {
		s = bytes.TrimRight(s, " ")
	}
	return s, lost
}

// AppendChar prints s padded to length characters.
func AppendChar(dst, s []byte, length int) []byte {
	return appendPadding(append(dst, s...), s, length)
}

func appendPadding(dst, s []byte, length int) []byte {
	for n := utf8.RuneCount(s); n < length; n++ {
		dst = append(dst, ' ')
	}
	return dst
}

// appendBinaryField decodes a field that has only Base64's characters, and copies any other. Like Hive's
// decoder, and unlike Go's, it takes either alphabet, spaces, and any length.
func appendBinaryField(dst, field []byte) []byte {
	start, pending, count, ended := len(dst), 0, 0, false
	for _, c := range field {
		var sextet byte
		switch {
		case c-'A' < 26:
			sextet = c - 'A'
		case c-'a' < 26:
			sextet = c - 'a' + 26
		case c-'0' < 10:
			sextet = c - '0' + 52
		case c == '+' || c == '-':
			sextet = 62
		case c == '/' || c == '_':
			sextet = 63
		case c == '=' || c == ' ' || c == '\t' || c == '\n' || c == '\r':
			ended = ended || c == '='
			continue
		default:
			return append(dst[:start], field...)
		}
		if pending, count = pending<<6|int(sextet), count+6; count >= 8 && !ended {
			count -= 8
			dst = append(dst, byte(pending>>count))
		}
	}
	return dst
}
