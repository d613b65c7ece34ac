package serde

import (
	"bytes"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// spelling is how a table writes its numbers, dates and BINARY values.
type spelling struct {
	properties Properties
	lenient    bool
}

// parser returns the parser of a primitive column, and whether the usual spellings keep their meaning in it.
func (s spelling) parser(column types.Field) (parse literal.Parser, plain bool) {
	t := column.Type
	parse = literal.FieldParser(t, s.lenient)
	if respelled := s.respelled(column, parse); respelled != nil {
		return respelled, s.properties[DecimalOf+column.Name] != ","
	}
	switch {
	case t.IsNumeric():
		if n := s.numbers(); n != (numberStyle{point: '.'}) {
			return n.parser(parse), t.IsInteger() || n.point == '.'
		}
	case t.Kind == types.KindBoolean && s.properties.Flag("hive.lazysimple.extended_boolean_literal"):
		return literal.FieldParser(t, false), true
	case t.IsTemporal():
		if patterns := s.patterns(column); len(patterns) > 0 {
			return patternParser(patterns, t, parse), false
		}
	case t.Kind == types.KindBinary && !s.base64():
		return func(text []byte, out *vector.Vector, row int) bool {
			out.SetString(row, text)
			return true
		}, false
	}
	return parse, true
}

// marksWithDigits reports whether the NULL marker or the escape character could be taken for part of a number.
func (s spelling) marksWithDigits() bool {
	null, escape := s.properties["serialization.null.format"], s.properties["escape.delim"]
	return strings.ContainsAny(null+escape, "0123456789-.")
}

func (s spelling) base64() bool {
	return !strings.EqualFold(s.properties["hive.serialization.decode.binary.as.base64"], "false")
}

// patterns returns the patterns that a DATE or TIMESTAMP column may be written in.
func (s spelling) patterns(column types.Field) []string {
	if own := s.properties["skep.date.format."+strings.ToLower(column.Name)]; own != "" {
		return []string{own}
	}
	list := s.properties["timestamp.formats"]
	if list == "" || column.Type.Kind != types.KindTimestamp {
		return nil
	}
	patterns := strings.Split(strings.ReplaceAll(list, `\,`, "\x00"), ",")
	for i, pattern := range patterns {
		patterns[i] = strings.ReplaceAll(pattern, "\x00", ",")
	}
	return patterns
}

// checkDatesReadBack refuses to write a column whose pattern would misread yyyy-MM-dd, as dates are written.
func (s spelling) checkDatesReadBack(column types.Field) {
	if !column.Type.IsTemporal() {
		return
	}
	parse, _ := s.parser(column)
	got := vector.New(column.Type, 1)
	for _, sample := range []string{"2001-02-03", "2001-02-03 04:05:06"} {
		if parse([]byte(sample), got, 0); !bytes.HasPrefix(literal.Append(nil, got, 0), []byte("2001-02-03")) {
			fault.Raisef("column %s: dates are written as yyyy-MM-dd, which its date pattern would misread; write to a table without the pattern", column.Name)
		}
	}
}

// numberStyle is the punctuation of numbers.
type numberStyle struct {
	point     byte
	thousands string
}

func (s spelling) numbers() numberStyle {
	const pointKey, thousandsKey = "skep.decimal.separator", "skep.thousands.separator"
	n := numberStyle{s.properties.character(pointKey, '.'), s.properties[thousandsKey]}
	if n.point != '.' && n.point != ',' {
		s.properties.refuse(pointKey, "'.' or ','")
	}
	if strings.ContainsAny(n.thousands, "0123456789-+"+string(n.point)) {
		s.properties.refuse(thousandsKey, "no digit, sign or decimal separator")
	}
	return n
}

func (n numberStyle) parser(parse literal.Parser) literal.Parser {
	var plain []byte
	return func(text []byte, out *vector.Vector, row int) (ok bool) {
		if plain, ok = n.respell(plain[:0], literal.Trim(text)); !ok {
			plain = append(plain[:0], '?') // no number at all
		}
		return parse(plain, out, row)
	}
}

// respell appends text with a decimal point and no thousands separators. Groups have three
// digits, or in the Indian style two before the last, so 1.5 is never taken for 15.
func (n numberStyle) respell(dst, text []byte) (_ []byte, ok bool) {
	whole, fraction, hasPoint := bytes.Cut(text, []byte{n.point})
	for groups := 0; ; groups++ {
		group, rest, more := whole, whole[:0], false
		if n.thousands != "" {
			group, rest, more = bytes.Cut(whole, []byte(n.thousands))
		}
		if groups == 0 && more && len(bytes.TrimLeft(group, "+-0")) == 0 || groups > 0 && len(group) != 3 && (!more || len(group) != 2) {
			return dst, false
		}
		if dst, whole = append(dst, group...), rest; !more {
			break
		}
	}
	if bytes.IndexByte(dst, '.') >= 0 {
		return dst, false
	}
	if hasPoint {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst, true
}
