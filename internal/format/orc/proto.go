package orc

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/skepdb/skep/internal/fault"
)

// fieldName is the number by which a message knows a field.
type fieldName = protowire.Number

// The fields of ORC's Protocol Buffers messages that skep uses.
const (
	postScriptFooterLength   = 1
	postScriptCompression    = 2
	postScriptBlockSize      = 3
	postScriptVersion        = 4
	postScriptMetadataLength = 5
	postScriptWriterVersion  = 6
	postScriptMagic          = 8000

	footerHeaderLength  = 1
	footerContentLength = 2
	footerStripes       = 3
	footerTypes         = 4
	footerRows          = 6
	footerStatistics    = 7
	footerStride        = 8
	footerWriter        = 9
	footerEncryption    = 10
	footerCalendar      = 11
	footerSoftware      = 12

	stripeOffset       = 1
	stripeIndexLength  = 2
	stripeDataLength   = 3
	stripeFooterLength = 4
	stripeRows         = 5

	typeKind       = 1
	typeSubtypes   = 2
	typeFieldNames = 3
	typeLength     = 4
	typePrecision  = 5
	typeScale      = 6
	typeAttributes = 7
	attributeValue = 2

	metadataStripes         = 1
	stripeStatisticsColumns = 1

	stripeFooterStreams   = 1
	stripeFooterEncodings = 2
	stripeFooterTimeZone  = 3

	streamKind   = 1
	streamColumn = 2
	streamLength = 3

	encodingKind           = 1
	encodingDictionarySize = 2

	indexEntries    = 1
	entryPositions  = 1
	entryStatistics = 2

	statisticsValues    = 1
	statisticsInteger   = 2
	statisticsDouble    = 3
	statisticsString    = 4
	statisticsBoolean   = 5
	statisticsDecimal   = 6
	statisticsDate      = 7
	statisticsBinary    = 8
	statisticsTimestamp = 9
	statisticsHasNull   = 10

	// These are within the statistics of one type.
	boundsLeast       = 1
	boundsGreatest    = 2
	boundsSum         = 3
	boundsLeastUTC    = 3
	boundsGreatestUTC = 4
	booleanCounts     = 1
	binarySum         = 1
)

// The kinds of stream.
const (
	presentStream    = 0
	dataStream       = 1
	lengthStream     = 2
	dictionaryStream = 3
	secondaryStream  = 5
	indexStream      = 6
	streamKinds      = 7
)

// The bits of a column's encoding.
const (
	dictionaryEncoding = 1
	secondEncoding     = 2 // of integer runs
)

// The footer's calendars.
const (
	hybridCalendar    = 1
	prolepticCalendar = 2
)

// place is where in a file something was read, for errors.
type place struct {
	path   string
	offset int64
}

func (p place) fail(problem string) {
	fault.Raisef("%s: corrupt ORC file at byte %d: %s", p.path, p.offset, problem)
}

func (p place) require(ok bool, problem string) {
	if !ok {
		p.fail(problem)
	}
}

// message is a Protocol Buffers message, or a field of one: a number or some bytes.
type message struct {
	place
	found  bool
	number uint64
	bytes  []byte
}

// all yields each occurrence of a field.
func (m message) all(wanted fieldName) iter.Seq[message] {
	return func(yield func(message) bool) {
		for rest := m.bytes; len(rest) > 0; {
			name, wire, tag := protowire.ConsumeTag(rest)
			m.require(tag > 0, "malformed metadata")
			field, size := message{place: m.place, found: true}, 0
			switch rest = rest[tag:]; wire {
			case protowire.VarintType:
				field.number, size = protowire.ConsumeVarint(rest)
			case protowire.Fixed64Type:
				field.number, size = protowire.ConsumeFixed64(rest)
			case protowire.BytesType:
				field.bytes, size = protowire.ConsumeBytes(rest)
			case protowire.Fixed32Type:
				_, size = protowire.ConsumeFixed32(rest)
			}
			m.require(size > 0, "malformed metadata")
			if rest = rest[size:]; name == wanted && !yield(field) {
				return
			}
		}
	}
}

// get returns a field, which is empty and not found if the message lacks it.
func (m message) get(name fieldName) message {
	for field := range m.all(name) {
		return field
	}
	return message{place: m.place}
}

// upTo returns a field that is a number from 0 to most.
func (m message) upTo(name fieldName, most int64) int64 {
	x := m.get(name).number
	m.require(most >= 0 && x <= uint64(most), "a number in the metadata is out of range")
	return int64(x)
}

// numbers appends a repeated field, packed or not.
func (m message) numbers(dst []uint64, name fieldName) []uint64 {
	for field := range m.all(name) {
		if field.bytes == nil {
			dst = append(dst, field.number)
		}
		for rest := field.bytes; len(rest) > 0; {
			x, size := protowire.ConsumeVarint(rest)
			m.require(size > 0, "malformed metadata")
			dst, rest = append(dst, x), rest[size:]
		}
	}
	return dst
}

func (m message) signed() int64 { return protowire.DecodeZigZag(m.number) }

// builder is a message being written.
type builder []byte

func (b builder) number(name fieldName, x int) builder {
	return protowire.AppendVarint(protowire.AppendTag(b, name, protowire.VarintType), uint64(x))
}

func (b builder) signed(name fieldName, x int64) builder {
	return b.number(name, int(protowire.EncodeZigZag(x)))
}

func (b builder) double(name fieldName, word int64) builder {
	return protowire.AppendFixed64(protowire.AppendTag(b, name, protowire.Fixed64Type), uint64(word))
}

func (b builder) bytes(name fieldName, data []byte) builder {
	return protowire.AppendBytes(protowire.AppendTag(b, name, protowire.BytesType), data)
}

func (b builder) numbers(name fieldName, xs ...int) builder {
	if len(xs) == 0 {
		return b
	}
	var packed []byte
	for _, x := range xs {
		packed = protowire.AppendVarint(packed, uint64(x))
	}
	return b.bytes(name, packed)
}
