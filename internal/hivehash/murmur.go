package hivehash

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// murmurPrimitive hashes the bytes that Hive keeps a value in.
func murmurPrimitive(v *vector.Vector, row int) int32 {
	var buffer [24]byte
	data, order := buffer[:0], binary.BigEndian
	switch word := v.Ints()[row]; v.Type.Kind {
	case types.KindVoid, types.KindBoolean, types.KindTinyInt:
		return int32(word)
	case types.KindSmallInt:
		data = order.AppendUint16(data, uint16(word))
	case types.KindBigInt:
		data = order.AppendUint64(data, uint64(word))
	case types.KindFloat: // Hive converts the bits, as a number, to floating point again
		data = order.AppendUint32(data, math.Float32bits(float32(floatBits(v.Floats()[row]))))
	case types.KindDouble:
		data = order.AppendUint64(data, math.Float64bits(float64(doubleBits(v.Floats()[row]))))
	case types.KindString, types.KindVarchar, types.KindChar, types.KindBinary:
		return murmur3(v.String(row))
	case types.KindDecimal:
		unscaled, _ := trimmed(v, row)
		data = order.AppendUint64(order.AppendUint64(data, uint64(unscaled.Hi)), unscaled.Lo)
		for len(data) > 1 && int8(data[0]) == int8(data[1])>>7 {
			data = data[1:]
		}
	case types.KindTimestamp:
		data = appendTimestamp(data, v.Wide(row))
	default:
		data = order.AppendUint32(data, uint32(javaPrimitive(v, row)))
	}
	return murmur3(data)
}

// appendTimestamp writes the layout of Hive's TimestampWritable: 31 bits of the seconds, then, if the top bit is set,
// the fraction's digits in reverse, and, if that is stored negative, the rest of the seconds.
func appendTimestamp(data []byte, timestamp int128.Int) []byte {
	seconds, nanos := calendar.SplitSeconds(timestamp)
	low, high := uint32(seconds&math.MaxInt32), seconds>>31
	if nanos == 0 && high == 0 {
		return binary.BigEndian.AppendUint32(data, low)
	}
	data = binary.BigEndian.AppendUint32(data, low|1<<31)
	reversed := int64(0)
	for range 9 {
		reversed, nanos = 10*reversed+nanos%10, nanos/10
	}
	if high == 0 {
		return appendVarint(data, reversed)
	}
	return appendVarint(appendVarint(data, ^reversed), high)
}

// appendVarint writes Hadoop's variable-length integer.
func appendVarint(data []byte, x int64) []byte {
	marker := int64(-112)
	if x >= marker && x <= math.MaxInt8 {
		return append(data, byte(x))
	}
	if x < 0 {
		x, marker = ^x, -120
	}
	length := (bits.Len64(uint64(x)) + 7) / 8
	data = append(data, byte(marker-int64(length)))
	for i := length - 1; i >= 0; i-- {
		data = append(data, byte(x>>(8*i)))
	}
	return data
}

const murmurSeed = 104729

// murmur3 is the 32-bit MurmurHash3 as Hive has it, which no library does: the last few bytes count as signed.
func murmur3(data []byte) int32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	hash, length, tail := uint32(murmurSeed), uint32(len(data)), uint32(0)
	for ; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash^scramble(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	for i, b := range data {
		tail ^= uint32(int8(b)) << (8 * i)
	}
	hash ^= scramble(tail) ^ length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}
