package ddl

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// Msck compares a table's partitions with its folders, repairs them if asked, and returns Hive's report.
func Msck(s *warehouse.Scope, msck *ast.Msck) (lines []string) {
	s.Update(func(c *warehouse.Change) {
		t := c.NeedStored(msck.Table, "MSCK")
		if len(t.PartitionKeys) == 0 {
			return
		}
		var repairs []string
		note := func(heading, repair string, partitions []*catalog.Partition, repaired bool) {
			for _, p := range partitions {
				name := t.Name + ":" + catalog.PartitionName(t.PartitionKeys, p.Values)
				if heading += "\t" + name; repaired {
					repairs = append(repairs, "Repair: "+repair+" "+name)
				}
			}
			if len(partitions) > 0 {
				lines = append(lines, heading)
			}
		}
		unknown, missing := unknownPartitions(c, t, msck), missingPartitions(c, t, msck.Partition)
		add, drop := msck.Repair && msck.Add, msck.Repair && msck.Drop
		note("Partitions not in metastore:", "Added partition to metastore", unknown, add)
		note("Partitions missing from filesystem:", "Dropped partition from metastore", missing, drop)
		lines = append(lines, repairs...)
		for i := 0; drop && i < len(missing); i++ {
			fault.Check(c.Tx.DropPartition(t, missing[i].Values))
		}
		for i := 0; add && i < len(unknown); i++ {
			c.PutPartition(t, unknown[i])
		}
	})
	return lines
}

func missingPartitions(c *warehouse.Change, t *catalog.Table, spec ast.PartitionSpec) []*catalog.Partition {
	return slices.DeleteFunc(c.Matching(t, spec), func(p *catalog.Partition) bool {
		return !warehouse.Optional(c.Tx.Stat(p.Storage.Location)).Path.IsZero()
	})
}

// unknownPartitions returns those that have a folder named key=value/... and are not in the catalog.
func unknownPartitions(c *warehouse.Change, t *catalog.Table, msck *ast.Msck) (unknown []*catalog.Partition) {
	wanted := c.Values(t, msck.Partition)
	taken := map[dfs.Path]bool{}
	for _, p := range c.Matching(t, nil) {
		taken[p.Storage.Location] = true
	}
	var visit func(folder dfs.Path, values []string)
	visit = func(folder dfs.Path, values []string) {
		if taken[folder] {
			return
		} else if len(values) == len(t.PartitionKeys) {
			if c.FindPartition(t, values) == nil {
				p := t.NewPartition(values)
				p.Storage.Location = folder
				unknown = append(unknown, p)
			}
			return
		}
		entries, err := c.Tx.List(folder)
		if err != nil {
			if _, why := c.Tx.DataFiles(folder); warehouse.IsMisplaced(why) {
				fault.Raise(why)
			}
		}
		key := t.PartitionKeys[len(values)]
		for _, f := range warehouse.Optional(entries, err) {
			keys, found, err := catalog.ParsePartitionName(f.Path.Base())
			if !f.IsDir || err != nil || !strings.EqualFold(keys[0], key.Name) {
				if !dfs.IsHidden(f.Path.Base()) && !taken[f.Path] {
					c.Noticef("Skipping %s, which is not a folder named %s=VALUE.", f.Path, key.Name)
				}
				continue
			}
			normal, valid := c.Normal(key.Type, found[0])
			if !valid && c.Settings.Is(settings.MsckValidation, "throw") {
				fail(msck, "the folder %s has a value that is not %s; SET %s=skip leaves it out", f.Path, key.Type, settings.MsckValidation)
			} else if want := wanted[len(values)]; valid && (want == "" || want == normal) {
				visit(f.Path, append(slices.Clip(values), found[0]))
			}
		}
	}
	visit(t.Storage.Location, nil)
	return unknown
}
