package catalog

import (
	"errors"
	"fmt"
	"testing"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

func BenchmarkDDL(b *testing.B) {
	c := openOn(b, disk.OS{}, b.TempDir())
	for i := 0; b.Loop(); i++ {
		table := salesTable()
		table.Name = fmt.Sprint("t", i)
		update(b, c, func(tx *Tx) error { return errors.Join(tx.CreateTable(table), tx.Mkdir(at(table.Name))) })
	}
}

func BenchmarkSmallInsert(b *testing.B) {
	c := openOn(b, disk.OS{}, b.TempDir())
	for i := 0; b.Loop(); i++ {
		check(b, write(c, at("/t").Join(fmt.Sprint(i)), "1\n"))
	}
}

func BenchmarkReadOnlyStatement(b *testing.B) {
	c := openOn(b, disk.OS{}, b.TempDir())
	update(b, c, func(tx *Tx) error { return tx.CreateTable(salesTable()) })
	check(b, c.db.Checkpoint(ctx))
	for b.Loop() {
		s := c.Snapshot()
		must(s.Table("default", "sales"))
		s.Release()
	}
}

// BenchmarkSession is a whole session on a table with ten files in each partition.
func BenchmarkSession(b *testing.B) {
	for _, partitions := range []int{1, 10_000} {
		home, table := b.TempDir(), salesTable()
		c := openOn(b, disk.OS{}, home)
		update(b, c, func(tx *Tx) error {
			err := tx.CreateTable(table)
			for i := range partitions {
				p := table.NewPartition([]string{fmt.Sprint(i), "r"})
				err = errors.Join(err, tx.PutPartition(table, p), tx.Mkdir(p.Storage.Location))
				for j := range 10 {
					block := dfs.Block{ID: dfs.BlockID(fmt.Sprint("aaaaaaaaaaaaa-", i, j)), Size: 1, Nodes: []string{"node1", "node2", "node3"}}
					f := dfs.File{Size: 1, BlockSize: dfs.DefaultBlockSize, Replication: 3, Blocks: []dfs.Block{block}}
					err = errors.Join(err, tx.putFile(p.Storage.Location.Join(fmt.Sprintf("%06d_0", j)), f))
				}
			}
			return err
		})
		check(b, c.Close())
		b.Run(fmt.Sprint("pruned query/", partitions), func(b *testing.B) {
			for b.Loop() {
				c := must(Open(home))
				s := c.Snapshot()
				t := must(s.Table("default", "sales"))
				must(s.DataFiles(must(s.Partition(t, must(s.PartitionValues(t))[0])).Storage.Location))
				s.Release()
				c.Close()
			}
		})
		b.Run(fmt.Sprint("insert/", partitions), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				c := must(Open(home))
				check(b, errors.Join(write(c, at("/t").Join(fmt.Sprint(i)), "1\n"), c.Close()))
			}
		})
	}
}
