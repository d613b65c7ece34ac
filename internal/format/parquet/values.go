package parquet

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The encodings of values and levels.
const (
	encodingPlain           = 0
	encodingPlainDictionary = 2
	encodingRLE             = 3
	encodingDelta           = 5
	encodingDeltaLength     = 6
	encodingDeltaBytes      = 7
	encodingDictionary      = 8
	encodingByteStreamSplit = 9
)

// values reads the values of a page, which leave out its NULLs. It works in two steps:
// stage finds the next few, and load decodes those of them that are wanted.
type values struct {
	column   *node
	encoding int64

	// What is left of the page.
	data              []byte
	runs              hybrid
	lengths, prefixes deltas // lengths also holds the values of a page of deltas
	previous          []byte // the value that the next takes its prefix from
	splitIndex        int

	// What is staged: codes if there is a dictionary, else plain if values have a width, else strings.
	dictionary *vector.Vector
	codes      []int32
	plain      []byte
	strings    vector.Vector

	picked                    vector.Vector
	pickedCodes               []int32
	pickedPlain, built        []byte
	lengthsRead, prefixesRead []int64
}

// start begins a page. dictionary is the chunk's, or nil.
func (v *values) start(column *node, encoding int64, data []byte, dictionary *vector.Vector) {
	v.column, v.encoding, v.data, v.dictionary = column, encoding, data, nil
	physical := column.physical
	isInteger := physical == parquet.Types.Int32 || physical == parquet.Types.Int64
	switch {
	case len(data) == 0: // every entry is NULL
		v.encoding = encodingPlain
		if physical == parquet.Types.Boolean {
			v.startCodes(hybrid{}, booleans())
		}
	case physical == parquet.Types.Boolean && encoding == encodingPlain:
		v.startCodes(hybrid{packed: data, left: 8 * len(data), width: 1}, booleans())
	case physical == parquet.Types.Boolean && encoding == encodingRLE:
		v.startCodes(hybrid{rest: cutSized(&data), width: 1}, booleans())
	case encoding == encodingDictionary || encoding == encodingPlainDictionary:
		if dictionary == nil || data[0] > 32 {
			fault.Raisef("the page's codes have no dictionary, or an impossible width")
		}
		v.startCodes(hybrid{rest: data[1:], width: uint(data[0])}, dictionary)
	case encoding == encodingPlain:
	case encoding == encodingByteStreamSplit && column.width > 0:
		v.splitIndex = 0
	case encoding == encodingDelta && isInteger:
		v.lengths = newDeltas(data)
	case encoding == encodingDeltaBytes && (physical == parquet.Types.ByteArray || physical == parquet.Types.FixedLenByteArray):
		v.prefixes, v.previous = newDeltas(data), v.previous[:0]
		v.lengths = newDeltas(v.prefixes.after())
		v.data = v.lengths.after()
	case encoding == encodingDeltaLength && physical == parquet.Types.ByteArray:
		v.lengths = newDeltas(data)
		v.data = v.lengths.after()
	default:
		fault.Raisef("encoding %d is not supported for %s values", encoding, physical)
	}
}

// decodePlain resets into to the n values of data, which it may borrow.
func decodePlain(column *node, data []byte, n int, into *vector.Vector) {
	var v values
	v.start(column, encodingPlain, data, nil)
	v.stage(n)
	v.load(nil, into)
}

func booleans() *vector.Vector { return vector.OfInts(types.Boolean, 0, 1) }

func (v *values) startCodes(runs hybrid, dictionary *vector.Vector) {
	v.runs, v.dictionary = runs, dictionary
	v.runs.limit = uint32(dictionary.Len())
}

func (v *values) skip(n int) {
	if v.dictionary != nil {
		v.runs.skip(n)
	} else {
		v.stage(n)
	}
}

// stage moves on to the next n values.
func (v *values) stage(n int) {
	switch {
	case v.dictionary != nil:
		v.codes = vector.Resize(v.codes, n)
		v.runs.read(v.codes)
	case v.encoding == encodingByteStreamSplit:
		v.stageSplit(n)
	case v.encoding == encodingDelta:
		v.stageDeltas(n)
	case v.encoding == encodingDeltaLength:
		v.stageDeltaLengths(n)
	case v.encoding == encodingDeltaBytes:
		v.stageDeltaBytes(n)
	case v.column.width > 0:
		v.plain = cut(&v.data, n*v.column.width)
	default:
		v.stageStrings(n)
	}
}

func (v *values) stageStrings(n int) {
	data, at := v.data, 0
	if n > len(data)/4 {
		raiseShortPage()
	}
	v.strings.Reset(types.Binary, n)
	spans, lengths := v.strings.Spans(), 0
	for i := range spans {
		if at > len(data)-4 {
			raiseShortPage()
		}
		length := int(binary.LittleEndian.Uint32(data[at : at+4]))
		spans[i] = vector.NewSpan(at+4, length)
		at, lengths = at+4+length, lengths|length
	}
	cut(&v.data, at)
	checkLength(lengths)
	v.strings.Borrow(data)
}

func checkLength(length int) {
	if length > vector.MaxLength {
		fault.Raisef("a value is over the limit of 1 GiB")
	}
}

// stageSplit gathers each value's bytes from the streams of first bytes, second bytes and so on.
func (v *values) stageSplit(n int) {
	width := v.column.width
	count := len(v.data) / width
	if v.splitIndex+n > count {
		raiseShortPage()
	}
	v.built = vector.Resize(v.built, n*width)
	for stream := range min(width, len(v.built)) {
		for i, b := range v.data[stream*count+v.splitIndex:][:n] {
			v.built[i*width+stream] = b
		}
	}
	v.plain, v.splitIndex = v.built, v.splitIndex+n
}

func (v *values) stageDeltas(n int) {
	v.lengthsRead = v.lengths.read(v.lengthsRead, n)
	v.plain = view[byte](v.lengthsRead)[:n*v.column.width]
	if v.column.width == 4 {
		narrow := view[int32](v.plain)
		for i, x := range v.lengthsRead {
			narrow[i] = int32(x)
		}
	}
}

func (v *values) stageDeltaLengths(n int) {
	v.lengthsRead = v.lengths.read(v.lengthsRead, n)
	v.strings.Reset(types.Binary, n)
	v.strings.Borrow(v.data)
	spans, at := v.strings.Spans(), 0
	for i, read := range v.lengthsRead {
		length := int(uint32(read))
		checkLength(length)
		spans[i], at = vector.NewSpan(at, length), at+length
	}
	cut(&v.data, at)
}

func (v *values) stageDeltaBytes(n int) {
	v.prefixesRead, v.lengthsRead = v.prefixes.read(v.prefixesRead, n), v.lengths.read(v.lengthsRead, n)
	v.strings.Reset(types.Binary, n)
	for i, length := range v.lengthsRead {
		prefix := cut(&v.previous, int(int32(v.prefixesRead[i])))
		v.previous = append(prefix, cut(&v.data, int(int32(length)))...)
		if width := v.column.width; width > 0 && len(v.previous) != width {
			fault.Raisef("a value has %d bytes in place of %d", len(v.previous), width)
		}
		v.strings.SetString(i, v.previous)
	}
	v.plain = v.strings.Bytes()
}

// load resets into to the staged values at the given positions; nil means all.
func (v *values) load(picks []int32, into *vector.Vector) {
	switch c := v.column; {
	case v.dictionary != nil:
		v.loadCodes(picks, into)
	case c.width > 0:
		v.loadPlain(v.pick(picks), into)
	case c.parse == nil:
		into.Select(&v.strings, picks)
		into.Type = c.typ
	default:
		v.picked.Select(&v.strings, picks)
		into.Reset(c.typ, v.picked.Len())
		for i := range into.Len() {
			c.parse(into, i, v.picked.String(i))
		}
	}
}

func (v *values) loadCodes(picks []int32, into *vector.Vector) {
	codes := v.codes
	if picks != nil {
		v.pickedCodes = vector.Resize(v.pickedCodes, len(picks))
		vector.Gather(v.pickedCodes, codes, picks)
		codes = v.pickedCodes
	}
	switch t := v.column.typ; {
	case t.IsBytes():
		into.Reset(t, len(codes))
		simd.SignExtend(into.Ints(), codes)
		into.Encode(v.dictionary)
	case v.dictionary.IsWide():
		vector.Take(into, v.dictionary, codes)
	default:
		into.Reset(t, len(codes))
		simd.Lookup(into.Ints(), v.dictionary.Ints(), codes)
	}
}

// pick returns the plain bytes of the staged values at the given positions.
func (v *values) pick(picks []int32) []byte {
	if picks == nil {
		return v.plain
	}
	width := v.column.width
	v.pickedPlain = vector.Resize(v.pickedPlain, len(picks)*width)
	switch width {
	case 4:
		vector.Gather(view[int32](v.pickedPlain), view[int32](v.plain), picks)
	case 8:
		vector.Gather(view[int64](v.pickedPlain), view[int64](v.plain), picks)
	default:
		for i, at := range picks {
			copy(v.pickedPlain[i*width:], v.plain[int(at)*width:][:width])
		}
	}
	return v.pickedPlain
}

func (v *values) loadPlain(plain []byte, into *vector.Vector) {
	c := v.column
	into.Reset(c.typ, len(plain)/c.width)
	if c.decode != nil {
		c.decode(into, plain)
		return
	}
	parse := c.parse
	if parse == nil {
		parse = (*vector.Vector).SetString
	}
	for i := range into.Len() {
		parse(into, i, plain[i*c.width:][:c.width])
	}
}
