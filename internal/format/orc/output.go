package orc

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// output is a stream being written, not yet compressed. Its runs never cross into the next row
// group, but for a last, partly filled byte of booleans.
type output struct {
	kind   int
	layout layout
	data   []byte
	marks  []mark // one for each row group

	partial     byte
	partialBits int
}

// layout is what a stream's positions in the index are made of.
type layout uint8

const (
	unindexed   layout = iota
	plainLayout        // an offset
	runLayout          // and the values used of a run
	bitLayout          // and the bits used of a byte
)

// mark is where a row group starts in a stream.
type mark struct{ offset, bits int }

func (o *output) mark() { o.marks = append(o.marks, mark{len(o.data), o.partialBits}) }

// bits adds booleans. bytes is memory to work in.
func (o *output) bits(bytes []byte, n int, bit func(i int) bool) []byte {
	bytes = bytes[:0]
	for i := range n {
		o.partial = o.partial<<1 | byte(vector.Bit(bit(i)))
		if o.partialBits++; o.partialBits == 8 {
			bytes, o.partialBits = append(bytes, o.partial), 0
		}
	}
	o.bytes(bytes)
	return bytes
}

// ones is bits for n true values.
func (o *output) ones(bytes []byte, n int) []byte {
	head := min(n, -o.partialBits&7)
	whole, one := (n-head)/8, func(int) bool { return true }
	bytes = vector.Resize(o.bits(bytes, head, one), whole)
	vector.Fill(bytes, 0xff)
	o.bytes(bytes)
	return o.bits(bytes, n-head-8*whole, one)
}

func (o *output) endBits() {
	if o.partialBits > 0 {
		o.bytes([]byte{o.partial << (8 - o.partialBits)})
		o.partialBits = 0
	}
}

// nextRepeat finds the first run of at least n equal values. Without one it returns len(values) twice.
func nextRepeat[T comparable](values []T, n int) (start, end int) {
	// Any such run covers a pair of these probes, which keeps the search short in data without runs.
	step := n / 2
	for probe := 0; probe+step < len(values); probe += step {
		if values[probe] != values[probe+step] {
			continue
		}
		for start = probe; start > 0 && values[start-1] == values[probe]; {
			start--
		}
		for end = probe; end < len(values) && values[end] == values[probe]; {
			end++
		}
		if end-start >= n {
			return start, end
		}
	}
	return len(values), len(values)
}

func (o *output) bytes(values []byte) {
	const longestLiterals, longestRepeat = 128, 127 + leastRepeat
	for len(values) > 0 {
		start, end := nextRepeat(values[:min(len(values), longestLiterals+longestRepeat)], leastRepeat+1)
		for literals := range slices.Chunk(values[:start], longestLiterals) {
			o.data = append(append(o.data, byte(-len(literals))), literals...)
		}
		if end = min(end, start+longestRepeat); end > start {
			o.data = append(o.data, byte(end-start-leastRepeat), values[start])
		}
		values = values[end:]
	}
}

// A repeat breaks up a run only if it has at least leastSplit values and saves repeatBits, since
// readers go fastest through long runs.
const (
	leastSplit = 8
	repeatBits = 128
)

// integers adds runs in the second encoding.
func (o *output) integers(values []int64, signed bool) {
	for block := range slices.Chunk(values, longestRun) {
		least, greatest := simd.MinMax(block)
		if least == greatest {
			o.steps(block, 0, signed)
			continue
		}
		long := max(leastSplit, repeatBits/bits.Len64(uint64(greatest-least)))
		for len(block) > 0 {
			start, end := nextRepeat(block, long)
			if start > 0 {
				o.literals(block[:start], signed)
			}
			if end > start {
				o.steps(block[start:end], 0, signed)
			}
			block = block[end:]
		}
	}
}

func toStored(x int64, signed bool) uint64 {
	if signed {
		return protowire.EncodeZigZag(x)
	}
	return uint64(x)
}

func (o *output) header(kind, code, n int) {
	o.data = binary.BigEndian.AppendUint16(o.data, uint16(kind<<14|code<<9|(n-1)))
}

func (o *output) deltaHeader(run []int64, code int, step int64, signed bool) {
	o.header(deltaRun, code, len(run))
	o.data = binary.AppendVarint(binary.AppendUvarint(o.data, toStored(run[0], signed)), step)
}

func (o *output) steps(run []int64, step int64, signed bool) { o.deltaHeader(run, 0, step, signed) }

// patchedBits is about what a patched run's longer header costs.
const patchedBits = 64

// literals adds the shortest single run of the values.
func (o *output) literals(run []int64, signed bool) {
	var buffer [longestRun]int64
	fields := buffer[:len(run)]
	least, greatest := simd.MinMax(run)
	direct := widthCode(bits.Len64(toStored(least, signed) | toStored(greatest, signed)))
	// Other readers need differences, and a patched run's base, to fit with room to spare.
	const modest = 1 << 54
	if least > -modest && greatest < modest && len(run) > leastRepeat {
		if o.deltas(run, fields, signed) {
			return
		}
		if code := widthCode(bits.Len64(uint64(greatest - least))); int(widths[direct]-widths[code])*len(run) > patchedBits {
			o.patched(run, code, least)
			return
		}
	}
	for i, x := range run {
		fields[i] = int64(toStored(x, signed))
	}
	o.header(directRun, direct, len(run))
	o.pack(fields, direct, 0)
}

// deltas adds a run that only rises or only falls, and reports whether it does. The first step gives the direction.
func (o *output) deltas(run, fields []int64, signed bool) bool {
	step := run[1] - run[0]
	direction, all, even := step>>63|1, int64(0), true
	fields = fields[:len(run)-2]
	for i := range fields {
		delta := run[i+2] - run[i+1]
		if fields[i] = direction * delta; fields[i] < 0 {
			return false
		}
		all, even = all|fields[i], even && delta == step
	}
	if even {
		o.steps(run, step, signed)
		return true
	}
	code := max(widthCode(bits.Len64(uint64(all))), 1) // 0 would mean even steps
	o.deltaHeader(run, code, step, signed)
	o.pack(fields, code, 0)
	return true
}

// patched adds differences from a base. They all fit, but readers need a patch, so one patches nothing.
func (o *output) patched(run []int64, code int, base int64) {
	magnitude := uint64(max(base, -base))
	size := bits.Len64(magnitude)/8 + 1
	stored := binary.BigEndian.AppendUint64(make([]byte, 0, 8), magnitude|uint64(base)>>63<<(8*size-1))
	o.header(patchedRun, code, len(run))
	o.data = append(append(o.data, byte(size-1)<<5, 1), stored[8-size:]...)
	o.pack(run, code, base)
	o.data = append(o.data, 0)
}

// pack adds the fields less base, high bits first.
func (o *output) pack(fields []int64, code int, base int64) {
	width, at := uint(widths[code]), len(o.data)
	end := at + (len(fields)*int(width)+7)/8
	data := vector.Extend(o.data, end-at+8)
	var pending uint64
	var filled uint
	for _, field := range fields {
		filled += width
		pending |= uint64(field-base) << ((64 - filled) & 63)
		binary.BigEndian.PutUint64(data[at:], pending)
		at, pending, filled = at+int(filled/8), pending<<(filled&^7), filled&7
	}
	o.data = data[:end]
}
