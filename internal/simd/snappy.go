package simd

import "encoding/binary"

// The kinds of element, in the low bits of a Snappy tag.
const (
	snappyLiteral = iota
	snappyCopy1
	snappyCopy2
	snappyCopy4
)

// snappyShortLiteral is the longest literal whose length is in its tag.
const snappyShortLiteral = 60

// Unsnappy expands a Snappy block, and reports whether it was valid and filled dst exactly.
func Unsnappy(dst, src []byte) bool {
	size, s := binary.Uvarint(src)
	ok, d := s > 0 && size == uint64(len(dst)), 0
	for ok && s < len(src) {
		d, s = snappyFast(dst, src, d, s)
		d, s, ok = snappyElement(dst, src, d, s)
	}
	return ok && d == len(dst)
}

// snappyTag returns what a tag says: a length, the high bits of an offset, and how many bytes follow with the rest.
func snappyTag(tag int) (length, offset, extra int) {
	switch length = tag>>2 + 1; tag & 3 {
	case snappyLiteral:
		return length, 0, max(length-snappyShortLiteral, 0)
	case snappyCopy1:
		return tag>>2&7 + 4, tag >> 5 << 8, 1
	case snappyCopy2:
		return length, 0, 2
	default:
		return length, 0, 4
	}
}

// snappyElement expands the element at src[s] to dst[d], and returns the positions after it.
func snappyElement(dst, src []byte, d, s int) (written, read int, ok bool) {
	tag := int(src[s])
	length, offset, extra := snappyTag(tag)
	if s++; extra > len(src)-s {
		return d, s, false
	}
	for i, b := range src[s : s+extra] {
		offset |= int(b) << (8 * uint(i))
	}
	s += extra
	if tag&3 == snappyLiteral {
		if extra > 0 {
			length = offset + 1
		}
		if length > len(src)-s || length > len(dst)-d {
			return d, s, false
		}
		return d + copy(dst[d:], src[s:s+length]), s + length, true
	}
	if offset == 0 || offset > d || length > len(dst)-d {
		return d, s, false
	}
	for from, end := d-offset, d+length; d < end; {
		d += copy(dst[d:end], dst[from:d])
	}
	return d, s, true
}
