package orc

import (
	"encoding/binary"
	"errors"
)

var errLZO = errors.New("malformed LZO data")

// lzoInput gives zeros once it has run out.
type lzoInput struct {
	rest  []byte
	short bool
}

func (in *lzoInput) byte() int {
	if len(in.rest) == 0 {
		in.short = true
		return 0
	}
	b := in.rest[0]
	in.rest = in.rest[1:]
	return int(b)
}

// length reads the length in an instruction's masked bits, which go on in later bytes if they are 0.
func (in *lzoInput) length(instruction, mask int) int {
	if instruction&mask != 0 {
		return instruction & mask
	}
	for length := mask; ; length += 255 {
		if b := in.byte(); b != 0 || in.short {
			return length + b
		}
	}
}

// lzoFar is where the distances of the farthest kind of match start. With nothing added, it ends the block.
const lzoFar = 16 << 10

// next reads an LZO1X instruction: a match to copy, then some literals. What one below 16 means
// depends on how many literals came before it.
func (in *lzoInput) next(before int) (length, distance, literals int) {
	switch code := in.byte(); {
	case code >= 64:
		return code>>5 + 1, in.byte()<<3 + code>>2&7 + 1, code & 3
	case code >= 32:
		length = in.length(code, 31) + 2
		operand := in.byte() | in.byte()<<8
		return length, operand>>2 + 1, operand & 3
	case code >= 16:
		length = in.length(code, 7) + 2
		operand := in.byte() | in.byte()<<8
		if distance = code&8<<11 + operand>>2; distance == 0 {
			return 0, 0, 0
		}
		return length, lzoFar + distance, operand & 3
	case before == 0:
		return 0, 0, in.length(code, 15) + 3
	case before < 4:
		return 2, in.byte()<<2 + code>>2 + 1, code & 3
	default:
		return 3, in.byte()<<2 + code>>2 + 2049, code & 3
	}
}

func expandLZO(out, block []byte) (done int, err error) {
	in := lzoInput{rest: block}
	var length, distance, literals int
	if len(block) > 0 && block[0] > 17 {
		literals = in.byte() - 17
	} else {
		length, distance, literals = in.next(0)
	}
	for ; length+literals > 0; length, distance, literals = in.next(literals) {
		if in.short || distance > done || literals > len(in.rest) || done+length+literals > len(out) {
			return 0, errLZO
		}
		for from, end := done-distance, done+length; done < end; {
			done += copy(out[done:end], out[from:done])
		}
		done += copy(out[done:], in.rest[:literals])
		in.rest = in.rest[literals:]
	}
	if in.short || len(in.rest) > 0 {
		return 0, errLZO
	}
	return done, nil
}

// compressLZO finds matches greedily, and uses only the instruction that reaches back lzoFar bytes.
func compressLZO(buffer, block []byte) []byte {
	const hashBits, leastMatch = 12, 4
	var latest [1 << hashBits]int32
	out, done := buffer[:0], 0
	for at := 1; at+leastMatch <= len(block); at++ {
		word := binary.LittleEndian.Uint32(block[at:])
		slot := &latest[word*0x9e3779b1>>(32-hashBits)]
		from := int(*slot)
		if *slot = int32(at); at-from > lzoFar || binary.LittleEndian.Uint32(block[from:]) != word {
			continue
		}
		length := leastMatch
		for at+length < len(block) && block[from+length] == block[at+length] {
			length++
		}
		out = appendLZOLength(appendLZOLiterals(out, block[done:at]), 32, 31, length-2)
		out = binary.LittleEndian.AppendUint16(out, uint16(at-from-1)<<2)
		done = at + length
		at = done - 1
	}
	return append(appendLZOLiterals(out, block[done:]), 17, 0, 0)
}

func appendLZOLiterals(out, literals []byte) []byte {
	switch n := len(literals); {
	case n > 3:
		out = appendLZOLength(out, 0, 15, n-3)
	case len(out) > 0:
		out[len(out)-2] |= byte(n)
	case n > 0:
		out = append(out, byte(17+n))
	}
	return append(out, literals...)
}

func appendLZOLength(out []byte, code byte, mask, length int) []byte {
	if length <= mask {
		return append(out, code|byte(length))
	}
	out = append(out, code)
	for length -= mask; length > 255; length -= 255 {
		out = append(out, 0)
	}
	return append(out, byte(length))
}
