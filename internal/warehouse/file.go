package warehouse

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/infer"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// File implements bind.Catalog.
func (s *Scope) File(file *ast.File) (*plan.Table, error) {
	table, err := s.Infer(file)
	if err != nil {
		return nil, err
	}
	return &table.Table, nil
}

// Infer makes a table of the files that a path names.
func (s *Scope) Infer(file *ast.File) (*infer.Table, error) {
	return s.Inferred.Table(infer.Request{
		Context: s.Context, Path: file.Path, Options: file.Options, Workers: s.Settings.Number(settings.Workers),
		Store: s.Catalog.Store(), Resolver: s.Settings.Resolver(), Glob: s.Reader().Glob, Noticef: s.Noticef,
		List: func(folder dfs.Path) []dfs.File { return s.filesToRead(&catalog.Table{}, folder) },
	})
}
