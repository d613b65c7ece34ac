package orc

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// runKind is a run-length encoding.
type runKind uint8

const (
	byteRuns runKind = iota
	firstRuns
	secondRuns
)

// The second encoding's kinds of run, in the high bits of its first byte.
const (
	shortRepeatRun = iota
	directRun
	patchedRun
	deltaRun
)

const (
	longestRun  = 512
	leastRepeat = 3
	// mostPatches is what a patched run's header can count.
	mostPatches = 31
)

// widths gives the bits that a run's header means by each code.
var widths = [32]uint8{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

// widthCode returns the code of the least width that holds up to 64 bits.
func widthCode(bits int) int {
	code := min(max(bits, 1), 24) - 1
	for int(widths[code]) < bits {
		code++
	}
	return code
}

// runReader decodes a stream of run-length encoded integers or bytes.
type runReader struct {
	*stream
	kind    runKind
	signed  bool
	pending []int64 // the rest of a run that did not fit
	buffer  *[longestRun]int64
}

func (r *runReader) read(out []int64) {
	for {
		n := copy(out, r.pending)
		if out, r.pending = out[n:], r.pending[n:]; len(out) == 0 {
			return
		}
		if r.kind == secondRuns {
			out = r.readSecond(out)
		} else {
			out = r.readFirst(out)
		}
	}
}

// target returns where a run of n values goes: the start of out, which it cuts off, or else pending.
func (r *runReader) target(out *[]int64, n int) []int64 {
	if whole := *out; n <= len(whole) {
		*out = whole[n:]
		return whole[:n]
	}
	if r.buffer == nil {
		r.buffer = new([longestRun]int64)
	}
	r.pending = r.buffer[:n]
	return r.pending
}

func (r *runReader) byte() int { return int(r.take(1)[0]) }

func (r *runReader) varint(signed bool) int64 {
	x, size := binary.Uvarint(r.peek(binary.MaxVarintLen64))
	r.require(size > 0, "a stream ends early, or has too long a number")
	r.at += size
	return fromStored(x, signed)
}

func fromStored(x uint64, signed bool) int64 {
	if signed {
		return protowire.DecodeZigZag(x)
	}
	return int64(x)
}

// readFirst decodes runs of bytes, or of ORC 0.11's integers, until out is full or one is pending.
func (r *runReader) readFirst(out []int64) (rest []int64) {
	for len(out) > 0 && len(r.pending) == 0 {
		switch control := int(int8(r.byte())); {
		case control < 0 && r.kind == byteRuns:
			run := r.target(&out, -control)
			for i, b := range r.take(len(run)) {
				run[i] = int64(int8(b))
			}
		case control < 0:
			run := r.target(&out, -control)
			for i := range run {
				run[i] = r.varint(r.signed)
			}
		case r.kind == byteRuns:
			vector.Fill(r.target(&out, control+leastRepeat), int64(int8(r.byte())))
		default:
			step := int64(int8(r.byte()))
			fillSteps(r.target(&out, control+leastRepeat), r.varint(r.signed), step)
		}
	}
	return out
}

func fillSteps(run []int64, first, step int64) {
	if step == 0 {
		vector.Fill(run, first)
		return
	}
	for i := range run {
		run[i], first = first, first+step
	}
}

// readSecond is readFirst for ORC 0.12's integers.
func (r *runReader) readSecond(out []int64) (rest []int64) {
	for len(out) > 0 && len(r.pending) == 0 {
		// Every run has at least two bytes.
		header := r.take(2)
		first, second := int(header[0]), int(header[1])
		if first>>6 == shortRepeatRun {
			x := uint64(second)
			for _, b := range r.take(first >> 3) {
				x = x<<8 | uint64(b)
			}
			value, run := fromStored(x, r.signed), r.target(&out, first&7+leastRepeat)
			for i := range run {
				run[i] = value
			}
			continue
		}
		code, run := first>>1&31, r.target(&out, first&1<<8+second+1)
		switch first >> 6 {
		case directRun:
			r.unpack(run, code, 0, r.signed)
		case patchedRun:
			r.readPatched(run, code)
		default:
			r.readDeltas(run, code)
		}
	}
	return out
}

func (r *runReader) unpack(run []int64, code int, base int64, signed bool) {
	width := int(widths[code])
	simd.UnpackHigh(run, r.take((len(run)*width+7)/8), uint(width), base, signed)
}

func (r *runReader) readPatched(run []int64, code int) {
	third, fourth := r.byte(), r.byte()
	baseSize, patchWidth, gapWidth := third>>5+1, int(widths[third&31]), fourth>>5+1
	r.require(patchWidth+gapWidth <= 64, "a patch is too wide")
	var magnitude uint64
	for _, b := range r.take(baseSize) {
		magnitude = magnitude<<8 | uint64(b)
	}
	base := int64(magnitude)
	if sign := uint64(1) << (8*baseSize - 1); magnitude&sign != 0 {
		base = -int64(magnitude &^ sign)
	}
	r.unpack(run, code, base, false)
	var buffer [mostPatches]int64
	patches, at := buffer[:fourth&mostPatches], 0
	r.unpack(patches, widthCode(patchWidth+gapWidth), 0, false)
	for _, patch := range patches {
		gap := uint64(patch) >> patchWidth
		r.require(gap < uint64(len(run)-at), "a patch lies outside its run")
		at += int(gap)
		run[at] += patch & (1<<patchWidth - 1) << widths[code]
	}
}

func (r *runReader) readDeltas(run []int64, code int) {
	value, step := r.varint(r.signed), r.varint(true)
	if code == 0 || len(run) < 2 {
		fillSteps(run, value, step)
		return
	}
	run[0], run[1] = value, value+step
	value, run = value+step, run[2:]
	r.unpack(run, code, 0, false)
	direction := step>>63 | 1
	for i, delta := range run {
		value += direction * delta
		run[i] = value
	}
}

func (r *runReader) positionSize() int { return r.stream.positionSize() + 1 }

func (r *runReader) seek(position []uint64) {
	r.stream.seek(position)
	used := position[len(position)-1]
	// A writer's buffer may have held more than one run.
	r.require(used <= 2*longestRun, "the index points past a run")
	var skipped [2 * longestRun]int64
	r.pending = nil
	r.read(skipped[:used])
}

// bitReader decodes a stream of booleans, which are runs of bytes with the high bit first.
type bitReader struct {
	runs    runReader
	pending []bool // the rest of the last byte
	bytes   []int64
	bits    []bool
}

// read returns the opposites of the next n booleans, since it is NULL that a vector flags. The caller may change them.
func (r *bitReader) read(n int) []bool {
	r.bytes = vector.Resize(r.bytes, (n-len(r.pending)+7)/8)
	r.runs.read(r.bytes)
	r.bits = vector.Resize(r.bits, len(r.pending)+8*len(r.bytes))
	flags := flagBytes(r.bits[copy(r.bits, r.pending):])
	for i, b := range r.bytes {
		// The product moves each bit to the top of a byte of its own.
		binary.LittleEndian.PutUint64(flags[8*i:], uint64(^uint8(b))*0x8040201008040201>>7&0x0101010101010101)
	}
	r.pending = r.bits[n:]
	return r.bits[:n]
}

func (r *bitReader) positionSize() int { return r.runs.positionSize() + 1 }

func (r *bitReader) seek(position []uint64) {
	last := len(position) - 1
	r.runs.seek(position[:last])
	r.runs.require(position[last] <= 8, "the index points past a byte")
	r.pending = nil
	r.read(int(position[last]))
}
