package infer

import (
	"bytes"
	"math/bits"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// class is a set of kinds of value.
type class uint8

const (
	boolean class = 1 << iota
	number
	date
	code // digits that are no quantity, such as 00501
	word
	gap // n/a and its like, which is NULL in a column of any other type, and so none of its classes
)

// evidence is what a column's values show. The order in which they come makes no difference to its type.
type evidence struct {
	classes class
	numbers numbers
	dates   dates
	// doubt is the first value that can be read in two ways.
	doubt *witness
	// gap is the first value of that class.
	gap *witness
	// misfit is the first value that made the column text, and fits and misfits count values until the survey gives it up.
	misfit        *witness
	fits, misfits int
}

// witness is a value and its place.
type witness struct {
	value  string
	source *source
	offset int64
}

func earlier(a, b *witness) *witness {
	if a == nil || b != nil && (b.source.index < a.source.index || b.source == a.source && b.offset < a.offset) {
		return b
	}
	return a
}

func newEvidence(o options) *evidence {
	e := new(evidence)
	for i := range e.numbers.readings {
		e.numbers.readings[i].failed = o["decimal"] == points[1-i]
		e.dates.failed[i] = o["date_order"] == orders[1-i]
	}
	return e
}

func (e *evidence) isEmpty() bool { return e.classes == 0 && e.gap == nil }

// isText reports whether no further value can change the verdict.
func (e *evidence) isText() bool {
	return e.classes&(code|word) != 0 || bits.OnesCount8(uint8(e.classes)) > 1 || e.numbers.failed() || e.dates.failed == [2]bool{true, true}
}

func (e *evidence) merge(other *evidence) {
	e.classes |= other.classes
	e.numbers.merge(&other.numbers)
	e.dates.merge(&other.dates)
	e.doubt, e.gap, e.misfit = earlier(e.doubt, other.doubt), earlier(e.gap, other.gap), earlier(e.misfit, other.misfit)
	e.fits, e.misfits = e.fits+other.fits, e.misfits+other.misfits
}

// observer adds values to evidence. It serves one goroutine.
type observer struct {
	source  *source
	offsets func() *vector.Vector // of the current batch
	row     int

	plain     [2][]byte
	parseTime literal.Parser
	time      *vector.Vector
	words     []int64
	rest      []int32
}

func newObserver() *observer {
	return &observer{parseTime: literal.FieldParser(types.Timestamp, false), time: vector.New(types.Timestamp, 1)}
}

func classOf(value string) class {
	var e evidence
	newObserver().classify(&e, []byte(value))
	return e.classes
}

func (o *observer) witness(value []byte) *witness {
	const longest = 100
	return &witness{string(value[:min(len(value), longest)]), o.source, o.offsets().Ints()[o.row]}
}

// observe adds a value of the current row.
func (o *observer) observe(e *evidence, value []byte) {
	wasText := e.isText()
	c, doubtful := o.classify(e, value)
	if doubtful && e.doubt == nil {
		e.doubt = o.witness(value)
	}
	if c == gap {
		if e.gap == nil {
			e.gap = o.witness(value)
		}
	} else if misfit := c == word || c == code || !wasText && e.isText(); misfit {
		if e.misfits++; e.misfit == nil && c != code {
			e.misfit = o.witness(value)
		}
	} else if c != 0 {
		e.fits++
	}
}

// classify returns no class for a NULL. doubtful means that the value has two readings.
func (o *observer) classify(e *evidence, value []byte) (c class, doubtful bool) {
	if value = literal.Trim(value); len(value) == 0 || string(value) == "NULL" || string(value) == "null" {
		return 0, false
	}
	if e.classes == date {
		c, doubtful = o.date(&e.dates, value)
	}
	if c == 0 {
		c, doubtful = o.number(&e.numbers, value)
	}
	if c == 0 {
		c, doubtful = o.date(&e.dates, value)
	}
	if c == 0 && literal.IsMissing(value) {
		return gap, false
	}
	if c == 0 {
		if c = word; bytes.EqualFold(value, []byte("true")) || bytes.EqualFold(value, []byte("false")) {
			c = boolean
		}
	}
	e.classes |= c
	return c, doubtful
}

// observeAll adds a column of a batch. It looks closely only at the values that might tell something new.
func (o *observer) observeAll(e *evidence, values *vector.Vector) {
	n := values.Len()
	o.words, o.rest = vector.Resize(o.words, n), vector.Resize(o.rest, n)
	fields := simd.Fields{Data: values.Bytes(), Spans: values.Ints(), Rest: o.rest}
	var rest []int32
	switch digits, scale, ok := e.numbers.known(); {
	case e.classes == number && ok:
		rest = fields.ParseDecimals(o.words, scale, decimal.Pow10(digits+scale).Int64()-1)
		if hasLeadingZero(values) {
			rest = vector.Sequence(o.rest, 0, n)
		}
	case e.classes == date && e.dates.timed:
		rest = fields.ParseTimestamps(o.words)
	case e.classes == date:
		rest = fields.ParseDates(o.words)
	case e.classes == boolean:
		rest = notBooleans(values, o.rest[:0])
	default:
		rest = vector.Sequence(o.rest, 0, n)
	}
	e.fits += n - len(rest)
	for _, row := range rest {
		if o.row = int(row); !values.IsNull(o.row) {
			o.observe(e, values.String(o.row))
		}
	}
}

func hasLeadingZero(values *vector.Vector) bool {
	data := values.Bytes()
	for _, span := range values.Spans() {
		// One test for both bytes, which is seldom true: 0.5 is common.
		if pair := data[span.Start():][:2]; uint16(pair[0])<<8|uint16(pair[1]&0xf0) == '0'<<8|'0' && span.Len() > 1 {
			return true
		}
	}
	return false
}

func notBooleans(values *vector.Vector, rest []int32) []int32 {
	for i := range values.Len() {
		switch string(values.String(i)) {
		case "true", "false", "TRUE", "FALSE", "True", "False":
		default:
			rest = append(rest, int32(i))
		}
	}
	return rest
}
