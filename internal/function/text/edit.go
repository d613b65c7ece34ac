package text

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func editFunctions() []function.Function {
	return []function.Function{
		{Name: "upper", Aliases: []string{"ucase"}, Usage: "upper(str)", Help: "Returns str in upper case.",
			Scalar: bindCase('a', cases.Upper)},
		{Name: "lower", Aliases: []string{"lcase"}, Usage: "lower(str)", Help: "Returns str in lower case.",
			Scalar: bindCase('A', cases.Lower)},
		{Name: "initcap", Usage: "initcap(str)", Scalar: bindInitcap,
			Help: "Returns str with the first letter of each word in upper case, and the others in lower case."},
		{Name: "reverse", Usage: "reverse(str)", Scalar: mapping(types.String, types.String, reverse),
			Help: "Returns the characters of str in reverse order."},
		{Name: "replace", Usage: "replace(str, old, new)", Help: "Replaces every occurrence of old in str with new.",
			Scalar: bindReplace},
		{Name: "translate", Usage: "translate(str, from, to)", Scalar: bindTranslate,
			Help: "Replaces each character of str that is in from with the one at the same position in to, or drops it if to is shorter."},
		{Name: "quote", Usage: "quote(str)", Scalar: mapping(types.String, types.String, quote),
			Help: "Returns str in single quotes, with a backslash before each quote inside."},
	}
}

// bindCase binds the function that flips the case of the 26 letters from first, and treats others as newCaser does.
func bindCase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		param := types.String
		if len(c.Args) > 0 && c.Args[0].Type.IsText() {
			param = c.Args[0].Type
		}
		caser := newCaser(language.Und)
		return c.Bind(param, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
			s := args[0].String(row)
			if flipped, ok := appendFlipped(dst, s, first); ok {
				return flipped, true
			}
			kept, _ := literal.Fit(caser.Bytes(s), param)
			return append(dst, kept...), true
		}), 0, param)
	}
}

// appendFlipped works on eight bytes at a time, and fails if any is not ASCII.
func appendFlipped(dst, s []byte, first byte) (flipped []byte, ok bool) {
	const ones = highBits >> 7
	start, n, all := len(dst), len(s), uint64(0)
	dst = vector.Extend(dst, n+8)
	if cap(s) < n+8 {
		s = append(dst[start:start], s...)
	}
	from, to := s[:n+8], dst[start:]
	for i := 0; i < n; i += 8 {
		word := binary.LittleEndian.Uint64(from[i:]) & (math.MaxUint64 >> (8 * max(0, i+8-n)))
		letters := (word + ones*uint64(0x80-first)) &^ (word + ones*uint64(0x80-first-26)) & highBits
		binary.LittleEndian.PutUint64(to[i:], word^letters>>2)
		all |= word
	}
	return dst[:start+n], all&highBits == 0
}

func bindInitcap(c *function.Call) (*function.Scalar, error) {
	ascii := func([]*vector.Vector, int) *byteMap {
		return newByteMap(func(c byte) bool { return isInWord(rune(c)) }, func(dst []byte, c byte, inWord bool) []byte {
			return appendCapitalized(dst, rune(c), inWord)
		})
	}
	return c.Bind(types.String, orByteMap(c, ascii, func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		inWord := false
		for _, c := range string(args[0].String(row)) {
			dst, inWord = appendCapitalized(dst, c, inWord), isInWord(c)
		}
		return dst, true
	}), 0, types.String)
}

func isInWord(c rune) bool { return !unicode.IsSpace(c) || c == '\u00a0' }

func appendCapitalized(dst []byte, c rune, inWord bool) []byte {
	if inWord {
		return utf8.AppendRune(dst, unicode.ToLower(c))
	}
	return utf8.AppendRune(dst, unicode.ToTitle(c))
}

func reverse(dst, s []byte) ([]byte, bool) {
	dst = vector.Extend(dst, len(s))
	for end := len(dst); len(s) > 0; {
		if len(s) >= 8 {
			if word := binary.LittleEndian.Uint64(s); word&highBits == 0 {
				end, s = end-8, s[8:]
				binary.BigEndian.PutUint64(dst[end:], word)
				continue
			}
		}
		_, size := utf8.DecodeRune(s)
		if end -= size; size == 1 {
			dst[end] = s[0]
		} else {
			copy(dst[end:], s[:size])
		}
		s = s[size:]
	}
	return dst, true
}

// denseSpacing is the distance between occurrences of a byte below which mapping every byte beats searching.
const denseSpacing = 32

func bindReplace(c *function.Call) (*function.Scalar, error) {
	return c.Bind(types.String, orByteMap(c, func(args []*vector.Vector, row int) *byteMap {
		old, sample := args[1].String(row), args[0].Bytes()
		if sample = sample[:min(len(sample), maxMapped)]; len(old) != 1 || denseSpacing*bytes.Count(sample, old) < len(sample) {
			return nil
		}
		return replacing(func(c byte) bool { return c == old[0] }, false, args[2].String(row))
	}, replace), 0, types.String, types.String, types.String)
}

// replacing returns the map that replaces each byte that isOld, or with runs each run of them.
func replacing(isOld func(byte) bool, runs bool, replacement []byte) *byteMap {
	return newByteMap(isOld, func(dst []byte, c byte, afterOld bool) []byte {
		switch {
		case !isOld(c):
			return append(dst, c)
		case runs && afterOld:
			return dst
		}
		return append(dst, replacement...)
	})
}

func replace(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
	return appendReplaced(dst, args[0].String(row), args[1].String(row), args[2].String(row)), true
}

func appendReplaced(dst, s, old, replacement []byte) []byte {
	if int64(len(s)+1)*int64(len(replacement)) > vector.MaxLength {
		checkLength("replace", int64(len(s)+bytes.Count(s, old)*(len(replacement)-len(old))))
	}
	if len(old) == 0 {
		return append(dst, bytes.ReplaceAll(s, old, replacement)...)
	}
	for i := simd.Find(s, old); i >= 0; i = simd.Find(s, old) {
		dst, s = append(append(dst, s[:i]...), replacement...), s[i+len(old):]
	}
	return append(dst, s...)
}

func quote(dst, s []byte) ([]byte, bool) {
	return append(appendReplaced(append(dst, '\''), s, []byte(`'`), []byte(`\'`)), '\''), true
}

// translation maps characters to others, or to dropped.
type translation struct {
	from, to []byte
	ascii    [utf8.RuneSelf]rune
	others   map[rune]rune
}

const dropped = -1

func (t *translation) load(from, to []byte) {
	if t.others != nil && bytes.Equal(t.from, from) && bytes.Equal(t.to, to) {
		return
	}
	t.from, t.to, t.others = append(t.from[:0], from...), append(t.to[:0], to...), map[rune]rune{}
	for c := range t.ascii {
		t.ascii[c] = rune(c)
	}
	targets := bytes.Runes(to)
	for i, c := range slices.Backward(bytes.Runes(from)) {
		target := rune(dropped)
		if i < len(targets) {
			target = targets[i]
		}
		if c < utf8.RuneSelf {
			t.ascii[c] = target
		} else {
			t.others[c] = target
		}
	}
}

func (t *translation) appendTranslated(dst []byte, c rune) []byte {
	if c < utf8.RuneSelf {
		c = t.ascii[c]
	} else if target, ok := t.others[c]; ok {
		c = target
	}
	if c == dropped {
		return dst
	}
	return utf8.AppendRune(dst, c)
}

func bindTranslate(c *function.Call) (*function.Scalar, error) {
	var t translation
	ascii := func(args []*vector.Vector, row int) *byteMap {
		t.load(args[1].String(row), args[2].String(row))
		return newByteMap(nil, func(dst []byte, c byte, _ bool) []byte { return t.appendTranslated(dst, rune(c)) })
	}
	return c.Bind(types.String, orByteMap(c, ascii, func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		t.load(args[1].String(row), args[2].String(row))
		for _, c := range string(args[0].String(row)) {
			dst = t.appendTranslated(dst, c)
		}
		return dst, true
	}), 0, types.String, types.String, types.String)
}
