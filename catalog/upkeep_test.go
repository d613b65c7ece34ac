package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk/faulty"
)

// filledHome returns a closed home, and the files under /t.
func filledHome(t *testing.T) (string, map[string]string) {
	home, want := t.TempDir(), map[string]string{}
	c := open(t, home)
	for i := range 8 {
		want[fmt.Sprint(i)] = fmt.Sprint("file ", i)
		check(t, write(c, at("/t").Join(fmt.Sprint(i)), want[fmt.Sprint(i)]))
	}
	check(t, c.Close())
	return home, want
}

func isHealthy(t *testing.T, c *Catalog, repair bool) bool {
	report := must(c.Fsck(ctx, repair))
	equal(t, strings.Contains(report.String(), "HEALTHY"), report.Healthy())
	return report.Healthy()
}

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func damageAll(t *testing.T, dir string) {
	check(t, filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && must(entry.Info()).Size() > 0 {
			flipByte(t, name, 0)
		}
		return err
	}))
}

func TestAnyTwoNodesMayBeLost(t *testing.T) {
	for name, lose := range map[string]func(dir string){
		"deleted": func(dir string) { check(t, os.RemoveAll(dir)) },
		"emptied": func(dir string) { check(t, errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777))) },
		"rotten":  func(dir string) { damageAll(t, dir) },
	} {
		t.Run(name, func(t *testing.T) {
			home, want := filledHome(t)
			for _, pair := range [][]string{{"node1", "node2"}, {"node3", "node4"}, {"node1", "node3"}} {
				lose(home + "/nodes/" + pair[0])
				lose(home + "/nodes/" + pair[1])
				c := open(t, home)
				equal(t, isHealthy(t, c, false), false)
				want[pair[1]] = pair[0]
				check(t, write(c, at("/t").Join(pair[1]), pair[0]))
				equal(t, must(contents(c, at("/t"))), want)
				equal(t, isHealthy(t, c, true), true)
				check(t, c.Close())
				equal(t, len(replicaFiles(home)), 3*len(want))
			}
		})
	}
}

func TestLossOfEveryNodeNamesFileAndBlock(t *testing.T) {
	home, _ := filledHome(t)
	check(t, os.RemoveAll(home+"/nodes"))
	c := open(t, home)
	f := stat(c, at("/t/3"))
	_, err := read(c, f)
	failsWith(t, err, "/t/3", string(f.Blocks[0].ID))
	report := must(c.Fsck(ctx, true))
	failsWith(t, errors.New(report.String()), "/t/3: block "+string(f.Blocks[0].ID)+" has 0 of 3", "CORRUPT")
	update(t, c, func(tx *Tx) error { return tx.Remove(at("/t")) })
	check(t, write(c, at("/new"), "new"))
	equal(t, isHealthy(t, c, false), true)
}

func TestUpkeepReplacesALostNodeAndScrubs(t *testing.T) {
	home, want := filledHome(t)
	c := open(t, home)
	c.startUpkeep(time.Millisecond)
	b := stat(c, at("/t/0")).Blocks[0]
	flipByte(t, replicaPath(home, b, 2), 0) // where no read looks
	check(t, os.Rename(filepath.Join(home, "nodes", b.Nodes[0]), t.TempDir()+"/gone"))
	eventually(t, func() bool { return isHealthy(t, c, false) })
	equal(t, must(contents(c, at("/t"))), want)
	failsWith(t, errors.New(must(c.Nodes()).String()), b.Nodes[0]+"  down   0 ")
}

func TestCommitSurvivesANodeThatCannotSync(t *testing.T) {
	home, want := filledHome(t)
	c, d := openFaulty(t, home)
	d.Fail(func(op faulty.Op) error {
		if op.Kind == "sync" && strings.Contains(op.Path, "node2") {
			return syscall.EIO
		}
		return nil
	})
	for i := range 4 {
		want[fmt.Sprint(i)] = "new"
		check(t, write(c, at("/t").Join(fmt.Sprint(i)), "new"))
	}
	check(t, c.maintain(ctx))
	equal(t, isHealthy(t, c, false), true)
	equal(t, must(c.Nodes())[1].Replicas, 0)
	equal(t, must(contents(c, at("/t"))), want)
}

func TestSweepSparesWhatIsStagedOrRead(t *testing.T) {
	home, want := filledHome(t)
	busy, crashed, sweeper := open(t, home), open(t, home), open(t, home)
	reading := snapshot(t, busy)
	must(reading.Databases())
	staged := must(stage(busy, at("/"), "staged"))
	local := dfs.LocalPath(t.TempDir())
	crashed.Store().Abandon(must(stage(crashed, at("/"), "orphan")), must(stage(crashed, local, "orphan")))
	check(t, crashed.Close())

	update(t, sweeper, func(tx *Tx) error { return tx.Remove(at("/t")) })
	check(t, sweeper.Close())
	equal(t, len(replicaFiles(home)), 3*(len(want)+1))
	equal(t, temporaries(local), nil)
	equal(t, must(contentsIn(busy, reading, at("/t"))), want)
	update(t, busy, func(tx *Tx) error { return tx.Publish(staged, at("/kept")) })
	reading.Release()
	check(t, busy.Close())
	equal(t, len(replicaFiles(home)), 3)
}

func TestFullDisk(t *testing.T) {
	home, want := filledHome(t)
	c, d := openFaulty(t, home)
	d.SetFree(1 << 20)
	failsWith(t, write(c, at("/t/0"), "new"), "disk is full")
	update(t, c, func(tx *Tx) error { return tx.Remove(at("/t/1")) }) // the reserve is for this
	delete(want, "1")

	d.Fail(func(op faulty.Op) error {
		if op.Kind == "write" {
			return syscall.ENOSPC
		}
		return nil
	})
	failsWith(t, c.Update(ctx, func(tx *Tx) error { return tx.Remove(at("/t")) }), "disk is full")
	check(t, c.Close())
	c = openOn(t, d, home)
	equal(t, must(contents(c, at("/t"))), want)
	d.Fail(nil)
	d.SetFree(-1)
	check(t, write(c, at("/after"), "room again"))
	equal(t, isHealthy(t, c, false), true)
}

func TestNodesComeAndGo(t *testing.T) {
	home, want := filledHome(t)
	c, other := open(t, home), open(t, home)
	check(t, c.SetReplication(ctx, 1, at("/t/0"), at("/t/1")))
	equal(t, len(replicaFiles(home)), 20)
	old := snapshot(t, other)
	must(old.Databases())

	occupied := t.TempDir()
	check(t, os.WriteFile(occupied+"/thesis", nil, 0o666))
	_, err := c.AddNode(ctx, occupied)
	failsWith(t, err, "empty folder")
	equal(t, must(c.AddNode(ctx, t.TempDir()+"/new")), "node5")
	for _, n := range must(c.Nodes()) {
		equal(t, n.Replicas, 4)
	}
	equal(t, must(c.Rebalance(ctx)), 0)

	must(c.AddNode(ctx, t.TempDir()))
	last := t.TempDir()
	must(c.AddNode(ctx, last))
	update(t, c, func(tx *Tx) error { return tx.Remove(at("/t/1")) })
	for _, name := range []string{"node1", "node2", "node3", "node4"} {
		check(t, c.RemoveNode(ctx, name))
	}
	failsWith(t, c.RemoveNode(ctx, "node7"), "too few nodes")
	failsWith(t, c.RemoveNode(ctx, "node1"), "no data node")
	equal(t, must(contentsIn(other, old, at("/t"))), want)
	check(t, write(other, at("/t/1"), want["1"]))
	equal(t, isHealthy(t, c, false), true)
	equal(t, must(c.Nodes())[2].Dir, last)

	check(t, errors.Join(c.Close(), other.Close(), os.RemoveAll(home+"/catalog")))
	c = open(t, home)
	must(c.Recover(ctx))
	equal(t, must(contents(c, at("/t"))), want)
	equal(t, slices.ContainsFunc(must(os.ReadDir(home+"/nodes")), os.DirEntry.IsDir), false)
}
