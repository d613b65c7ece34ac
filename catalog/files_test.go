package catalog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/skepdb/skep/dfs"
)

func TestListingAndGlobs(t *testing.T) {
	inBoth(t, func(t *testing.T, c *Catalog, root dfs.Path) {
		for _, name := range strings.Fields("a/1.csv a/2.txt a/_SUCCESS a/.x a-b/3.csv _tmp/4.csv b/c/5.csv x[1]") {
			check(t, write(c, root.Join(name), name))
		}
		s := snapshot(t, c)
		equal(t, paths(must(s.List(root)), root), "_tmp a a-b b x[1]")
		equal(t, paths(must(s.DataFiles(root)), root), "a/1.csv a/2.txt a-b/3.csv b/c/5.csv x[1]")
		equal(t, paths(must(s.DataFiles(root.Join("_tmp"))), root), "_tmp/4.csv")
		for pattern, want := range map[string]string{
			"*/*.csv":          "_tmp/4.csv a-b/3.csv a/1.csv",
			"{a,b/c}/?.csv":    "a/1.csv b/c/5.csv",
			"a/[!1].{t{x,y}t}": "a/2.txt",
			"{a,a}/[0-1]*":     "a/1.csv",
			"x[1]":             "x[1]",
			`x\[?\]`:           "x[1]",
		} {
			equal(t, paths(must(s.Glob(root.Join(pattern))), root), want)
		}
		_, err := s.Glob(root.Join("*.none"))
		equal(t, errors.Is(err, ErrNotFound), true)
		_, err = s.Glob(root.Join(strings.Repeat("{a,b}", 30)))
		failsWith(t, err, "alternatives")
	})
}

func TestTransactionSeesItsOwnFileChanges(t *testing.T) {
	inBoth(t, func(t *testing.T, c *Catalog, root dfs.Path) {
		for _, name := range strings.Fields("t/p=1/a t/p=2/b t2/c u/d") {
			check(t, write(c, root.Join(name), name))
		}
		// These two are staged inside folders that the transaction removes and renames.
		first, second := must(stage(c, root.Join("t/p=1"), "first")), must(stage(c, root.Join("u"), "second"))
		update(t, c, func(tx *Tx) error {
			check(t, tx.Rename(root.Join("t/p=2"), root.Join("kept/p=2")))
			check(t, tx.Clear(root.Join("t")))
			equal(t, paths(must(tx.List(root.Join("t"))), root), "")
			check(t, tx.Rename(root.Join("u"), root.Join("v")))
			check(t, tx.Publish(first, root.Join("t/p=1/a")))
			check(t, tx.Publish(second, root.Join("u/d")))
			check(t, tx.Remove(root.Join("v/d")))
			check(t, tx.Rename(root.Join("v"), root.Join("kept/v")))
			equal(t, paths(must(tx.DataFiles(root)), root), "kept/p=2/b t/p=1/a t2/c u/d")

			equal(t, errors.Is(tx.Rename(root.Join("t"), root.Join("t2")), ErrExists), true)
			failsWith(t, tx.Rename(root.Join("t"), root.Join("t/x")), "into itself")
			failsWith(t, tx.Mkdir(root.Join("t2/c/x")), "is a file")
			failsWith(t, tx.Publish(first, root.Join("again")), "not a staged file")
			failsWith(t, tx.Publish(must(tx.Stat(root.Join("t2/c"))), root.Join("alias")), "not a staged file")
			return nil
		})
		c.Store().Discard(first, second)
		equal(t, must(contents(c, root)), map[string]string{"kept/p=2/b": "t/p=2/b", "t/p=1/a": "first", "t2/c": "t2/c", "u/d": "second"})
		if root.IsLocal() {
			equal(t, temporaries(root), nil)
		}
		update(t, c, func(tx *Tx) error { return tx.Remove(root) })
	})
}

func temporaries(root dfs.Path) (found []string) {
	_ = filepath.WalkDir(root.Abs(), func(name string, _ os.DirEntry, _ error) error {
		if strings.HasPrefix(filepath.Base(name), dfs.TemporaryPrefix) {
			found = append(found, name)
		}
		return nil
	})
	return found
}

func TestAppendKeepsOlderVersions(t *testing.T) {
	c := open(t, t.TempDir())
	check(t, write(c, at("/log"), "one,"))
	before, more := stat(c, at("/log")), must(stage(c, at("/"), "two"))
	update(t, c, func(tx *Tx) error { return tx.Append(more, at("/log")) })
	after := stat(c, at("/log"))
	equal(t, must(read(c, before))+"|"+must(read(c, after)), "one,|one,two")
	equal(t, before.Identity() != after.Identity(), true)
}

func TestGuardKeepsForeignFiles(t *testing.T) {
	c := open(t, t.TempDir())
	root := dfs.LocalPath(t.TempDir())
	create := func(names ...string) {
		for _, name := range names {
			check(t, os.MkdirAll(root.Join(name).Dir().Abs(), 0o777))
			check(t, os.WriteFile(root.Join(name).Abs(), []byte("theirs"), 0o666))
		}
	}
	wipe := func() error { return c.Update(ctx, func(tx *Tx) error { return tx.Clear(root) }) }

	check(t, write(c, root.Join("loaded.csv"), "ours"))
	create("part-r-00000", "k=1/000000_0", "000001_0_copy_2.gz", "_SUCCESS", ".part-r-00000.crc", "part-00000-ab12.snappy.parquet")
	check(t, wipe())
	equal(t, len(must(os.ReadDir(root.Abs()))), 0)

	for _, name := range []string{"thesis.tex", "k=1/.notes", "part-list.xlsx", "202401_1.csv", "loaded.csv"} {
		check(t, write(c, root.Join("loaded.csv"), "ours"))
		create(name)
		failsWith(t, wipe(), "refusing", name)
		failsWith(t, c.Update(ctx, func(tx *Tx) error { return tx.Remove(root) }), name)
		equal(t, string(must(os.ReadFile(root.Join(name).Abs()))), "theirs")
		update(t, c, func(tx *Tx) error { return tx.RemoveUnguarded(root.Join(name)) })
	}
}

func TestMissingPathThatIsLocal(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(dir+"/a.csv", nil, 0o666))
	t.Chdir(dir)
	s := snapshot(t, open(t, t.TempDir()))
	for _, text := range []string{dir, dir + "/*.csv", "a.csv"} {
		_, err := s.Glob(must(dfs.Resolver{}.Resolve(text)))
		failsWith(t, err, "on the local disk", "file://"+dir)
		equal(t, errors.Is(err, ErrNotFound), true)
	}
	check(t, syscall.Mkfifo(dir+"/pipe", 0o666))
	_, err := s.DataFiles(dfs.LocalPath(dir + "/pipe"))
	failsWith(t, err, "neither a regular file")
}
