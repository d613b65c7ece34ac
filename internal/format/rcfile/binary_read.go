package rcfile

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// emptyString is the cell of an empty STRING, as an empty cell is NULL. It is not valid UTF-8.
const emptyString = "\xbf"

// decodeCell stores a cell in a row of v, and reports whether it was a value of v's type.
func decodeCell(c *container.Cursor, v *vector.Vector, row int) bool {
	switch {
	case len(c.Rest) == 0:
		setNull(v, row)
	case v.Type.Kind == types.KindString && string(c.Rest) == emptyString:
		return true
	default:
		decodeBody(c, v, row)
	}
	return c.Done()
}

// setNull makes a row NULL, with the parts of a struct or union.
func setNull(v *vector.Vector, row int) {
	v.SetNull(row)
	v.SetWide(row, int128.Int{})
	for i := 0; i < len(v.Type.Fields) && !v.Type.IsList(); i++ {
		setNull(v.Child(i), row)
	}
}

// decodePart reads a part of a nested value. Unlike a cell, it starts with its length if that varies.
func decodePart(c *container.Cursor, v *vector.Vector, row int, present bool) {
	var body container.Cursor
	switch {
	case !present:
		setNull(v, row)
		return
	case v.Type.IsBytes():
		body.Rest = c.Take(c.Varint())
	case v.Type.IsNested():
		body.Rest = c.Take(c.Fixed(4))
	default:
		decodeBody(c, v, row)
		return
	}
	decodeBody(&body, v, row)
	c.Broken = c.Broken || !body.Done()
}

func decodeBody(c *container.Cursor, v *vector.Vector, row int) {
	var x int64
	switch t := v.Type; t.Kind {
	case types.KindVoid:
		v.SetNull(row)
	case types.KindBoolean:
		x = vector.Bit(c.Fixed(1) != 0)
	case types.KindTinyInt:
		x = c.Fixed(1)
	case types.KindSmallInt:
		x = c.Fixed(2)
	case types.KindInt, types.KindDate, types.KindYearMonth:
		x = c.Varint()
		c.Broken = c.Broken || x != int64(int32(x))
	case types.KindBigInt:
		x = c.Varint()
	case types.KindFloat:
		x = int64(math.Float64bits(float64(math.Float32frombits(uint32(c.Fixed(4))))))
	case types.KindDouble:
		x = c.Fixed(8)
	case types.KindDecimal:
		decodeDecimal(c, v, row)
		return
	case types.KindTimestamp:
		v.SetWide(row, decodeTimestamp(c))
		return
	case types.KindDayTime:
		v.SetWide(row, calendar.JoinSeconds(c.Varint(), c.Varint()))
		return
	case types.KindString, types.KindVarchar, types.KindChar, types.KindBinary:
		text := c.Take(int64(len(c.Rest)))
		if t.Length > 0 {
			text, _ = literal.Fit(text, t)
		}
		v.SetString(row, text)
		return
	case types.KindArray, types.KindMap:
		decodeList(c, v, row)
		return
	case types.KindStruct:
		decodeStruct(c, v, row)
	case types.KindUnion:
		if x = c.Fixed(1); x < 0 || x >= int64(len(t.Fields)) {
			x, c.Broken = 0, true
		}
		for i := range t.Fields {
			decodePart(c, v.Child(i), row, int64(i) == x && len(c.Rest) > 0)
		}
	}
	v.Ints()[row] = x
}

// decodeDecimal reads a scale and a big-endian integer. A value too large for the column is NULL, as in Hive.
func decodeDecimal(c *container.Cursor, v *vector.Vector, row int) {
	scale, digits := c.Varint(), c.Take(c.Varint())
	if scale < 0 || scale > types.MaxPrecision || len(digits) == 0 || len(digits) > 16 {
		c.Broken = true
		return
	}
	x := int128.From(int64(int8(digits[0])))
	for _, b := range digits[1:] {
		x = int128.Int{Lo: x.Lo<<8 | uint64(b), Hi: x.Hi<<8 | int64(x.Lo>>56)}
	}
	if x, ok := decimal.Rescale(x, int(scale), v.Type.Scale); ok && decimal.Fits(x, v.Type.Precision) {
		v.SetWide(row, x)
	} else {
		setNull(v, row)
	}
}

// A timestamp is the low secondBits of its seconds, under a flag that says that more follows: the nanoseconds
// with their digits reversed, and if that number is negated, the high bits of the seconds.
const secondBits = 31

func decodeTimestamp(c *container.Cursor) int128.Int {
	first := c.Fixed(4)
	seconds, reversed := first&(1<<secondBits-1), int64(0)
	if first < 0 {
		if reversed = c.Varint(); reversed < 0 {
			high := c.Varint()
			reversed, seconds = ^reversed, seconds|high<<secondBits
			c.Broken = c.Broken || high != int64(int16(high))
		}
	}
	c.Broken = c.Broken || reversed >= calendar.Second
	return calendar.JoinSeconds(seconds, reverseNanos(reversed))
}

func reverseNanos(x int64) (reversed int64) {
	for range 9 {
		reversed, x = reversed*10+x%10, x/10
	}
	return reversed
}

// decodeList reads a count, a bit for each element or key and value that is not NULL, and those parts.
func decodeList(c *container.Cursor, v *vector.Vector, row int) {
	count, width := c.Varint(), int64(len(v.Type.Fields))
	if count < 0 || count > vector.MaxLength {
		c.Broken = true
		return
	}
	present, start := c.Take((count*width+7)/8), v.Child(0).Len()
	for bit := int64(0); bit < count*width && !c.Broken; bit++ {
		child := v.Child(int(bit % width))
		decodePart(c, child, child.Grow(1), present[bit/8]>>(bit%8)&1 != 0)
	}
	v.EndList(row, start)
}

// decodeStruct reads fields in eights, each after a byte of such bits. The file may have more fields, or fewer.
func decodeStruct(c *container.Cursor, v *vector.Vector, row int) {
	var present int64
	for i := range v.Type.Fields {
		if i%8 == 0 {
			if present = 0; len(c.Rest) > 0 {
				present = c.Fixed(1)
			}
		}
		decodePart(c, v.Child(i), row, present>>(i%8)&1 != 0)
	}
	c.Rest = nil
}
