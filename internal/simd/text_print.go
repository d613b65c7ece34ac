package simd

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	// NumberSize is the room that each printed value needs: a sign, a point and three words of digits.
	NumberSize = 26
	// MaxPrintedScale is the most decimal places that PrintDecimals takes.
	MaxPrintedScale = wordDigits - 1

	wordDigits = 8
	zeroDigits = 0x3030303030303030
)

// PrintDecimals prints words as multiples of 10^-scale somewhere in text, and says where in spans.
func PrintDecimals(text []byte, spans, words []int64, scale int) {
	pattern := "0.0000000"[:1+min(scale, 1)+scale]
	printDecimalsPortable(text, spans, words, printFast(text, spans, words, pattern), scale)
}

// PrintDates is PrintDecimals for words of the form YYYYMMDD, which it prints with dashes.
func PrintDates(text []byte, spans, words []int64) {
	printDatesPortable(text, spans, words, printFast(text, spans, words, "0000-00-00"))
}

// eightDigits returns a digit in each byte, the first in the lowest.
func eightDigits(x uint64) uint64 {
	fours := x / 1e4
	fours |= (x - fours*1e4) << 32
	pairs := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs |= (fours - pairs*100) << 16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-tens*10)<<8
}

func printDecimalsPortable(text []byte, spans, words []int64, first, scale int) {
	const last = NumberSize - wordDigits
	// The last digit before the point is printed even if it is zero.
	unitsDigit, fractionMask := uint64(1)<<(8*(wordDigits-1-scale)), ^uint64(0)<<(8*(wordDigits-scale))
	for i := first; i < len(words); i++ {
		slot, magnitude := (*[NumberSize]byte)(text[i*NumberSize:]), uint64(max(words[i], -words[i]))
		low, start := eightDigits(magnitude%1e8), last-min(scale, 1)
		if magnitude < 1e8 {
			start += bits.TrailingZeros64(low|unitsDigit) / 8
		}
		for magnitude /= 1e8; magnitude > 0; magnitude /= 1e8 {
			digits := eightDigits(magnitude % 1e8)
			start -= wordDigits
			if binary.LittleEndian.PutUint64(slot[start:], digits|zeroDigits); magnitude < 1e8 {
				start += bits.TrailingZeros64(digits) / 8
			}
		}
		if low |= zeroDigits; scale > 0 {
			slot[last-1] = byte(low)
			binary.LittleEndian.PutUint64(slot[last:], low&fractionMask|low&^fractionMask>>8)
			slot[NumberSize-1-scale] = '.'
		} else {
			binary.LittleEndian.PutUint64(slot[last:], low)
		}
		slot[start-1] = '-'
		start += int(words[i] >> 63)
		spans[i] = int64((i*NumberSize+start)<<spanLengthBits | (NumberSize - start))
	}
}

func printDatesPortable(text []byte, spans, words []int64, first int) {
	for i := first; i < len(words); i++ {
		digits, slot := eightDigits(uint64(words[i]))|zeroDigits, text[i*NumberSize:][:NumberSize]
		binary.LittleEndian.PutUint64(slot, digits&0xffffffff|'-'<<32|digits>>32&0xffff<<40|'-'<<56)
		binary.LittleEndian.PutUint16(slot[8:], uint16(digits>>48))
		spans[i] = int64(i*NumberSize<<spanLengthBits | len("YYYY-MM-DD"))
	}
}

// MaxGlue is the longest glue of a Lane.
const MaxGlue = 8

// Lane is one piece of every record: a text, and constant glue after it. The kernel knows its layout.
type Lane struct {
	data     *byte
	spans    *int64
	rowMask  int // 0 if one span serves every row
	glue     [MaxGlue]byte
	glueSize int
}

// SetGlue sets the glue, which is no longer than MaxGlue.
func (l *Lane) SetGlue(glue string) { l.glueSize = copy(l.glue[:], glue) }

// SetTexts gives the lane a span for each row, or one for all. data's capacity has TextSlack after each.
func (l *Lane) SetTexts(data []byte, spans []int64) {
	l.data, l.spans, l.rowMask = unsafe.SliceData(data), &spans[0], -min(len(spans)-1, 1)
}

// Interleave copies the lanes, row by row, to out from at on, and stores where each row ends. out has room
// for them and TextSlack: whole blocks are moved, and whatever comes next overwrites the excess.
func Interleave(out []byte, at int, lanes []Lane, ends []int) {
	if !interleaveFast(out, at, lanes, ends) {
		interleavePortable(out, at, lanes, ends)
	}
}

func interleavePortable(out []byte, at int, lanes []Lane, ends []int) {
	type block [16]byte // the most that Go moves without a detour
	for row := range ends {
		for i := range lanes {
			l := &lanes[i]
			span := *(*uint64)(unsafe.Add(unsafe.Pointer(l.spans), 8*(row&l.rowMask)))
			from, length := unsafe.Add(unsafe.Pointer(l.data), span>>spanLengthBits), int(span&(1<<spanLengthBits-1))
			for done := 0; done < length; done += len(block{}) {
				*(*block)(out[at+done:]) = *(*block)(unsafe.Add(from, done))
			}
			*(*[MaxGlue]byte)(out[at+length:]) = l.glue
			at += length + l.glueSize
		}
		ends[row] = at
	}
}
