package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/datetime"
	"github.com/skepdb/skep/internal/hivehash"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// maxFieldSize bounds a conversion's width and precision, far above any that is meant.
const maxFieldSize = 1 << 20

// directive is some literal text of a format, then a conversion unless verb is 0.
type directive struct {
	text, source     string
	arg              int // 0 if it takes none
	flags            string
	width, precision int // -1 if absent
	verb             byte
	upper            bool
	timeField        byte // the letter after %t
	zone             *time.Location
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func bindPrintf(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(1, function.Unlimited); err != nil {
		return nil, err
	}
	params := c.Types()
	for i, t := range params {
		if t.Kind == types.KindDecimal {
			params[i] = types.Double
		}
	}
	params[0] = types.String
	formats, err := function.Compile(c, 0, func(format string) ([]directive, error) { return parseFormat(format, params, c.Env.TimeZone) })
	if err != nil {
		return nil, err
	}
	return seeingNulls(c.Bind(types.String, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		if args[0].IsNull(row) {
			return dst, false
		}
		directives := formats.At(args, row)
		for i := range directives {
			dst = directives[i].print(dst, args[directives[i].arg], row)
		}
		return dst, true
	}), 0, params...))
}

// parseFormat reads conversions of the form %[argument$][flags][width][.precision]verb.
func parseFormat(format string, params []*types.Type, zone string) ([]directive, error) {
	var directives []directive
	next, latest := 1, 0
	for {
		text, spec, found := strings.Cut(format, "%")
		d := directive{text: text}
		if !found {
			return append(directives, d), nil
		}
		if format = d.read(spec); d.verb == 't' {
			if d.zone = time.Local; zone != "" {
				d.zone = datetime.Location(zone)
			}
		}
		switch {
		case d.verb == '%' || d.verb == 'n':
			d.arg = 0
		case d.has('<'):
			d.arg = cmp.Or(latest, len(params))
		case d.arg <= 0:
			d.arg, next = next, next+1
		}
		if err := d.check(params); err != nil {
			return nil, fmt.Errorf("printf: %%%s %w", d.source, err)
		}
		directives, latest = append(directives, d), cmp.Or(d.arg, latest)
	}
}

// cutNumber returns -1 if s starts with no digit.
func cutNumber(s string) (n int, rest string) {
	if rest = strings.TrimLeft(s, "0123456789"); rest == s {
		return -1, s
	}
	n, _ = strconv.Atoi(s[:len(s)-len(rest)]) // too many digits give the greatest int
	return n, rest
}

func (d *directive) read(spec string) (rest string) {
	if d.arg, rest = cutNumber(spec); strings.HasPrefix(rest, "$") {
		rest = rest[1:]
	} else {
		d.arg, rest = 0, spec
	}
	afterFlags := strings.TrimLeft(rest, "-#+ 0,(<")
	d.flags, d.precision = rest[:len(rest)-len(afterFlags)], -1
	if d.width, rest = cutNumber(afterFlags); strings.HasPrefix(rest, ".") {
		d.precision, rest = cutNumber(rest[1:])
	}
	if rest != "" {
		if d.verb, rest = rest[0], rest[1:]; strings.IndexByte("BHSCXEGAT", d.verb) >= 0 {
			d.verb, d.upper = d.verb|' ', true
		}
	}
	if d.verb == 't' && rest != "" {
		d.timeField, rest = rest[0], rest[1:]
	}
	d.source = spec[:len(spec)-len(rest)]
	return rest
}

func (d *directive) check(params []*types.Type) error {
	switch {
	case strings.IndexByte("bhscdoxefga%n", d.verb) < 0 && !isTimeField(d.timeField):
		return errors.New("is no conversion; write %% for a percent sign")
	case d.arg >= len(params):
		return errors.New("has no argument")
	case max(d.width, d.precision) > maxFieldSize:
		return fmt.Errorf("is over the limit of %d characters", maxFieldSize)
	}
	switch t := params[d.arg]; {
	case t.Kind == types.KindVoid:
	case d.verb == 't' && t.Kind != types.KindTimestamp && t.Kind != types.KindDate && t.Kind != types.KindBigInt:
		return fmt.Errorf("needs a TIMESTAMP, a DATE or a BIGINT of milliseconds, not %s; use CAST", t)
	case strings.IndexByte("cdox", d.verb) >= 0 && !t.IsInteger():
		return fmt.Errorf("needs an integer, not %s; use CAST or %%s", t)
	case strings.IndexByte("efga", d.verb) >= 0 && !t.IsFloating():
		return fmt.Errorf("needs a FLOAT, DOUBLE or DECIMAL, not %s; use CAST or %%s", t)
	}
	return nil
}

func (d *directive) print(dst []byte, v *vector.Vector, row int) []byte {
	dst = append(dst, d.text...)
	start := len(dst)
	switch {
	case d.verb == 0:
		return dst
	case d.verb == 'n':
		return append(dst, '\n')
	case d.verb == '%':
		dst = append(dst, '%')
	case v.IsNull(row) || strings.IndexByte("bhsc", d.verb) >= 0:
		if dst = d.appendGeneral(dst, v, row); d.precision >= 0 {
			dst = dst[:start+charOffset(dst[start:], d.precision)]
		}
	case d.verb == 't':
		dst = d.appendTime(dst, v, row)
	default:
		dst = d.appendNumber(dst, v, row)
	}
	if d.upper {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	if d.has('-') {
		return insertRun(dst, len(dst), ' ', d.width-charCount(dst[start:]))
	}
	return insertRun(dst, start, ' ', d.width-charCount(dst[start:]))
}

// insertRun inserts n times b, or nothing if n is negative.
func insertRun(dst []byte, at int, b byte, n int) []byte {
	if n > 0 {
		dst = vector.Extend(dst, n)
		copy(dst[at+n:], dst[at:])
		vector.Fill(dst[at:at+n], b)
	}
	return dst
}

func (d *directive) appendGeneral(dst []byte, v *vector.Vector, row int) []byte {
	switch {
	case d.verb == 'b':
		return strconv.AppendBool(dst, !v.IsNull(row) && (v.Type.Kind != types.KindBoolean || v.Ints()[row] != 0))
	case v.IsNull(row):
		return append(dst, "null"...)
	case d.verb == 'c':
		return utf8.AppendRune(dst, rune(v.Ints()[row]))
	case d.verb == 'h':
		one, hash := new(vector.Vector), []int64{0}
		one.Slice(v, row, row+1)
		hivehash.Java(hash, []*vector.Vector{one})
		return strconv.AppendUint(dst, uint64(uint32(hash[0])), 16)
	case v.Type.Kind == types.KindBinary:
		return fmt.Appendf(dst, "% x", v.String(row))
	}
	return literal.Append(dst, v, row)
}
