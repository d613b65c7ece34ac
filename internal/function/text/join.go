package text

import (
	"slices"
	"strconv"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func joinFunctions() []function.Function {
	return []function.Function{
		{Name: "concat", Usage: "concat(str, ...)", Scalar: bindConcat,
			Help: "Joins the strings or binary values, as the operator || does. NULL if any is NULL."},
		{Name: "concat_ws", Usage: "concat_ws(separator, str or array, ...)", Scalar: bindConcatWS,
			Help: "Joins the strings and the arrays' elements with the separator, leaving out NULL arguments."},
		{Name: "repeat", Usage: "repeat(str, n)", Help: "Returns str n times over.",
			Scalar: function.Fixed(types.String, function.Appends(repeat), types.String, types.Int)},
		{Name: "space", Usage: "space(n)", Help: "Returns n spaces.",
			Scalar: function.Fixed(types.String, function.Appends(space), types.Int)},
		{Name: "lpad", Usage: "lpad(str, length, pad)", Scalar: bindPad(true),
			Help: "Pads str on the left to length characters, or cuts it to that length."},
		{Name: "rpad", Usage: "rpad(str, length, pad)", Scalar: bindPad(false),
			Help: "Pads str on the right to length characters, or cuts it to that length."},
		{Name: "printf", Usage: "printf(format, value, ...)", Scalar: function.Tabulated(bindPrintf),
			Help: "Formats the values as Java's String.format does, with conversions such as %s, %05d and %,.2f."},
		{Name: "elt", Usage: "elt(n, str1, str2, ...)", Scalar: bindElt,
			Help: "Returns the n-th of the strings, counting from 1, or NULL if there is none."},
		{Name: "field", Usage: "field(value, value1, value2, ...)", Scalar: bindField,
			Help: "Returns the position of value among the others, counting from 1, or 0. Values of different types are never equal."},
	}
}

func bindConcat(c *function.Call) (*function.Scalar, error) {
	params, result := allStrings(c, 1), concatType(c.Types())
	if result.Kind != types.KindString {
		params = c.Types()
	}
	kernel := function.Kernel(concat)
	for i, arg := range c.Args {
		if arg.Type.Kind == types.KindBoolean {
			params[i], kernel = arg.Type, spellingBoolean(i, kernel)
		}
	}
	return c.Bind(result, kernel, 0, params...)
}

// spellingBoolean gives kernel its i-th argument as "true" or "false", where a cast would give capitals.
func spellingBoolean(i int, kernel function.Kernel) function.Kernel {
	var words vector.Vector
	return func(args []*vector.Vector, out *vector.Vector) {
		words.Reset(types.String, out.Len())
		for row, value := range args[i].Ints() {
			words.EndString(row, strconv.AppendBool(words.Bytes(), value != 0))
		}
		args = slices.Clone(args)
		args[i] = &words
		kernel(args, out)
	}
}

// concatType is BINARY if all the parts are, and CHAR or VARCHAR if they all have lengths whose sum such a type allows.
func concatType(parts []*types.Type) *types.Type {
	if len(parts) > 0 && !slices.ContainsFunc(parts, func(t *types.Type) bool { return t.Kind != types.KindBinary }) {
		return types.Binary
	}
	result, limit := types.Char(0), types.MaxCharLength
	for _, t := range parts {
		if t.Kind == types.KindVarchar {
			result.Kind, limit = t.Kind, types.MaxVarcharLength
		}
		if result.Length += t.Length; t.Length == 0 || result.Length > limit {
			return types.String
		}
	}
	return result
}

// shortCopy is how many bytes concat moves at once, without a call, for parts no longer than that.
const shortCopy = 32

func concat(args []*vector.Vector, out *vector.Vector) {
	for row := range out.Len() {
		if out.IsNull(row) {
			continue
		}
		dst := out.Bytes()
		for _, arg := range args {
			if s, at := arg.String(row), len(dst); len(s) <= shortCopy && cap(s) >= shortCopy && cap(dst)-at >= shortCopy {
				part := [shortCopy]byte(s[:shortCopy])
				*(*[shortCopy]byte)(dst[at : at+shortCopy]) = part
				dst = dst[:at+len(s)]
			} else {
				dst = append(dst, s...)
			}
		}
		out.EndString(row, dst)
	}
}

func bindConcatWS(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(2, function.Unlimited); err != nil {
		return nil, err
	}
	params := allStrings(c, 2)
	for i, arg := range c.Args[1:] {
		if arg.Type.Kind == types.KindArray {
			params[i+1] = types.Array(types.String)
		}
	}
	return seeingNulls(c.Bind(types.String, function.Appends(concatWS), 0, params...))
}

func concatWS(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
	var separator []byte
	add := func(part []byte) { dst, separator = append(append(dst, separator...), part...), args[0].String(row) }
	for _, arg := range args[1:] {
		switch {
		case arg.IsNull(row):
		case arg.Type.IsList():
			elements, span := arg.Child(0), arg.Spans()[row]
			checkLength("concat_ws", int64(span.Len()-1)*int64(len(args[0].String(row))))
			for i := span.Start(); i < span.End(); i++ {
				if elements.IsNull(i) {
					add([]byte("null")) // as Hive does
				} else {
					add(elements.String(i))
				}
			}
		default:
			add(arg.String(row))
		}
	}
	return dst, !args[0].IsNull(row)
}

func appendRepeated(dst []byte, name string, s []byte, n int64) []byte {
	if n <= 0 {
		return dst
	}
	checkLength(name, n*int64(len(s)))
	start := len(dst)
	dst = vector.Extend(dst, int(n)*len(s))
	for added, done := dst[start:], copy(dst[start:], s); done < len(added); done *= 2 {
		copy(added[done:], added[:done])
	}
	return dst
}

func repeat(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
	return appendRepeated(dst, "repeat", args[0].String(row), args[1].Ints()[row]), true
}

func space(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
	return appendRepeated(dst, "space", []byte{' '}, args[0].Ints()[row]), true
}

func bindPad(left bool) binder {
	return function.Fixed(types.String, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		s, length, pad := args[0].String(row), int(args[1].Ints()[row]), args[2].String(row)
		missing := length - charCount(s)
		switch {
		case length < 0 || len(pad) == 0:
			return dst, false
		case missing <= 0:
			return append(dst, s[:charOffset(s, length)]...), true
		case !left:
			dst, s = append(dst, s...), nil
		}
		if len(pad) == 1 && missing <= shortCopy {
			for range missing {
				dst = append(dst, pad[0])
			}
			return append(dst, s...), true
		}
		padLength := charCount(pad)
		dst = appendRepeated(dst, "padding", pad, int64(missing/padLength))
		return append(append(dst, pad[:charOffset(pad, missing%padLength)]...), s...), true
	}), types.String, types.Int, types.String)
}

func bindElt(c *function.Call) (*function.Scalar, error) {
	params := allStrings(c, 2)
	params[0] = types.Int
	return seeingNulls(c.Bind(types.String, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		n := args[0].Ints()[row]
		if args[0].IsNull(row) || n < 1 || n >= int64(len(args)) || args[n].IsNull(row) {
			return dst, false
		}
		return append(dst, args[n].String(row)...), true
	}), 0, params...))
}

func bindField(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(2, function.Unlimited); err != nil {
		return nil, err
	}
	return seeingNulls(c.Bind(types.Int, function.Rows(function.Int, func(args []*vector.Vector, row int) (int64, bool) {
		for i, other := range args[1:] {
			alike := other.Type.Equal(args[0].Type) || other.Type.IsText() && args[0].Type.IsText()
			if alike && !other.IsNull(row) && vector.Compare(args[0], row, other, row) == 0 {
				return int64(i + 1), true
			}
		}
		return 0, true
	}), 0, c.Types()...))
}
