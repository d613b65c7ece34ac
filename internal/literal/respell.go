package literal

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Punctuation is what RespellNumber took out of a number.
type Punctuation struct {
	Currency rune // or 0
	// Doubtful marks what codes are written with too: (1), 12-, 555 123 456 and 192.168.100.200.
	Doubtful bool
}

var thousandsSeparators = []string{",", ".", " ", "'", "\u00a0", "\u202f", "’"}

// RespellNumber appends the plain spelling of a number as spreadsheets show it: with the decimal separator
// point, and perhaps thousands separators, a currency sign, and brackets or a late sign for minus.
func RespellNumber(dst, text []byte, point byte) (_ []byte, p Punctuation, ok bool) {
	if len(text) == 0 || !isDigitByte(text[0]) || !isDigitByte(text[len(text)-1]) {
		var negative bool
		if text, negative = p.unwrap(text); negative {
			dst = append(dst, '-')
		}
	}
	start, first := len(dst), leadingDigits(text)
	dst, text = append(dst, text[:first]...), text[first:]
	if separator := thousandsSeparator(text, point); separator != "" {
		// Groups have three digits, or in the Indian style two before the last, so 1.5 is never taken for 15.
		groups, size := 0, 0
		for ; hasPrefix(text, separator) && (groups == 0 || size == 2 || size == 3); groups++ {
			text = text[len(separator):]
			size = leadingDigits(text)
			dst, text = append(dst, text[:size]...), text[size:]
		}
		if first == 0 || first > 3 || dst[start] == '0' || size != 3 {
			return dst, p, false
		}
		p.Doubtful = p.Doubtful || separator == " " || separator == "." && groups > 1
	}
	if len(text) > 0 && text[0] == point {
		n := leadingDigits(text[1:])
		dst, text = append(append(dst, '.'), text[1:1+n]...), text[1+n:]
		first += n
	}
	return append(dst, text...), p, first > 0 && (len(text) == 0 || isExponent(text))
}

// unwrap takes the sign and the currency off both ends.
func (p *Punctuation) unwrap(text []byte) (rest []byte, negative bool) {
	signed := false
	for len(text) > 1 {
		head, headSize := utf8.DecodeRune(text)
		tail, tailSize := utf8.DecodeLastRune(text)
		switch {
		case !signed && (head == '-' || head == '−' || head == '+'):
			text, signed, negative = text[headSize:], true, head != '+'
		case !signed && head == '(' && tail == ')':
			text, signed, negative, p.Doubtful = text[1:len(text)-1], true, true, true
		case !signed && tail == '-':
			text, signed, negative, p.Doubtful = text[:len(text)-1], true, true, true
		case p.Currency == 0 && unicode.Is(unicode.Sc, head):
			text, p.Currency = bytes.TrimSpace(text[headSize:]), head
		case p.Currency == 0 && unicode.Is(unicode.Sc, tail):
			text, p.Currency = bytes.TrimSpace(text[:len(text)-tailSize]), tail
		default:
			return text, negative
		}
	}
	return text, negative
}

func thousandsSeparator(text []byte, point byte) string {
	if len(text) > 0 && text[0] != point {
		for _, separator := range thousandsSeparators {
			if hasPrefix(text, separator) {
				return separator
			}
		}
	}
	return ""
}

func isExponent(text []byte) bool {
	in := scanner{text[1:]}
	in.sign()
	return text[0]|0x20 == 'e' && len(in.rest) > 0 && len(in.rest) <= len("308") && leadingDigits(in.rest) == len(in.rest)
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isDigitByte(b byte) bool { return b-'0' <= 9 }

func leadingDigits(text []byte) (n int) {
	for n < len(text) && isDigitByte(text[n]) {
		n++
	}
	return n
}

// centuryPivot is the first year of two digits that is in the 1900s, as in POSIX.
const centuryPivot = "69"

// RespellDate appends a date such as 31/01/2026, 1.2.2026 or 31-Jan-26 with its year first, and then whatever
// follows it. It returns false for any other text, and does not check that the date exists.
func RespellDate(dst, text []byte, dayFirst bool) (_ []byte, ok bool) {
	n := leadingDigits(text)
	if n == 0 || n > 2 || n == len(text) {
		return dst, false
	}
	day, separator := text[:n], text[n]
	month, rest, _ := bytes.Cut(text[n+1:], text[n:n+1])
	digits, named := leadingDigits(rest), leadingDigits(month) == 0
	// With a short year, 1.2.10 is a version, and 26-01-31 may as well start with its year.
	short := digits == 2 && (named || separator == '/' || separator == '.' && len(day)+len(month) == len("ddmm"))
	if digits != 4 && !short || separator != '/' && separator != '.' && separator != '-' && (separator != ' ' || !named) {
		return dst, false
	}
	if !dayFirst && !named {
		day, month = month, day
	}
	if short && string(rest[:2]) < centuryPivot {
		dst = append(dst, "20"...)
	} else if short {
		dst = append(dst, "19"...)
	}
	dst = append(append(append(dst, rest[:digits]...), '-'), month...)
	return append(append(append(dst, '-'), day...), rest[digits:]...), true
}
