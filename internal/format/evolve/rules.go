package evolve

import (
	"encoding/base64"
	"encoding/hex"
	"math"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// rules is how a format reads a value as another type. In Hive each has its own way, which is not quite CAST.
type rules struct {
	format  string
	lenient bool
}

// special implements convert.Special.
func (r rules) special(from, to *types.Type) function.Kernel {
	// A native file stands in for Hive's default text, and an RC file reads the same whichever its SerDe.
	asText, orc := r.format == "native" || r.format == "rcfile", r.format == "orc"
	switch {
	case keepsValues(from, to), from.IsExact() && to.IsNumeric() && !to.IsInteger(), to.Kind == types.KindVoid:
		return nil
	case asText && from.Kind == types.KindBinary:
		return r.reparsed(to, appendBase64)
	case asText && (from.Kind == types.KindChar || !from.IsText() || !to.IsText()):
		return r.reparsed(to, literal.Appender(from))
	case orc && from.Kind == types.KindFloat && to.Kind == types.KindDouble,
		r.format == "parquet" && from.Kind == types.KindBoolean && to.IsText():
		return r.reparsed(to, literal.Appender(from))
	case orc && from.Kind == types.KindBinary && to.IsText():
		return r.reparsed(to, appendHex)
	case orc && to.Kind == types.KindBoolean && r.lenient && (from.IsFloating() || from.IsText()),
		to.IsInteger() && r.lenient:
		return throughBigInt(from, to)
	}
	return nil
}

// reparsed prints each value, and reads the text as a text file's field.
func (r rules) reparsed(to *types.Type, printValue literal.Printer) function.Kernel {
	parse := literal.FieldParser(to, r.lenient)
	var text []byte
	return func(args []*vector.Vector, out *vector.Vector) {
		for row := range out.Len() {
			if out.IsNull(row) {
				continue
			}
			if text = printValue(text[:0], args[0], row); !parse(text, out, row) {
				fault.Raisef("%.100q was written as %s, and is not a value of %s; change the column's type back, or get NULL with SET skep.lenient=true",
					text, args[0].Type, to)
			}
		}
	}
}

func appendBase64(dst []byte, v *vector.Vector, row int) []byte {
	return base64.StdEncoding.AppendEncode(dst, v.String(row))
}

// appendHex prints bytes as 6e 29 da.
func appendHex(dst []byte, v *vector.Vector, row int) []byte {
	value := v.String(row)
	for i := range value {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, value[i:i+1])
	}
	return dst
}

// throughBigInt gives NULL for what does not fit an integer or BOOLEAN, where CAST would wrap or saturate.
func throughBigInt(from, to *types.Type) function.Kernel {
	widen, err := convert.New(from, types.BigInt, function.Assignment, &function.Env{Lenient: true})
	if err != nil {
		return nil
	}
	var wide vector.Vector
	return func(args []*vector.Vector, out *vector.Vector) {
		widen.Run(args, out.Len(), &wide)
		for row, x := range wide.Ints() {
			if to.Kind == types.KindBoolean {
				x = vector.Bit(x != 0)
			} else if to.Wrap(x) != x {
				x = 0
				out.SetNull(row)
			}
			if wide.IsNull(row) || from.IsFloating() && !(math.Abs(args[0].Floats()[row]) < math.MaxInt64) {
				out.SetNull(row)
			}
			out.Ints()[row] = x
		}
	}
}
