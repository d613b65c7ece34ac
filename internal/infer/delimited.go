package infer

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// columnKey keeps files with different delimiters apart, as they are likely to write numbers differently too.
type columnKey struct{ delimiter, name string }

// fieldSurveyor gathers the evidence of delimited text.
type fieldSurveyor struct {
	options  options
	columns  map[columnKey]*evidence
	lastRows map[*source]lastRow
	total    *witness // the first label of a row of totals
	cell     vector.Vector
}

func (f *fieldSurveyor) evidence(s *source, field int) *evidence {
	key := columnKey{s.delimiter, s.fields[field].Name}
	if f.columns[key] == nil {
		f.columns[key] = newEvidence(f.options)
	}
	return f.columns[key]
}

func (f *fieldSurveyor) visit(o *observer, batch *vector.Batch) {
	s := o.source
	for i := range s.fields {
		if i >= s.headed {
			requireEmpty(o, batch.Column(i))
		} else if e := f.evidence(s, i); !e.isText() {
			o.observeAll(e, batch.Column(i))
		}
	}
	if f.noteLastRow(s, batch); s.headed > 1 {
		f.noteTotal(o, batch.Column(0))
	}
}

// requireEmpty checks a field that only a trailing delimiter makes.
func requireEmpty(o *observer, values *vector.Vector) {
	for o.row = range values.Len() {
		if value := values.String(o.row); !values.IsNull(o.row) && len(value) > 0 {
			fault.Raisef("%s: %q is beyond the last of the file's %d columns; a value may hold the delimiter, and needs quotes",
				o.source.locate(o.witness(value).offset), value, o.source.headed)
		}
	}
}

// delimitedColumns surveys files of delimited text, and completes their specs.
func (in *inference) delimitedColumns() []types.Field {
	in.requireKinship()
	surveyors := survey(in, nil, func() *fieldSurveyor {
		return &fieldSurveyor{options: in.options, columns: map[columnKey]*evidence{}, lastRows: map[*source]lastRow{}}
	})
	all := surveyors[0]
	for _, other := range surveyors[1:] {
		for key, e := range other.columns {
			if all.columns[key] == nil {
				all.columns[key] = e
			} else {
				all.columns[key].merge(e)
			}
		}
		all.total = earlier(all.total, other.total)
		for s, last := range other.lastRows {
			if last.offset >= all.lastRows[s].offset {
				all.lastRows[s] = last
			}
		}
	}
	var table columnList
	groups, noticed := map[string]*group{}, map[string]bool{}
	for _, s := range in.sources {
		if in.options["footer"] == "" && s.spec.Format == "text" {
			refuseTotals(s, all.lastRows[s])
		}
		for _, notice := range s.notices {
			if !noticed[notice] {
				in.Noticef("%s: %s", in.nameOf(s), notice)
				noticed[notice] = true
			}
		}
		if groups[s.delimiter] == nil {
			groups[s.delimiter] = &group{delimiter: s.delimiter, evidence: map[string]*evidence{}}
		}
		positions := make([]string, len(s.fields))
		for i, field := range s.fields {
			if positions[i] = "-1"; i < s.named || i < s.headed && !all.evidence(s, i).isEmpty() {
				positions[i] = strconv.Itoa(table.add(field.Name))
				groups[s.delimiter].evidence[field.Name] = all.evidence(s, i)
			}
		}
		s.spec.Properties[serde.FieldColumns] = strings.Join(positions, ",")
	}
	in.noticeTotal(all.total)
	for _, delimiter := range slices.Sorted(maps.Keys(groups)) {
		g := groups[delimiter]
		g.start(in)
		for i, column := range table.fields {
			if g.evidence[column.Name] != nil {
				table.fields[i].Type = widerOrText(column.Type, g.settle(column.Name))
			}
		}
	}
	for _, s := range in.sources {
		groups[s.delimiter].apply(s)
	}
	return table.complete()
}

// nameOf is what a notice calls a file. A stream's copy has no name that the user knows.
func (in *inference) nameOf(s *source) string {
	if strings.HasPrefix(s.String(), descriptors) {
		return in.Path
	}
	return s.String()
}

// placeOf names the file and line of a value.
func (in *inference) placeOf(w *witness) string {
	return strings.Replace(w.source.locate(w.offset), w.source.String(), in.nameOf(w.source), 1)
}

// requireKinship refuses files whose columns cannot be matched by name.
func (in *inference) requireKinship() {
	first := in.sources[0]
	names := map[string]bool{}
	for _, f := range first.fields {
		names[plainName(f.Name)] = true
	}
	for _, s := range in.sources {
		switch {
		case in.options["columns"] != "":
		case (s.header == 0) != (first.header == 0):
			fault.Raisef("of %s and %s, only one seems to have a header; if both do, add OPTIONS ('header'='true')", first, s)
		case s.kind == delimited && s.header == 0 && s.headed != first.headed:
			fault.Raisef("%s has %d columns and %s has %d, and there is no header to match them by; read them apart", first, first.headed, s, s.headed)
		case !slices.ContainsFunc(s.fields, func(f types.Field) bool { return names[plainName(f.Name)] }):
			fault.Raisef("%s and %s have no column in common; pick the files of one table with a pattern, such as 'sales*.csv'", first, s)
		}
	}
}
