package catalog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/dfs"
)

func TestLostCatalogIsRefusedThenRecovered(t *testing.T) {
	inCatalog := func(home, pattern string) string { return must(filepath.Glob(home + "/catalog/" + pattern))[0] }
	for name, lose := range map[string]func(home string){
		"deleted": func(home string) { check(t, os.RemoveAll(home+"/catalog")) },
		"with all but a node": func(home string) {
			for _, part := range []string{"catalog", "locks", "nodes/node2/log", "nodes/node3/log", "nodes/node4/log"} {
				check(t, os.RemoveAll(filepath.Join(home, part)))
			}
		},
		"rotten":          func(home string) { damageAll(t, home+"/catalog") },
		"table flipped":   func(home string) { flipByte(t, inCatalog(home, "*.sst"), 20) },
		"table deleted":   func(home string) { check(t, os.Remove(inCatalog(home, "*.sst"))) },
		"manifest is cut": func(home string) { check(t, os.Truncate(inCatalog(home, "MANIFEST"), 8)) },
	} {
		t.Run(name, func(t *testing.T) {
			home, want := filledHome(t)
			c := open(t, home)
			equal(t, must(c.Recover(ctx)).Needed, false)
			for _, name := range []string{"a", "b", "c"} {
				check(t, c.db.Checkpoint(ctx))
				check(t, write(c, at("/t").Join(name), name))
				want[name] = name
			}
			check(t, c.Close())
			lose(home)

			c = open(t, home)
			_, readErr := contents(c, at("/t"))
			_, fsckErr := c.Fsck(ctx, true)
			for _, err := range []error{readErr, fsckErr, write(c, at("/x"), "x"), c.maintain(ctx)} {
				failsWith(t, err, "skep recover")
			}
			check(t, c.Close())
			equal(t, len(replicaFiles(home)), 3*len(want))

			c = open(t, home)
			equal(t, *must(c.Recover(ctx)), RecoveryReport{Needed: true, Files: len(want)})
			equal(t, isHealthy(t, c, true), true)
			check(t, c.Close())
			equal(t, must(contents(open(t, home), at("/t"))), want)
		})
	}
}

// rewindCatalog returns a home whose catalog is a backup from before /t/later was written.
func rewindCatalog(t *testing.T, checkpoints int) (string, map[string]string) {
	home, want := filledHome(t)
	backup := t.TempDir()
	check(t, os.CopyFS(backup, os.DirFS(home+"/catalog")))
	c := open(t, home)
	check(t, write(c, at("/t/later"), "later"))
	for range checkpoints {
		check(t, c.db.Checkpoint(ctx))
	}
	check(t, errors.Join(c.Close(), os.RemoveAll(home+"/catalog"), os.Rename(backup, home+"/catalog")))
	return home, want
}

func TestOlderCatalogCatchesUp(t *testing.T) {
	for checkpoints := range 4 {
		home, want := rewindCatalog(t, checkpoints)
		if checkpoints%2 == 0 {
			check(t, os.RemoveAll(home+"/locks"))
		}
		want["later"] = "later"
		c := open(t, home)
		equal(t, isHealthy(t, c, true), true)
		check(t, c.Close())
		equal(t, must(contents(open(t, home), at("/t"))), want)
	}
}

func TestBlocksOutliveAnOlderCatalogWithNoLog(t *testing.T) {
	for _, headKnows := range []bool{true, false} {
		home, want := rewindCatalog(t, 0)
		for _, segment := range must(filepath.Glob(home + "/nodes/*/log/*")) {
			check(t, os.Remove(segment))
		}
		c := open(t, home)
		if headKnows {
			failsWith(t, write(c, at("/x"), "x"), "skep recover")
			equal(t, *must(c.Recover(ctx)), RecoveryReport{Needed: true, Files: len(want), LostCommits: 1, Quarantined: 3})
		} else {
			check(t, os.RemoveAll(home+"/locks"))
		}
		equal(t, isHealthy(t, c, true), true)
		equal(t, must(contents(c, at("/t"))), want)
		equal(t, len(must(filepath.Glob(home+"/nodes/*/lost+found/*"))), 3)
	}
}

func TestNewerHomeIsRefused(t *testing.T) {
	for _, name := range []string{"catalog/SEAL", "nodes/node3/node.json"} {
		home, _ := filledHome(t)
		name = filepath.Join(home, name)
		check(t, os.WriteFile(name, []byte(strings.Replace(string(must(os.ReadFile(name))), `"version":1`, `"version":2`, 1)), 0o666))
		c := open(t, home)
		_, readErr := contents(c, at("/t"))
		_, recoverErr := c.Recover(ctx)
		for _, err := range []error{readErr, recoverErr, write(c, at("/x"), "x")} {
			failsWith(t, err, "format version 2", "upgrade skep")
			equal(t, errors.Is(err, dfs.ErrNewerFormat), true)
		}
	}
}

// testdata/home-v1 must open for ever, and must never be made again. It has a checkpoint, tables in Badger,
// and a commit that is only in the log.
func TestFirstFormatStillOpens(t *testing.T) {
	for _, recovering := range []bool{false, true} {
		home := t.TempDir()
		check(t, os.CopyFS(home, os.DirFS("testdata/home-v1")))
		c := open(t, home)
		if recovering {
			check(t, os.RemoveAll(home+"/catalog"))
			must(c.Recover(ctx))
		}
		s := snapshot(t, c)
		table, want := must(s.Table("default", "sales")), salesTable()
		want.ID, want.Created = table.ID, table.Created
		equal(t, table, want)
		equal(t, must(s.Partitions(table)), []*Partition{want.NewPartition([]string{"2026", "north"})})
		equal(t, must(contents(c, Warehouse())), map[string]string{
			"sales/year=2026/region=north/000000_0": "1.50\x01a\x02b\n", "sales/year=2026/region=north/000001_0": "2.25\x01c\n",
		})
		equal(t, isHealthy(t, c, false), true)
		check(t, write(c, at("/new"), "new"))
	}
}
