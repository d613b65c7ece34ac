package avro

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// appendValue encodes a row of a flat vector, which is part of the named column.
func (n *node) appendValue(out []byte, v *vector.Vector, row int, column string) []byte {
	null, tag := v.IsNull(row), 0
	if n.kind == kindUnion {
		if !null && v.Type.Kind == types.KindUnion {
			tag = int(v.Ints()[row])
			v = v.Child(tag)
			null = v.IsNull(row)
		}
		for i, branch := range n.children {
			if isNull(branch) == null && (null || n.tags == nil || n.tags[i] == tag) {
				out, n = binary.AppendVarint(out, int64(i)), branch
				break
			}
		}
	}
	ok := null == isNull(n)
	if ok && !null {
		out, ok = n.appendPresent(out, v, row, column)
	}
	if !ok {
		fault.Raisef("the Avro schema of column %s does not allow the value %s", column, literal.Append(nil, v, row))
	}
	return out
}

// appendPresent encodes a value that is not NULL, and reports whether the schema allows it.
func (n *node) appendPresent(out []byte, v *vector.Vector, row int, column string) ([]byte, bool) {
	switch word := v.Ints()[row]; n.kind {
	case kindBoolean:
		return appendBoolean(out, word != 0), true
	case kindInt, kindLong:
		if n.unit == 0 {
			return binary.AppendVarint(out, word), true
		}
		steps, _ := v.Wide(row).FloorDiv(n.unit)
		return binary.AppendVarint(out, steps.Int64()), steps.IsInt64()
	case kindFloat, kindDouble:
		return n.appendFloat(out, v.Floats()[row]), true
	case kindRecord:
		for i, field := range n.children {
			out = field.appendValue(out, v.Child(i), row, column)
		}
		return out, true
	case kindArray, kindMap:
		elements := vector.Span(word)
		if elements.Len() > 0 {
			out = binary.AppendVarint(out, int64(elements.Len()))
		}
		for element := elements.Start(); element < elements.End(); element++ {
			for i, part := range n.children {
				out = part.appendValue(out, v.Child(i), element, column)
			}
		}
		return append(out, 0), true
	}
	if v.Type.Kind == types.KindDecimal {
		return n.appendDecimal(out, v.Wide(row))
	}
	return n.appendBytes(out, v.String(row))
}

func appendBoolean(out []byte, b bool) []byte { return append(out, byte(vector.Bit(b))) }

func (n *node) appendFloat(out []byte, f float64) []byte {
	if n.kind == kindFloat {
		return binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(f)))
	}
	return binary.LittleEndian.AppendUint64(out, math.Float64bits(f))
}

func (n *node) appendBytes(out, value []byte) ([]byte, bool) {
	switch n.kind {
	case kindEnum:
		i := slices.Index(n.symbols, string(value))
		return binary.AppendVarint(out, int64(i)), i >= 0
	case kindFixed:
		return append(out, value...), len(value) == n.size
	}
	return append(binary.AppendVarint(out, int64(len(value))), value...), n.kind == kindBytes
}

func (n *node) appendDecimal(out []byte, x int128.Int) ([]byte, bool) {
	size := hivebinary.DecimalSize(x)
	if n.kind == kindBytes {
		return hivebinary.AppendDecimal(binary.AppendVarint(out, int64(size)), x, size), true
	}
	for range n.size - size {
		out = append(out, byte(x.Hi>>63))
	}
	return hivebinary.AppendDecimal(out, x, size), size <= n.size
}
