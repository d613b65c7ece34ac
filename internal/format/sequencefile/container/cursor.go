package container

import (
	"encoding/binary"
	"math/bits"
)

// Cursor reads Hadoop's encodings from memory. Past the end it gives zeros, and is Broken.
type Cursor struct {
	Rest   []byte
	Broken bool
}

// Take returns the next n bytes, or none.
func (c *Cursor) Take(n int64) []byte {
	if n < 0 || n > int64(len(c.Rest)) {
		c.Rest, c.Broken = nil, true
		return nil
	}
	taken := c.Rest[:n]
	c.Rest = c.Rest[n:]
	return taken
}

// Fixed reads a signed big-endian integer of up to eight bytes.
func (c *Cursor) Fixed(size int) (x int64) {
	for _, b := range c.Take(int64(size)) {
		x = x<<8 | int64(b)
	}
	return x << (64 - 8*size) >> (64 - 8*size)
}

// A variable-length integer from smallestByte up is its own first byte. Below that, the first
// byte gives the sign and how many bytes follow.
const (
	smallestByte  = -112
	firstNegative = -120
	// MaxVarint is the length of the longest.
	MaxVarint = 9
)

// Varint reads a VIntWritable or VLongWritable.
func (c *Cursor) Varint() int64 {
	first := c.Fixed(1)
	if first >= smallestByte {
		return first
	}
	size, sign := smallestByte-first, int64(0)
	if first < firstNegative {
		size, sign = firstNegative-first, -1
	}
	var x int64
	for _, b := range c.Take(size) {
		x = x<<8 | int64(b)
	}
	return x ^ sign
}

// Done reports whether exactly all was read.
func (c *Cursor) Done() bool { return !c.Broken && len(c.Rest) == 0 }

// AppendVarint is the inverse of Cursor.Varint.
func AppendVarint(dst []byte, x int64) []byte {
	if x >= smallestByte && x <= 127 {
		return append(dst, byte(x))
	}
	first := smallestByte
	if x < 0 {
		first, x = firstNegative, ^x
	}
	size := (bits.Len64(uint64(x)) + 7) / 8
	return AppendFixed(append(dst, byte(first-size)), x, size)
}

// AppendFixed is the inverse of Cursor.Fixed.
func AppendFixed(dst []byte, x int64, size int) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(x)<<(64-8*size))[:len(dst)+size]
}

// AppendText appends Hadoop's Text: a length, and the bytes.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	return append(AppendVarint(dst, int64(len(text))), text...)
}
