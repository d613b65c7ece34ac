package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// A page ends with the row that reaches either size: it then stays in a reader's second-level cache.
	pageEntries = 1 << 15
	pageBytes   = 1 << 20
	// A dictionary is kept if it has at most maxDictionary values, which appear minUses times each on average.
	maxDictionary = 1 << 15
	minUses       = 4
	// dictionaryTrial is how many values are enough to show that nearly all of them differ.
	dictionaryTrial = 4 * vector.BatchRows
	// maxBound is the longest text that is worth keeping in the footer.
	maxBound = 256
)

// chunkEncoder writes chunks, one after another.
type chunkEncoder struct {
	out    *bufio.Writer
	offset int64
	codec  compress.Compression

	codes                     []int32
	flat, part, distinct      vector.Vector
	page, compressed, message []byte
}

func (e *chunkEncoder) start(w io.Writer, codec compress.Compression) {
	e.out, e.codec = bufio.NewWriterSize(w, 64<<10), codec
	e.write([]byte(magic))
}

func (e *chunkEncoder) write(data []byte) { e.offset += int64(fault.Must(e.out.Write(data))) }

func (e *chunkEncoder) encode(b *chunkBuffer) chunk {
	c := chunk{codec: int64(e.codec), entries: int64(len(b.definitions)), nulls: int64(len(b.definitions) - b.values.Len())}
	values, h := &e.distinct, pageHeader{encoding: encodingPlainDictionary, definitionEncoding: encodingRLE, repetitionEncoding: encodingRLE}
	if e.findDictionary(b) {
		c.dictionaryOffset, c.distinct = e.offset, int64(values.Len())
		e.page = b.appendPlain(e.page[:0], values)
		e.writePage(&c, pageHeader{kind: dictionaryPage, entries: c.distinct, encoding: encodingPlainDictionary})
	} else {
		values, h.encoding = b.values.Flat(&e.flat), encodingPlain
	}
	b.setBounds(&c, values)
	c.dataOffset = e.offset
	for first, value := 0, 0; first < len(b.definitions); {
		end, endValue := b.pageEnd(first, value, values, h.encoding == encodingPlain && b.typ.IsBytes())
		e.page = e.page[:0]
		if b.repetition > 0 {
			e.page = appendLevels(e.page, b.repetitions[first:end], b.repetition)
		}
		e.page = appendLevels(e.page, b.definitions[first:end], b.defined)
		if h.encoding == encodingPlain {
			e.part.Slice(values, value, endValue)
			e.page = b.appendPlain(e.page, &e.part)
		} else {
			width := max(bits.Len(uint(values.Len()-1)), 1)
			e.page = appendHybrid(append(e.page, byte(width)), e.codes[value:endValue], uint(width))
		}
		h.entries = int64(end - first)
		e.writePage(&c, h)
		first, value = end, endValue
	}
	return c
}

// findDictionary sets distinct and codes, if a dictionary pays.
func (e *chunkEncoder) findDictionary(b *chunkBuffer) bool {
	n, key := b.values.Len(), b.typ
	if n < minUses || key.Kind == types.KindBoolean {
		return false
	}
	if key.IsFloating() { // the two zeros must stay apart
		key = types.BigInt
	}
	groups, keys := hashtable.NewGroups([]*types.Type{key}), []*vector.Vector{&e.part}
	e.codes = vector.Resize(e.codes, n)
	for start := 0; start < n; start += vector.BatchRows {
		end := min(start+vector.BatchRows, n)
		e.part.Slice(&b.values, start, end)
		e.part.Type = key
		groups.Insert(keys, e.codes[start:end])
		if groups.Len() > min(maxDictionary, n/minUses) || end >= dictionaryTrial && groups.Len() > end-end/16 {
			return false
		}
	}
	groups.Keys(0, 0, groups.Len(), &e.part)
	e.distinct.Reset(b.typ, 0)
	e.distinct.Append(e.part.Flat(&e.flat), nil)
	return true
}

// pageEnd returns the entry and the value after the page that starts at the given ones.
func (b *chunkBuffer) pageEnd(entry, value int, values *vector.Vector, countBytes bool) (int, int) {
	end, size := min(entry+pageEntries, len(b.definitions)), 0
	if !countBytes && b.repetition == 0 && b.values.Len() == len(b.definitions) {
		return end, end
	}
	for ; entry < len(b.definitions); entry++ {
		if (entry >= end || size >= pageBytes) && (b.repetition == 0 || b.repetitions[entry] == 0) {
			break
		}
		defined := int32(b.definitions[entry]) == b.defined
		if countBytes && defined {
			size += values.Spans()[value].Len()
		}
		value += int(vector.Bit(defined))
	}
	return entry, value
}

func appendLevels(page []byte, levels []int16, greatest int32) []byte {
	start := len(page)
	page = appendHybrid(append(page, 0, 0, 0, 0), levels, uint(bits.Len32(uint32(greatest))))
	binary.LittleEndian.PutUint32(page[start:], uint32(len(page)-start-4))
	return page
}

func (e *chunkEncoder) writePage(c *chunk, h pageHeader) {
	if len(e.page) > math.MaxInt32-math.MaxInt32/4 { // compression may add a little
		fault.Raisef("a row is too long for Parquet, whose pages are below 2 GiB")
	}
	e.compressed = compressPage(e.codec, e.compressed, e.page)
	body := e.compressed
	h.size, h.compressedSize, h.checksum = int64(len(e.page)), int64(len(body)), checksum(body)
	m := newMessage(e.message[:0])
	h.write(m)
	e.message = m.buffer.Bytes()
	c.size, c.compressedSize = c.size+int64(len(e.message))+h.size, c.compressedSize+int64(len(e.message))+h.compressedSize
	e.write(e.message)
	e.write(body)
}

// appendPlain appends the values of a flat vector without NULLs.
func (n *node) appendPlain(out []byte, v *vector.Vector) []byte {
	out = slices.Grow(out, v.Len()*n.width)
	switch n.physical {
	case parquet.Types.Boolean:
		return appendPacked(out, v.Ints(), 1)
	case parquet.Types.Int32:
		for _, x := range v.Ints() {
			out = binary.LittleEndian.AppendUint32(out, uint32(x))
		}
	case parquet.Types.Float:
		for _, x := range v.Floats() {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(x)))
		}
	case parquet.Types.Int96:
		for i := range v.Len() {
			days, nanos := calendar.Split(v.Wide(i))
			out = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(out, uint64(nanos)), uint32(days+julianEpoch))
		}
	case parquet.Types.FixedLenByteArray:
		for i := range v.Len() {
			out = hivebinary.AppendDecimal(out, v.Wide(i), n.width)
		}
	case parquet.Types.ByteArray:
		for i, s := range v.Spans() {
			out = append(binary.LittleEndian.AppendUint32(out, uint32(s.Len())), v.String(i)...)
		}
	default:
		return append(out, view[byte](v.Ints())...)
	}
	return out
}

// setBounds records the least and greatest of values, where every reader would agree on them.
func (n *node) setBounds(c *chunk, values *vector.Vector) {
	if values.Len() == 0 || n.physical == parquet.Types.Int96 {
		return
	}
	least, greatest := extremes(values)
	if n.typ.IsFloating() {
		low, high := least.Floats(), greatest.Floats()
		if math.IsNaN(high[0]) {
			return
		}
		if low[0] == 0 {
			low[0] = math.Copysign(0, -1)
		}
		if high[0] == 0 {
			high[0] = 0
		}
	}
	low, high := n.appendPlain(nil, least), n.appendPlain(nil, greatest)
	if n.physical == parquet.Types.ByteArray {
		low, high = low[4:], high[4:]
	}
	if max(len(low), len(high)) > maxBound {
		return
	}
	if c.least, c.greatest = low, high; n.signed || bytes.Equal(low, high) {
		c.signedLeast, c.signedGreatest = low, high
	}
}

// extremes returns the least and the greatest of some values.
func extremes(v *vector.Vector) (least, greatest *vector.Vector) {
	if !v.Type.IsBytes() && !v.Type.IsFloating() && !v.IsWide() {
		low, high := simd.MinMax(v.Ints())
		return vector.OfInts(v.Type, low), vector.OfInts(v.Type, high)
	}
	var low, high int
	for i := range v.Len() {
		if vector.Compare(v, i, v, low) < 0 {
			low = i
		} else if vector.Compare(v, i, v, high) > 0 {
			high = i
		}
	}
	least, greatest = vector.New(v.Type, 0), vector.New(v.Type, 0)
	least.AppendRow(v, low)
	greatest.AppendRow(v, high)
	return least, greatest
}
