package sequencefile

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/literal"
)

const (
	textClass  = "org.apache.hadoop.io.Text"
	bytesClass = "org.apache.hadoop.io.BytesWritable"
)

// writable appends the text of a serialised key or value.
type writable func(dst []byte, c *container.Cursor) []byte

// writableOf returns the writable of a class, or nil. With asText every class prints as in Java;
// otherwise bytes are taken as they are, and a NullWritable is empty.
func writableOf(class string, asText bool) writable {
	name := class
	for _, prefix := range []string{"org.apache.hadoop.io.", "org.apache.hadoop.hive.serde2.io.", "org.apache.hadoop.hive.ql.io."} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "Text":
		return func(dst []byte, c *container.Cursor) []byte { return append(dst, c.Take(c.Varint())...) }
	case "BytesWritable", "HiveKey":
		if asText {
			return appendHex
		}
		return func(dst []byte, c *container.Cursor) []byte { return append(dst, c.Take(c.Fixed(4))...) }
	case "NullWritable":
		if asText {
			return func(dst []byte, _ *container.Cursor) []byte { return append(dst, "(null)"...) }
		}
		return func(dst []byte, _ *container.Cursor) []byte { return dst }
	case "BooleanWritable":
		return func(dst []byte, c *container.Cursor) []byte { return strconv.AppendBool(dst, c.Fixed(1) != 0) }
	case "ByteWritable":
		return integer(1)
	case "ShortWritable":
		return integer(2)
	case "IntWritable":
		return integer(4)
	case "LongWritable":
		return integer(8)
	case "VIntWritable", "VLongWritable":
		return func(dst []byte, c *container.Cursor) []byte { return strconv.AppendInt(dst, c.Varint(), 10) }
	case "FloatWritable":
		return func(dst []byte, c *container.Cursor) []byte {
			return literal.AppendFloat(dst, float64(math.Float32frombits(uint32(c.Fixed(4)))))
		}
	case "DoubleWritable":
		return func(dst []byte, c *container.Cursor) []byte {
			return literal.AppendDouble(dst, math.Float64frombits(uint64(c.Fixed(8))))
		}
	}
	return nil
}

func integer(size int) writable {
	return func(dst []byte, c *container.Cursor) []byte { return strconv.AppendInt(dst, c.Fixed(size), 10) }
}

func appendHex(dst []byte, c *container.Cursor) []byte {
	for i, b := range c.Take(c.Fixed(4)) {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, []byte{b})
	}
	return dst
}
