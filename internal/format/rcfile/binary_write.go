package rcfile

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// encodePart is the inverse of decodePart.
func encodePart(dst []byte, v *vector.Vector, row int) []byte {
	switch start := len(dst); {
	case v.IsNull(row):
		return dst
	case v.Type.Kind == types.KindChar:
		return container.AppendText(dst, literal.AppendChar(nil, v.String(row), v.Type.Length))
	case v.Type.IsBytes():
		return container.AppendText(dst, v.String(row))
	case v.Type.IsNested():
		dst = encodeBody(append(dst, 0, 0, 0, 0), v, row)
		binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
		return dst
	}
	return encodeBody(dst, v, row)
}

func encodeBody(dst []byte, v *vector.Vector, row int) []byte {
	switch x := v.Ints()[row]; v.Type.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return append(dst, byte(x))
	case types.KindSmallInt:
		return container.AppendFixed(dst, x, 2)
	case types.KindInt, types.KindBigInt, types.KindDate, types.KindYearMonth:
		return container.AppendVarint(dst, x)
	case types.KindFloat:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats()[row])))
	case types.KindDouble:
		return container.AppendFixed(dst, x, 8)
	case types.KindDecimal:
		return encodeDecimal(dst, v.Wide(row), v.Type.Scale)
	case types.KindTimestamp:
		return encodeTimestamp(dst, v.Wide(row))
	case types.KindDayTime:
		seconds, nanos := calendar.SplitSeconds(v.Wide(row).Abs())
		sign := int64(v.Wide(row).Sign())
		return container.AppendVarint(container.AppendVarint(dst, sign*seconds), sign*nanos)
	case types.KindString, types.KindVarchar, types.KindBinary:
		return append(dst, v.String(row)...)
	case types.KindChar:
		return literal.AppendChar(dst, v.String(row), v.Type.Length)
	case types.KindArray, types.KindMap:
		return encodeList(dst, v, v.Spans()[row])
	case types.KindStruct:
		flags := 0
		for i := range v.Type.Fields {
			if i%8 == 0 {
				flags, dst = len(dst), append(dst, 0)
			}
			dst[flags] |= byte(vector.Bit(!v.Child(i).IsNull(row))) << (i % 8)
			dst = encodePart(dst, v.Child(i), row)
		}
	case types.KindUnion:
		return encodePart(append(dst, byte(x)), v.Child(int(x)), row)
	}
	return dst
}

func encodeDecimal(dst []byte, x int128.Int, scale int) []byte {
	var digits [16]byte
	binary.BigEndian.PutUint64(digits[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(digits[8:], x.Lo)
	sign := uint64(x.Hi >> 63)
	length := bits.Len64(x.Lo ^ sign)
	if uint64(x.Hi) != sign {
		length = 64 + bits.Len64(uint64(x.Hi)^sign)
	}
	return container.AppendText(container.AppendVarint(dst, int64(scale)), digits[15-length/8:])
}

func encodeTimestamp(dst []byte, timestamp int128.Int) []byte {
	seconds, nanos := calendar.SplitSeconds(timestamp)
	high := seconds >> secondBits
	if high == 0 && nanos == 0 {
		return container.AppendFixed(dst, seconds, 4)
	}
	if dst = container.AppendFixed(dst, seconds|1<<secondBits, 4); high == 0 {
		return container.AppendVarint(dst, reverseNanos(nanos))
	}
	return container.AppendVarint(container.AppendVarint(dst, ^reverseNanos(nanos)), high)
}

func encodeList(dst []byte, v *vector.Vector, entries vector.Span) []byte {
	width := len(v.Type.Fields)
	dst = container.AppendVarint(dst, int64(entries.Len()))
	flags := len(dst)
	dst = append(dst, make([]byte, (entries.Len()*width+7)/8)...)
	for bit := range entries.Len() * width {
		child, row := v.Child(bit%width), entries.Start()+bit/width
		dst[flags+bit/8] |= byte(vector.Bit(!child.IsNull(row))) << (bit % 8)
		dst = encodePart(dst, child, row)
	}
	return dst
}
