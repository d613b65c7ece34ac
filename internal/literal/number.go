package literal

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unsafe"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
)

// Trim removes spaces and control characters from both ends, as Java's String.trim does.
func Trim(s []byte) []byte {
	for len(s) > 0 && s[0] <= ' ' {
		s = s[1:]
	}
	for len(s) > 0 && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// isWord reports whether s is the word, in any case.
func isWord(s []byte, word string) bool {
	return len(s) == len(word) && bytes.EqualFold(s, []byte(word))
}

func isAnyWord(s []byte, words ...string) bool {
	for _, word := range words {
		if isWord(s, word) {
			return true
		}
	}
	return false
}

// ParseBoolean reads true or false, in any case.
func ParseBoolean(s []byte) (value, ok bool) {
	value = isWord(s, "true")
	return value, value || isWord(s, "false")
}

// IsTruthy is CAST(s AS BOOLEAN): all text is true but for the few words that mean false.
func IsTruthy(s []byte) bool { return !isAnyWord(s, "", "0", "no", "off", "false") }

// ParseInt reads a BIGINT as Hive does: a fraction is dropped, and there is no padding or exponent.
func ParseInt(s []byte) (int64, bool) {
	in := scanner{s}
	negative := in.sign()
	if in.done() {
		return 0, false
	}
	var x uint64
	for i, c := range in.rest {
		if c == '.' {
			if in.rest = in.rest[i+1:]; len(in.digits()) == 0 && i == 0 || !in.done() {
				return 0, false
			}
			break
		}
		if c-'0' > 9 || x > math.MaxInt64/10 {
			return 0, false
		}
		x = 10*x + uint64(c-'0')
	}
	if negative {
		return -int64(x), x <= 1<<63
	}
	return int64(x), x < 1<<63
}

// ParseDecimal reads a DECIMAL(precision, scale), which may be padded. Extra decimal places round.
func ParseDecimal(s []byte, precision, scale int) (int128.Int, bool) {
	x, outcome := decimal.Parse(Trim(s), scale)
	return x, outcome <= decimal.Rounded && decimal.Fits(x, precision)
}

// ParseDouble reads what Java's Double.parseDouble does.
func ParseDouble(s []byte) (float64, bool) { return parseFloating(s, 64) }

// ParseFloat is ParseDouble for a FLOAT.
func ParseFloat(s []byte) (float64, bool) { return parseFloating(s, 32) }

func parseFloating(s []byte, bitSize int) (float64, bool) {
	s = Trim(s)
	in := scanner{s}
	negative := in.sign()
	switch {
	case string(in.rest) == "NaN":
		return math.NaN(), true
	case string(in.rest) == "Infinity" && negative:
		return math.Inf(-1), true
	case string(in.rest) == "Infinity":
		return math.Inf(1), true
	case in.done() || in.rest[0]-'0' > 9 && in.rest[0] != '.' || bytes.IndexByte(s, '_') >= 0:
		return 0, false
	}
	if suffix := s[len(s)-1] | 0x20; suffix == 'd' || suffix == 'f' {
		s = s[:len(s)-1]
	}
	f, err := strconv.ParseFloat(unsafe.String(&s[0], len(s)), bitSize)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}
