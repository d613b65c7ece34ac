package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// storage implements plan.Storage. Each run of files with one spec and the same keys is a partition.
type storage struct {
	store *dfs.Store
	keys  vector.Table
	parts []part
}

type part struct {
	spec   *format.Spec
	values map[string]string
	files  []dfs.File
}

func (s *storage) Partitions() (*vector.Table, error) { return &s.keys, nil }

func (s *storage) Files(partition int) (*format.Spec, []dfs.File, error) {
	return s.parts[partition].spec, slices.Clone(s.parts[partition].files), nil
}

func (s *storage) Describe(spec *format.Spec, f dfs.File) (format.Statistics, error) {
	file, closer := formats.OpenFile(s.store, f)
	defer closer.Close()
	return formats.Describe(spec, file)
}

// partition makes a column of each key in the key=value folders below root, unless the files have that column.
func (in *inference) partition(root dfs.Path, columns []types.Field) ([]types.Field, *storage) {
	var keys columnList
	all := &storage{store: in.Store}
	for _, s := range in.sources {
		values := map[string]string{}
		below, _ := s.Path.Dir().Rel(root)
		for folder := range strings.SplitSeq(below, "/") {
			if key, value, err := catalog.ParsePartitionName(folder); err == nil && indexOf(columns, plainName(key[0])) < 0 {
				if keys.add(plainName(key[0])); value[0] != catalog.DefaultPartition {
					values[plainName(key[0])] = value[0]
				}
			}
		}
		if n := len(all.parts); n == 0 || !all.parts[n-1].takes(s.spec, values) {
			all.parts = append(all.parts, part{spec: s.spec, values: values})
		}
		last := &all.parts[len(all.parts)-1]
		last.files = append(last.files, s.File)
	}
	all.keys.Rows = len(all.parts)
	for i, key := range keys.fields {
		column := all.column(key.Name, in.options.typeOf(key.Name))
		keys.fields[i].Type, all.keys.Columns = column.Type, append(all.keys.Columns, column)
	}
	return keys.fields, all
}

func (p *part) takes(spec *format.Spec, values map[string]string) bool {
	return p.spec.Format == spec.Format && maps.Equal(p.spec.Properties, spec.Properties) && maps.Equal(p.values, values)
}

// column returns a key's value in each partition.
func (s *storage) column(key string, given *types.Type) *vector.Vector {
	found, o := newShape(nil), newObserver()
	for _, p := range s.parts {
		if value, ok := p.values[key]; ok {
			if c, _ := o.classify(&found.evidence, []byte(value)); c == gap {
				found.classes |= word // NULL has a folder of its own
			}
		}
	}
	t := cmp.Or(given, found.typeOf())
	if t.IsNested() {
		fault.Raisef("the partition column %s cannot be %s", key, t)
	}
	column, parse := vector.New(t, len(s.parts)), literal.FieldParser(t, false)
	for row, p := range s.parts {
		if value, ok := p.values[key]; !ok {
			column.SetNull(row)
		} else if !parse([]byte(value), column, row) {
			fault.Raisef("%s: the folder's %s is %q, which is not a valid %s", p.files[0].Path.Dir(), key, value, t)
		}
	}
	return column
}
