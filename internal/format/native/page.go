package native

import (
	"github.com/klauspost/compress/s2"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The flags that start a run of values.
const (
	hasNulls = 1 << iota
	hasDictionary
	isScaled
	isWide
	isCompressed
	allFlags = 1<<iota - 1
)

// page is some rows of a column, ready for use: narrow words where they will do, or else a vector.
type page struct {
	words      integers
	nulls      []bool
	dictionary *vector.Vector

	values *vector.Vector
}

func (p *page) size() int {
	const overhead = 128
	if p.values != nil {
		return p.values.Size() + 4*overhead
	}
	return 8*len(p.words.data) + len(p.nulls) + overhead
}

// load is a vector.Loader's Load, for the n rows from start.
func (p *page) load(t *types.Type, start, n int, rows []int32, into, scratch *vector.Vector) {
	switch {
	case p.values != nil && rows == nil:
		into.Slice(p.values, start, start+n)
		return
	case p.values != nil:
		scratch.Slice(p.values, start, start+n)
		vector.Take(into, scratch, rows)
		return
	case rows != nil:
		n = len(rows)
	}
	into.Reset(types.BigInt, n) // which does not clear the words, as text would
	into.Type = t
	p.words.load(into.Ints(), start, rows)
	if p.nulls != nil && rows == nil {
		into.AddNulls(p.nulls[start : start+n])
	} else if p.nulls != nil {
		vector.Gather(into.EditNulls(), p.nulls[start:], rows)
	}
	if p.dictionary != nil {
		into.Encode(p.dictionary)
	}
}

// decoder checks stored values, and makes them ready for use. It keeps nothing of its input.
type decoder struct {
	input
	file *file // for dictionaries; nil within one
}

func (d *decoder) page(t *types.Type, n int) page {
	flags, p := d.head(t, n)
	if flags&(isScaled|isWide) == 0 && p.words.width < 8 && !t.IsNested() && (!t.IsBytes() || p.dictionary != nil) {
		return p
	}
	v := vector.New(t, n)
	d.fill(v, flags, &p)
	return page{values: v}
}

func (d *decoder) vector(t *types.Type, n int, into *vector.Vector) {
	flags, p := d.head(t, n)
	into.Reset(t, n)
	d.fill(into, flags, &p)
}

// head reads the part that values of every type have.
func (d *decoder) head(t *types.Type, n int) (flags int, p page) {
	flags = d.number(allFlags)
	if flags&hasNulls != 0 {
		p.nulls = d.nulls(n)
	}
	p.words = d.integers(n)
	if flags&hasDictionary != 0 {
		d.require(t.IsBytes() && d.file != nil, "a misplaced dictionary")
		p.dictionary = d.file.dictionary(t, d.number(len(d.file.dictionaries)-1))
		d.require(p.words.within(n, int64(p.dictionary.Len()-1)), "a code is not in its dictionary")
	}
	return flags, p
}

func (d *decoder) fill(v *vector.Vector, flags int, p *page) {
	t, n := v.Type, v.Len()
	p.words.load(v.Ints(), 0, nil)
	v.AddNulls(p.nulls)
	switch {
	case p.dictionary != nil:
		vector.Gather(v.Ints(), p.dictionary.Ints(), v.Ints())
		v.Borrow(p.dictionary.Bytes())
	case t.IsBytes():
		v.Borrow(d.text(d.spans(v), flags&isCompressed != 0))
	case t.IsNested():
		if t.IsList() {
			n = d.spans(v)
		} else if t.Kind == types.KindUnion {
			d.require(p.words.within(n, int64(len(t.Fields)-1)), "a union's tag is out of range")
		}
		for i, field := range t.Fields {
			d.vector(field.Type, n, v.Child(i))
		}
	case flags&isWide != 0:
		d.require(t.MayBeWide(), "a value is too wide for its type")
		high := d.integers(n)
		v.Widen()
		high.load(v.High(), 0, nil)
	case flags&isScaled != 0:
		unscale(v.Ints(), t, d.number(len(powersOfTen)-1))
	}
}

// mostUnits is the most bytes or elements that a page's spans can reach.
const mostUnits = 1<<34 - 1

// spans turns a vector's lengths into spans that lie end to end, and returns their sum.
func (d *decoder) spans(v *vector.Vector) (total int) {
	least, greatest := bounds(v.Ints())
	d.require(least >= 0 && greatest <= vector.MaxLength, "a length is out of range")
	spans := v.Spans()
	for i, length := range v.Ints() {
		spans[i] = vector.NewSpan(total, int(length))
		total += int(length)
	}
	d.require(total <= mostUnits, "the lengths add up to too much")
	return total
}

func (d *decoder) text(size int, compressed bool) []byte {
	stored := d.string()
	if !compressed {
		d.require(len(stored) == size, "text does not match its lengths")
		return append(make([]byte, 0, size+slack), stored...)[:size+slack]
	}
	claimed, err := s2.DecodedLen(stored)
	d.require(err == nil && claimed == size && size <= mostCompressed, "text does not match its lengths")
	text := make([]byte, size+slack)
	_, err = s2.Decode(text, stored)
	d.require(err == nil, "text does not decompress")
	return text
}
