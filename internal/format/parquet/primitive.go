package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// julianEpoch is the Julian day of 1970-01-01.
const julianEpoch = 2440588

// primitive says how stored values become those of a Hive type.
type primitive struct {
	physical parquet.Type
	width    int // of a plain value; 0 for a byte array or a boolean
	// decode fills into from the plain bytes of its rows. If it is nil, they go one at a time.
	decode func(into *vector.Vector, plain []byte)
	// parse sets a row from a value that is bytes. It is nil if they stay as they are.
	parse func(into *vector.Vector, row int, value []byte)
	// ordered says that the file's bounds stay bounds, and signed that those of old writers do.
	ordered, signed bool
}

// view shows little-endian bytes as numbers, and the reverse.
func view[To, From byte | int32 | uint32 | int64 | float32](s []From) []To {
	var from From
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(from))/int(unsafe.Sizeof(to)))
}

// primitiveOf returns the Hive type nearest to n's. want, which may be nil, is the table's.
func primitiveOf(n *schema.PrimitiveNode, want *types.Type, zone string) (*types.Type, primitive) {
	if want == nil {
		want = types.Void
	}
	t, p := types.Double, primitive{physical: n.PhysicalType(), ordered: true, signed: true}
	switch p.physical {
	case parquet.Types.Boolean:
		t = types.Boolean
		p.ordered = false
	case parquet.Types.Int32:
		p.width, p.decode = 4, func(into *vector.Vector, plain []byte) { simd.SignExtend(into.Ints(), view[int32](plain)) }
		t = p.annotateInteger(types.Int, n.LogicalType(), want)
	case parquet.Types.Int64:
		p.width, p.decode = 8, decodeWords
		t = p.annotateInteger(types.BigInt, n.LogicalType(), want)
	case parquet.Types.Int96:
		t, p.width, p.decode, p.ordered = types.Timestamp, 12, int96Decoder(hivebinary.WriterZone(zone)), false
	case parquet.Types.Float:
		t, p.width, p.decode = types.Float, 4, decodeFloats
	case parquet.Types.Double:
		p.width, p.decode = 8, decodeWords
	case parquet.Types.FixedLenByteArray:
		p.width = n.TypeLength()
		fallthrough
	case parquet.Types.ByteArray:
		t, p.signed = p.annotateBytes(n.LogicalType(), want), false
	default:
		fault.Raisef("column %s has the unknown type %d", n.Path(), int(p.physical))
	}
	return t, p
}

func (p *primitive) annotateInteger(plain *types.Type, logical schema.LogicalType, want *types.Type) *types.Type {
	switch l := logical.(type) {
	case schema.IntLogicalType:
		return p.sizedInteger(l)
	case schema.DecimalLogicalType:
		return types.Decimal(int(l.Precision()), int(l.Scale()))
	case schema.NullLogicalType:
		p.ordered = false
		return types.Void
	}
	if want.IsInteger() { // Hive shows the stored number
		return plain
	}
	switch l := logical.(type) {
	case schema.DateLogicalType:
		return types.Date
	case schema.TimestampLogicalType:
		p.decode = timestampDecoder(unitNanos(l.TimeUnit()))
		return types.Timestamp
	case schema.TimeLogicalType:
		p.decode, p.parse, p.ordered = nil, timeParser(unitNanos(l.TimeUnit())), false
		return types.String
	}
	if want.Kind == types.KindDate && plain == types.Int {
		return types.Date
	}
	return plain
}

// sizedInteger gives an unsigned integer the next wider type.
func (p *primitive) sizedInteger(l schema.IntLogicalType) *types.Type {
	bits := int(l.BitWidth())
	if p.signed = l.IsSigned(); !p.signed {
		bits *= 2
	}
	switch {
	case bits == 8:
		return types.TinyInt
	case bits == 16:
		return types.SmallInt
	case bits == 32:
		return types.Int
	case bits == 128:
		p.decode = decodeUint64
		return types.Decimal(len("18446744073709551615"), 0)
	case !p.signed:
		p.decode = func(into *vector.Vector, plain []byte) { simd.Widen(into.Ints(), view[uint32](plain), 0) }
	}
	return types.BigInt
}

func (p *primitive) annotateBytes(logical schema.LogicalType, want *types.Type) *types.Type {
	switch l := logical.(type) {
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		return types.String
	case schema.DecimalLogicalType:
		if l.Precision() > types.MaxPrecision {
			p.parse, p.ordered = hugeDecimalParser(int64(l.Scale())), false
			return types.Double
		}
		if p.parse = hivebinary.SetDecimal; p.width > 0 && p.width <= 8 {
			p.decode = shortDecimalDecoder(p.width)
		}
		return types.Decimal(int(l.Precision()), int(l.Scale()))
	case schema.Float16LogicalType:
		p.parse, p.ordered = parseFloat16, false
		return types.Float
	case schema.UUIDLogicalType:
		if want.Kind != types.KindBinary {
			p.parse = parseUUID
			return types.String
		}
	case schema.IntervalLogicalType:
		p.parse, p.ordered = parseInterval, false
		return types.String
	case schema.NullLogicalType:
		p.parse, p.ordered = func(*vector.Vector, int, []byte) {}, false
		return types.Void
	}
	if want.Kind != types.KindVoid && want.Kind != types.KindBinary { // Impala does not mark its text
		return types.String
	}
	return types.Binary
}

func decodeWords(into *vector.Vector, plain []byte) { copy(view[byte](into.Ints()), plain) }

func decodeFloats(into *vector.Vector, plain []byte) {
	floats := into.Floats()
	for i, x := range view[float32](plain) {
		floats[i] = float64(x)
	}
}

func decodeUint64(into *vector.Vector, plain []byte) {
	for i, x := range view[int64](plain) {
		into.SetWide(i, int128.Int{Lo: uint64(x)})
	}
}

// shortDecimalDecoder takes each big-endian value from the word that starts with it, where there is a whole one.
func shortDecimalDecoder(width int) func(*vector.Vector, []byte) {
	return func(into *vector.Vector, plain []byte) {
		words, spare, i := into.Ints(), uint(64-8*width)&63, 0
		for at := 0; at+8 <= len(plain) && i < len(words); at, i = at+width, i+1 {
			words[i] = int64(binary.BigEndian.Uint64(plain[at:at+8])) >> spare
		}
		for ; i < len(words); i++ {
			hivebinary.SetDecimal(into, i, plain[i*width:][:width])
		}
	}
}

func unitNanos(unit schema.TimeUnitType) int64 {
	switch unit {
	case schema.TimeUnitMillis:
		return int64(time.Millisecond)
	case schema.TimeUnitMicros:
		return int64(time.Microsecond)
	default:
		return 1
	}
}

func timestampDecoder(unit int64) func(*vector.Vector, []byte) {
	return func(into *vector.Vector, plain []byte) {
		for i, x := range view[int64](plain) {
			into.SetWide(i, int128.Product(x, unit))
		}
	}
}

// int96Decoder reads the nanoseconds of a day, then its Julian number.
func int96Decoder(zone *time.Location) func(*vector.Vector, []byte) {
	return func(into *vector.Vector, plain []byte) {
		for i := range into.Len() {
			nanos, day := binary.LittleEndian.Uint64(plain[12*i:]), int32(binary.LittleEndian.Uint32(plain[12*i+8:]))
			into.SetWide(i, hivebinary.InZone(calendar.Join(int64(day)-julianEpoch, int64(nanos)), zone))
		}
	}
}

func timeParser(unit int64) func(*vector.Vector, int, []byte) {
	return func(into *vector.Vector, row int, value []byte) {
		clock := time.Unix(0, int64(simd.Bits(value, 0, 64))*unit).UTC()
		into.EndString(row, clock.AppendFormat(into.Bytes(), "15:04:05.999999999"))
	}
}

func hugeDecimalParser(scale int64) func(*vector.Vector, int, []byte) {
	return func(into *vector.Vector, row int, value []byte) {
		x := new(big.Int).SetBytes(value)
		if len(value) > 0 && value[0] > math.MaxInt8 {
			x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		into.Floats()[row], _ = strconv.ParseFloat(fmt.Sprintf("%de%d", x, -scale), 64) // too large is infinite
	}
}

func parseFloat16(into *vector.Vector, row int, value []byte) {
	into.Floats()[row] = float64(float16.FromLEBytes(value).Float32())
}

func parseUUID(into *vector.Vector, row int, id []byte) {
	into.EndString(row, fmt.Appendf(into.Bytes(), "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]))
}

// parseInterval prints months, days and milliseconds as ISO 8601 does: no Hive type holds all three.
func parseInterval(into *vector.Vector, row int, value []byte) {
	parts := view[uint32](value)
	into.EndString(row, fmt.Appendf(into.Bytes(), "P%dM%dDT%d.%03dS", parts[0], parts[1], parts[2]/1000, parts[2]%1000))
}
