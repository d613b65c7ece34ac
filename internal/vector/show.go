package vector

import "unsafe"

// ShowSpans makes a text or BINARY vector show the given spans of buffer, borrowing both until the next Reset.
func (v *Vector) ShowSpans(spans []Span, buffer []byte) {
	v.resetWords(v.Type, 0)
	v.Borrow(buffer)
	v.words = unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(spans))), len(spans))
}
