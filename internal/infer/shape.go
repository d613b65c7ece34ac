package infer

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
)

const (
	// maxDepth is the nesting below which JSON stays text.
	maxDepth = 32
	// maxStructFields is the most keys that are taken for a STRUCT's fields. More are data, and make a MAP.
	maxStructFields = 200
	// maxColumns bounds the memory that a file of ever new keys can take.
	maxColumns = 10_000
)

// shape is the evidence of the JSON values at one path.
type shape struct {
	evidence
	quoted  bool   // whether there were strings
	element *shape // of arrays
	objects int

	members []*member
	byKey   map[string]*member
	byName  map[string]*member // the first member of each name
	recent  []*member          // those of the last object, which the next is likely to repeat
	// clash is whether some object has keys that differ only in case.
	clash bool
	// overflow stands for all members after maxStructFields.
	overflow *shape
}

type member struct {
	*shape
	key     string
	written []byte
	first   *witness // where it first appears
	place   int      // in that object

	namesake *member // itself, or an earlier member whose key differs only in case
	lastSeen int     // for a namesake: the last object with that name,
	lastAs   *member // and under which key
}

func newShape(o options) *shape {
	s := &shape{evidence: *newEvidence(o)}
	s.numbers.readings[0].failed, s.numbers.readings[1].failed = false, true // JSON has a decimal point
	return s
}

// member returns the shape of a key of the current object, or nil if there are too many columns.
func (s *shape) member(o *observer, written []byte, place, depth int, given options) *shape {
	var m *member
	if place < len(s.recent) && bytes.Equal(s.recent[place].written, written) {
		m = s.recent[place]
	} else {
		o.plain[0] = serde.AppendJSONText(o.plain[0][:0], written)
		if m = s.byKey[string(o.plain[0])]; m == nil {
			if depth == 0 && len(s.members) == maxColumns {
				return nil
			} else if depth > 0 && len(s.members) > maxStructFields {
				if s.overflow == nil {
					s.overflow = newShape(given)
				}
				return s.overflow
			}
			m = &member{shape: newShape(given), key: string(o.plain[0]), written: bytes.Clone(written), first: o.witness(nil), place: place}
			s.add(m)
		}
		if place < len(s.recent) {
			s.recent[place] = m
		} else if place == len(s.recent) && place < maxColumns {
			s.recent = append(s.recent, m)
		}
	}
	name := m.namesake
	s.clash = s.clash || name.lastSeen == s.objects && name.lastAs != m
	name.lastSeen, name.lastAs = s.objects, m
	return m.shape
}

func (s *shape) add(m *member) {
	if s.byKey == nil {
		s.byKey, s.byName = map[string]*member{}, map[string]*member{}
	}
	name := strings.ToLower(m.key)
	if s.byName[name] == nil {
		s.byName[name] = m
	}
	s.members, s.byKey[m.key], m.namesake = append(s.members, m), m, s.byName[name]
}

// merged returns the union of two shapes, either of which may be nil. It uses up both.
func merged(a, b *shape) *shape {
	if a == nil {
		return b
	} else if b != nil {
		a.merge(b)
	}
	return a
}

func (s *shape) merge(other *shape) {
	s.evidence.merge(&other.evidence)
	s.quoted, s.clash, s.objects = s.quoted || other.quoted, s.clash || other.clash, s.objects+other.objects
	s.element, s.overflow = merged(s.element, other.element), merged(s.overflow, other.overflow)
	for _, m := range other.members {
		own := s.byKey[m.key]
		if own == nil {
			s.add(m)
			continue
		}
		if own.merge(m.shape); earlier(own.first, m.first) != own.first {
			own.first, own.place = m.first, m.place
		}
	}
}

// distinctMembers returns the members in the order of the files. Keys that differ only in case are one, unless they clash.
func (s *shape) distinctMembers() (distinct []*member) {
	slices.SortStableFunc(s.members, func(a, b *member) int {
		return cmp.Or(a.first.source.index-b.first.source.index, cmp.Compare(a.first.offset, b.first.offset), a.place-b.place)
	})
	first := map[*member]*member{}
	for _, m := range s.members {
		if same := first[m.namesake]; same != nil && !s.clash {
			same.merge(m.shape)
		} else {
			distinct, first[m.namesake] = append(distinct, m), m
		}
	}
	return distinct
}

func (s *shape) isNested() bool { return s.objects > 0 || s.element != nil }

// scalars returns the evidence of a column that is not nested.
func (s *shape) scalars() *evidence {
	if s.isNested() || s.classes == number && s.numbers.decorated {
		return &evidence{classes: word}
	}
	return &s.evidence
}

// typeOf is STRING, which takes any JSON as its text, wherever values are of different kinds.
func (s *shape) typeOf() *types.Type {
	switch {
	case s.isText() || s.gap != nil || s.isNested() && (s.classes != 0 || s.quoted) || s.objects > 0 && s.element != nil:
	case s.element != nil:
		return types.Array(s.element.typeOf())
	case s.objects > 0:
		return s.objectType()
	case s.classes == boolean:
		return types.Boolean
	case s.classes == number && !s.numbers.decorated:
		return s.numbers.typeOf(0)
	case s.classes == date && !s.dates.yearLast:
		return s.dates.typeOf()
	}
	return types.String
}

func (s *shape) objectType() *types.Type {
	members := s.distinctMembers()
	if len(members) == 0 || len(members) > maxStructFields || s.overflow != nil || s.clash ||
		slices.ContainsFunc(members, func(m *member) bool { return !isFieldName(m.key) }) {
		values := s.overflow
		for _, m := range members {
			values = merged(values, m.shape)
		}
		return types.Map(types.String, merged(values, new(shape)).typeOf())
	}
	fields := make([]types.Field, len(members))
	for i, m := range members {
		fields[i] = types.Field{Name: strings.ToLower(m.key), Type: m.typeOf()}
	}
	return types.Struct(fields...)
}

// isFieldName reports whether a key can stand in a STRUCT's type, and is no date or number.
func isFieldName(key string) bool {
	return key != "" && key[0]-'0' > 9 && !strings.ContainsAny(key, "<>,:`.")
}
