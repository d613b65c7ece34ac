package infer

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// startsJSON tells an object, or an array of them, from a header such as [id],[name].
func startsJSON(sample []byte) bool {
	const longest = 1 << 10
	start := strings.Join(strings.Fields(string(sample[:min(len(sample), longest)])), "")
	return slices.ContainsFunc([]string{`{"`, `{}`, `[{`, `[]`}, func(prefix string) bool { return strings.HasPrefix(start, prefix) })
}

func isNamedJSON(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(name)))
}

func (s *source) recognizeJSON(sample []byte, o options) {
	first := bytes.TrimSpace(sample)
	if end := bytes.IndexAny(first, "\r\n"); end >= 0 {
		first = bytes.TrimSpace(first[:end])
	}
	s.kind, s.spec.SerDe, s.fields = json, serde.JSON, []types.Field{{Type: types.String}}
	s.found["format"] = "jsonl"
	spansLines := bytes.HasPrefix(first, []byte("[")) || bytes.HasPrefix(first, []byte("{")) && serde.JSONValueEnd(first, 0) != len(first)
	if o["format"] == "json" || o["format"] == "" && spansLines {
		s.found["format"], s.spec.Properties["skep.json.array"] = "json", "true"
	}
	s.spec.Properties["skip.header.line.count"], s.spec.Properties["skip.footer.line.count"] = o["skip"], o["footer"]
}

// jsonSurveyor gathers the shape of JSON records.
type jsonSurveyor struct {
	options options
	root    *shape
	text    []byte
}

func (j *jsonSurveyor) visit(o *observer, batch *vector.Batch) {
	records := batch.Column(0)
	for o.row = range records.Len() {
		record := bytes.TrimSpace(records.String(o.row))
		if len(record) > 0 && !j.walk(o, j.root, record, 0) && (j.options["malformed"] == "" || j.options["malformed"] == "error") {
			w := o.witness(record)
			fault.Raisef("%s: %q is not one whole JSON object; check its commas, quotes and brackets, or if objects span lines add OPTIONS ('format'='json'). "+
				"To read such data anyway, add OPTIONS ('malformed'='skip')", w.source.locate(w.offset), w.value)
		}
	}
}

// walk adds a value to a shape, and reports whether it is well formed.
func (j *jsonSurveyor) walk(o *observer, s *shape, value []byte, depth int) bool {
	switch isNested := value[0] == '{' || value[0] == '['; {
	case isNested && depth == maxDepth:
		s.classes |= word
	case isNested:
		return j.walkMembers(o, s, value, depth)
	case s.isText():
	case value[0] == '"':
		j.text = serde.AppendJSONText(j.text[:0], value)
		s.quoted = true
		if o.observe(&s.evidence, j.text); s.classes == number && isQuotedCode(j.text) {
			s.classes |= code
		}
	case len(value) > types.NarrowPrecision && len(bytes.Trim(value, "-0123456789")) == 0:
		s.classes, s.numbers.sure = s.classes|number, true // without quotes, long digits are no code
		s.numbers.readings[0].merge(extentOf(value))
	default:
		o.observe(&s.evidence, value)
	}
	return true
}

// isQuotedCode reports whether a string that reads as a number has a spelling that the number would lose: +1, -007, 12e3.
func isQuotedCode(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.ContainsAny(text, "+eE") || len(text) > 2 && string(text[:2]) == "-0" && text[2] != '.'
}

func (j *jsonSurveyor) walkMembers(o *observer, s *shape, value []byte, depth int) bool {
	members, isObject := serde.NewJSONMembers(value), value[0] == '{'
	if isObject {
		s.objects++
	} else if s.element == nil {
		s.element = newShape(j.options)
	}
	for place := 0; members.Next(); place++ {
		key, member := members.Member()
		part := s.element
		if isObject {
			if key[0] != '"' {
				return false
			}
			if part = s.member(o, key, place, depth, j.options); part == nil {
				fault.Raisef("%s: the objects have over %d different keys, which is too many for columns", o.source.locate(o.witness(key).offset), maxColumns)
			}
		}
		if !j.walk(o, part, member, depth+1) {
			return false
		}
	}
	return members.WellFormed()
}

// jsonColumns surveys JSON files, and completes their specs.
func (in *inference) jsonColumns() []types.Field {
	surveyors := survey(in, map[string]string{serde.WholeObject: "true"}, func() *jsonSurveyor {
		return &jsonSurveyor{options: in.options, root: newShape(in.options)}
	})
	root := surveyors[0].root
	for _, other := range surveyors[1:] {
		root.merge(other.root)
	}
	members := root.distinctMembers()
	if len(members) == 0 {
		fault.Raisef("%s has no object with a key, so it has no columns", in.Path)
	}
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.key
	}
	names, g := columnNames(keys), &group{evidence: map[string]*evidence{}}
	for i, m := range members {
		g.evidence[names[i]] = m.scalars()
	}
	g.start(in)
	var table columnList
	for i, m := range members {
		t := g.settle(names[i])
		if m.isNested() && in.options.typeOf(names[i]) == nil {
			t = m.typeOf()
		}
		if table.add(names[i]); names[i] != strings.ToLower(m.key) || root.clash {
			g.properties["mapping."+names[i]] = m.key
		}
		table.fields[i].Type = t
	}
	delete(g.found, "decimal")
	for _, s := range in.sources {
		g.apply(s)
	}
	return table.complete()
}
