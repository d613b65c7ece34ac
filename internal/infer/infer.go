// Package infer makes a table of files that have no DDL. It finds each file's format and dialect from its
// start, and then the columns' types from every value, so no sample can mislead it. The result is ordinary
// specs for package format.
//
// Functions without an error result raise their errors, as package fault describes.
package infer

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/planner/plan"
)

// Session remembers what it has inferred until the files change, and keeps the streams that it has read.
type Session struct {
	// Input is standard input, or nil if that is not free to hold data.
	Input io.Reader

	spools map[string]*spool
	tables map[string]*Table
}

// Request is a path in a FROM clause, and the means to read it.
type Request struct {
	Context  context.Context
	Path     string
	Options  map[string]string
	Workers  int
	Store    *dfs.Store
	Resolver dfs.Resolver
	// Glob is catalog.FileView's. List returns the files at or below a folder that hold rows, in order.
	Glob    func(dfs.Path) ([]dfs.File, error)
	List    func(dfs.Path) []dfs.File
	Noticef func(format string, args ...any)
}

// Table is what was inferred.
type Table struct {
	plan.Table
	// Options is what was inferred or given, as far as it is the same for all the files.
	Options map[string]string
	// Doubts says, by name, why some columns cannot be read without an option.
	Doubts map[string]string

	given map[string]string
	files []dfs.File
}

// inference is the work on one request.
type inference struct {
	Request
	options options
	sources []*source
	doubts  map[string]string
}

// Table returns the table that a path stands for.
func (s *Session) Table(r Request) (table *Table, err error) {
	in := &inference{Request: r, doubts: map[string]string{}}
	err = fault.Catch(func() {
		in.options = parseOptions(r.Options)
		files, root := s.find(r)
		if table = s.tables[r.Path]; table != nil && maps.Equal(table.given, r.Options) && slices.EqualFunc(table.files, files, sameFile) {
			return
		}
		table = in.table(files, root)
		if table.given, table.files = r.Options, files; s.tables == nil {
			s.tables = map[string]*Table{}
		}
		s.tables[r.Path] = table
	})
	if err != nil {
		return nil, s.reword(err)
	}
	return table, nil
}

func sameFile(a, b dfs.File) bool {
	return a.Path == b.Path && a.Size == b.Size && a.ModTime.Equal(b.ModTime) && a.Inode == b.Inode && a.Identity() == b.Identity()
}

func (in *inference) table(files []dfs.File, root dfs.Path) *Table {
	for i, f := range files {
		in.sources = append(in.sources, &source{File: f, store: in.Store, index: i})
	}
	in.parallel(len(files), func(_, i int) { in.sources[i].recognize(in.options) })
	if in.sources = slices.DeleteFunc(in.sources, func(s *source) bool { return s.kind == empty }); len(in.sources) == 0 {
		fault.Raisef("%s is empty, so it has no columns", in.Path)
	}
	first := in.sources[0]
	for _, s := range in.sources {
		if s.kind != first.kind {
			fault.Raisef("%s is %s, but %s is %s; pick files of one kind with a pattern, such as '*.csv'", first, first.kind, s, s.kind)
		}
	}
	table := &Table{Table: plan.Table{Name: in.Path}, Options: map[string]string{}, Doubts: in.doubts}
	switch first.kind {
	case delimited:
		table.Columns = in.delimitedColumns()
	case json:
		table.Columns = in.jsonColumns()
	default:
		table.Columns = in.storedColumns()
	}
	for _, s := range in.sources {
		s.spec.Columns = table.Columns
	}
	table.PartitionKeys, table.Storage = in.partition(root, table.Columns)
	in.options.requireColumns(slices.Concat(table.Columns, table.PartitionKeys))
	for key, value := range first.found {
		if !slices.ContainsFunc(in.sources, func(s *source) bool { other, ok := s.found[key]; return !ok || other != value }) {
			table.Options[key] = value
		}
	}
	maps.Copy(table.Options, in.Options)
	return table
}

// reword turns the advice of the readers, which is for tables, into options, and calls streams by their names.
func (s *Session) reword(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	pairs := []string{
		"if a backslash is no escape character in this file, set the property 'skep.csv.rfc4180'='true'",
		"if the file is whole, check the options 'quote' and 'escape'",
		"set the property 'skep.json.array'='true'", "add OPTIONS ('format'='json')",
		"set the table property 'skep.splittable'='false'", "add OPTIONS ('parallel'='false')",
		"the property 'separatorChar'", "the option 'delimiter'",
		"the property 'serialization.encoding'", "the option 'encoding'",
		"STORED AS and 'serialization.encoding'", "the options 'format' and 'encoding'",
		"check the table's columns, or if this is a title, set the table property 'skip.header.line.count'", "check the option 'skip'",
		"quote or escape it (ESCAPED BY)", "quote it",
		"but the table has", "but the file has",
		"or the file may be cut short", "the file may be cut short, or this is a footer to leave out with the option 'footer'",
	}
	for name, spooled := range s.spools {
		pairs = append(pairs, spooled.Path.Abs(), name)
	}
	if text := strings.NewReplacer(pairs...).Replace(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}
