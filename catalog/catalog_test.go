package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/dfs/disk/faulty"
	"github.com/skepdb/skep/internal/types"
)

func TestUnusedHomeIsNotTouched(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	c := open(t, home)
	c.StartUpkeep()
	c.Snapshot().Release()
	check(t, c.Close())
	if _, err := os.Stat(home); !errors.Is(err, os.ErrNotExist) {
		t.Fatal("the home was made")
	}
	c = open(t, home)
	equal(t, must(snapshot(t, c).Databases()), []string{"default"})
	equal(t, must(os.Stat(home)).Mode().Perm(), 0o700)
}

func TestRecordsSurviveReopening(t *testing.T) {
	home := t.TempDir()
	c := open(t, home)
	table := salesTable()
	table.Database, table.Name = "Shop", "Sales"
	table.Skew = &Skew{Columns: []string{"amount"}, Values: [][]string{{"1"}}}
	table.Storage.Buckets = Buckets{Columns: []string{"amount"}, SortColumns: []SortColumn{{"amount", true}}, Count: 4}
	table.ViewText = strings.Repeat("x", 1<<20) // too large to be inline in Badger
	update(t, c, func(tx *Tx) error {
		return errors.Join(tx.CreateDatabase(&Database{Name: "Shop"}), tx.CreateTable(table),
			tx.CreateFunction(&Function{Database: "shop", Name: "F", Class: "a.B"}),
			tx.PutRecord("jobs", "b", []byte("2")), tx.PutRecord("jobs", "a", nil), tx.PutRecord("jobs2", "a", []byte("3")))
	})
	for range 3 {
		s := snapshot(t, c)
		equal(t, must(s.Databases()), []string{"default", "shop"})
		equal(t, must(s.Tables("SHOP")), []string{"sales"})
		equal(t, must(s.Table("shop", "SALES")), table)
		equal(t, must(s.Functions()), []*Function{{Database: "shop", Name: "f", Class: "a.B"}})
		equal(t, must(s.Records("jobs", "")), []Record{{"a", []byte{}}, {"b", []byte("2")}})
		update(t, c, func(tx *Tx) error { return tx.PutRecord("other", "a", nil) })
		check(t, c.Close())
		c = open(t, home)
	}
}

func TestRecordRules(t *testing.T) {
	c := open(t, t.TempDir())
	update(t, c, func(tx *Tx) error {
		first, second := salesTable(), salesTable()
		check(t, tx.CreateTable(first))
		equal(t, errors.Is(tx.CreateTable(salesTable()), ErrExists), true)
		check(t, tx.PutPartition(first, first.NewPartition([]string{"2026", "north"})))
		check(t, tx.DropTable("default", "sales"))
		check(t, tx.CreateTable(second))
		equal(t, first.ID != second.ID, true)
		equal(t, len(must(tx.Partitions(first))), 0)

		check(t, tx.PutPartition(second, second.NewPartition([]string{"2026", "north"})))
		second.Database = "shop"
		failsWith(t, tx.AlterTable("default", "sales", second), "database shop does not exist")
		check(t, tx.CreateDatabase(&Database{Name: "shop"}))
		check(t, tx.AlterTable("default", "sales", second))
		equal(t, must(tx.Tables("default")), []string{})
		equal(t, len(must(tx.Partitions(must(tx.Table("shop", "sales"))))), 1)

		failsWith(t, tx.DropDatabase("shop"), "not empty")
		failsWith(t, tx.DropDatabase("default"), "cannot be dropped")
		failsWith(t, tx.DropFunction("shop", "f"), "does not exist")
		failsWith(t, tx.PutPartition(second, &Partition{Values: []string{"1"}}), "2 partition keys")
		failsWith(t, tx.PutRecord("jobs", strings.Repeat("k", 70_000), nil), "too large")
		return nil
	})
}

func TestPartitionsKeepTheirLayout(t *testing.T) {
	c := open(t, t.TempDir())
	table := salesTable()
	old := table.NewPartition([]string{"1", "a/b=c"})
	var moved *Partition
	update(t, c, func(tx *Tx) error {
		check(t, tx.CreateTable(table))
		check(t, tx.PutPartition(table, old))
		table.Columns = []Column{{Name: "n", Type: types.Int}}
		table.Storage.Location, table.Storage.Format = at("/new"), "orc"
		moved = table.NewPartition([]string{"10", DefaultPartition})
		moved.Storage.Location, moved.Properties = at("/elsewhere"), map[string]string{"numRows": "3"}
		return errors.Join(tx.AlterTable("default", "sales", table), tx.PutPartition(table, moved))
	})
	s := snapshot(t, c)
	equal(t, old.Storage.Location, at("/user/hive/warehouse/sales/year=1/region=a%2Fb%3Dc"))
	equal(t, must(s.Partitions(table)), []*Partition{old, moved})
	equal(t, must(s.PartitionValues(table, "1")), [][]string{{"1", "a/b=c"}})
	equal(t, must(s.Partition(table, []string{"10", ""})), moved)
}

func TestPartitionNames(t *testing.T) {
	keys := []Column{{Name: "TS"}, {Name: "k"}}
	for name, values := range map[string][]string{
		"ts=2026-01-02 03%3A04%3A05/k=100%25": {"2026-01-02 03:04:05", "100%"},
		"ts=%7Ba}%5B%5D/k=é%0A%23%27":         {"{a}[]", "é\n#'"},
		"ts=__HIVE_DEFAULT_PARTITION__":       {DefaultPartition},
	} {
		equal(t, PartitionName(keys, values), name)
		_, parsed, err := ParsePartitionName(name)
		check(t, err)
		equal(t, parsed, values)
	}
	_, values, _ := ParsePartitionName("k=5%x%4")
	equal(t, values, []string{"5%x%4"})
	_, _, err := ParsePartitionName("k=1/other")
	failsWith(t, err, "not a partition name")
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	home := t.TempDir()
	c := open(t, home)
	check(t, write(c, at("/a"), "old"))
	staged := must(stage(c, at("/"), "new"))
	cancelled, cancel := context.WithCancel(ctx)
	err := c.Update(cancelled, func(tx *Tx) error {
		defer cancel()
		return errors.Join(tx.CreateTable(salesTable()), tx.Remove(at("/a")), tx.Publish(staged, at("/b")))
	})
	equal(t, err, context.Canceled)
	equal(t, must(contents(c, at("/"))), map[string]string{"a": "old"})
	equal(t, must(snapshot(t, c).Tables("default")), []string{})
	check(t, c.Close())
	equal(t, len(replicaFiles(home)), 3)
}

// The writer's many exits flush, merge and checkpoint Badger's tables under the reader.
func TestSnapshotOutlivesOverwrites(t *testing.T) {
	home := t.TempDir()
	first := open(t, home)
	check(t, write(first, at("/t/a"), "old"))
	check(t, first.Close())
	c := open(t, home)
	before := snapshot(t, c)
	check(t, write(c, at("/t/a"), "mine"))
	for i := range 30 {
		other := open(t, home)
		check(t, write(other, at("/t/a"), fmt.Sprint(i)))
		if i%10 == 0 {
			check(t, other.db.Checkpoint(ctx))
		}
		check(t, other.Close())
	}
	equal(t, must(contentsIn(c, before, at("/t"))), map[string]string{"a": "old"})
	equal(t, must(contents(c, at("/t"))), map[string]string{"a": "29"})
	before.Release()
	equal(t, len(replicaFiles(home)), 3)
	if tables := must(filepath.Glob(home + "/catalog/*.sst")); len(tables) > 14 {
		t.Fatalf("%d tables were never merged", len(tables))
	}
}

func TestUnchangedCatalogIsNotReadAgain(t *testing.T) {
	c, d := openFaulty(t, t.TempDir())
	update(t, c, func(tx *Tx) error { return tx.CreateTable(salesTable()) })
	check(t, c.db.Checkpoint(ctx))
	must(snapshot(t, c).Table("default", "sales"))
	d.Fail(func(faulty.Op) error { return errors.New("touched") })
	must(snapshot(t, c).Table("default", "sales"))
}

func TestWriterBlocksOnlyWriters(t *testing.T) {
	home := t.TempDir()
	c := open(t, home)
	check(t, write(c, at("/a"), "1"))
	update(t, c, func(*Tx) error {
		other := open(t, home)
		equal(t, must(contents(other, at("/"))), map[string]string{"a": "1"})
		impatient, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		equal(t, other.Update(impatient, nil), context.DeadlineExceeded)
		return nil
	})
}

func TestTransactionLargerThanBadgerAllows(t *testing.T) {
	home := t.TempDir()
	c := open(t, home)
	value := []byte(strings.Repeat("v", 2000))
	update(t, c, func(tx *Tx) error {
		for i := range 3000 {
			check(t, tx.PutRecord("big", fmt.Sprint(i), value))
		}
		return nil
	})
	check(t, c.Close())
	equal(t, len(must(snapshot(t, open(t, home)).Records("big", ""))), 3000)
	equal(t, len(must(filepath.Glob(home+"/nodes/node1/log/*"))), 2) // it has caused a checkpoint
}
