package report

import (
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// describeFile lists the columns of files that have no table, and then the options that would read them so.
func describeFile(s *warehouse.Scope, file *ast.File) Report {
	table, err := s.Infer(file)
	if err != nil {
		warehouse.Fail(file, "%v", err)
	}
	d := newDescription()
	for _, f := range table.Columns {
		d.padded(f.Name, f.Type.String(), table.Doubts[f.Name])
	}
	for _, f := range table.PartitionKeys {
		d.padded(f.Name, f.Type.String(), "from folder names")
	}
	d.add("", "", "")
	d.add(pad("# Read with"), table.Clause(), "")
	return d.Report
}
