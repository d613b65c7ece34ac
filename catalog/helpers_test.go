package catalog

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
	"github.com/skepdb/skep/dfs/disk/faulty"
	"github.com/skepdb/skep/internal/types"
)

var (
	ctx = context.Background()
	at  = dfs.StorePath
)

// rounds returns short, or long when SKEP_SOAK is set.
func rounds(short, long int) int {
	if os.Getenv("SKEP_SOAK") != "" {
		return long
	}
	return short
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func failsWith(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got error %v, want one with %q", err, word)
		}
	}
}

// hastyDisk saves the time of syncing, in tests that cut no power.
type hastyDisk struct{ disk.OS }

func (d hastyDisk) Sync(name string) error {
	_, err := d.Stat(name)
	return err
}

func (d hastyDisk) SyncDevice(name string) error { return d.Sync(name) }

func open(t testing.TB, home string) *Catalog { return openOn(t, hastyDisk{}, home) }

func openOn(t testing.TB, d disk.FS, home string) *Catalog {
	c := must(OpenOn(d, home))
	t.Cleanup(func() { c.Close() })
	return c
}

func openFaulty(t testing.TB, home string) (*Catalog, *faulty.Disk) {
	d := faulty.New(t.TempDir())
	return openOn(t, d, home), d
}

func update(t testing.TB, c *Catalog, change func(*Tx) error) {
	t.Helper()
	check(t, c.Update(ctx, change))
}

func snapshot(t testing.TB, c *Catalog) *Snapshot {
	s := c.Snapshot()
	t.Cleanup(s.Release)
	return s
}

func stage(c *Catalog, folder dfs.Path, text string) (dfs.File, error) {
	return c.Store().Stage(ctx, strings.NewReader(text), folder, dfs.WriteOptions{})
}

// write puts a file in place of any other.
func write(c *Catalog, p dfs.Path, text string) error {
	staged, err := stage(c, p.Dir(), text)
	if err != nil {
		return err
	}
	defer c.Store().Discard(staged)
	return c.Update(ctx, func(tx *Tx) error {
		if err := tx.Remove(p); err != nil {
			return err
		}
		return tx.Publish(staged, p)
	})
}

func read(c *Catalog, f dfs.File) (string, error) {
	r := c.Store().Open(f)
	defer r.Close()
	data, err := io.ReadAll(io.NewSectionReader(r, 0, f.Size))
	return string(data), err
}

// contentsIn returns the text of each data file below p, by relative path.
func contentsIn(c *Catalog, view FileView, p dfs.Path) (map[string]string, error) {
	found, err := view.DataFiles(p)
	texts := map[string]string{}
	for _, f := range found {
		name, _ := f.Path.Rel(p)
		if texts[name], err = read(c, f); err != nil {
			return nil, err
		}
	}
	return texts, err
}

func contents(c *Catalog, p dfs.Path) (map[string]string, error) {
	s := c.Snapshot()
	defer s.Release()
	return contentsIn(c, s, p)
}

func stat(c *Catalog, p dfs.Path) dfs.File {
	s := c.Snapshot()
	defer s.Release()
	return must(s.Stat(p))
}

func paths(found []dfs.File, below dfs.Path) string {
	var names []string
	for _, f := range found {
		name, _ := f.Path.Rel(below)
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func replicaFiles(home string) []string {
	return must(filepath.Glob(filepath.Join(home, "nodes", "*", "blocks", "*")))
}

func replicaPath(home string, b dfs.Block, i int) string {
	return filepath.Join(home, "nodes", b.Nodes[i], "blocks", string(b.ID))
}

func flipByte(t testing.TB, name string, offset int) {
	data := must(os.ReadFile(name))
	data[offset] ^= 0x10
	check(t, os.WriteFile(name, data, 0o666))
}

func salesTable() *Table {
	return &Table{
		Database: DefaultDatabase, Name: "sales", Kind: Managed,
		Columns:       []Column{{Name: "amount", Type: types.Decimal(10, 2), Comment: "net"}, {Name: "tags", Type: types.Array(types.String)}},
		PartitionKeys: []Column{{Name: "year", Type: types.Int}, {Name: "region", Type: types.String}},
		Storage:       Storage{Location: Warehouse().Join("sales"), Format: "text"},
	}
}

// inBoth runs a test on a folder in the block store, and on one on the local disk.
func inBoth(t *testing.T, test func(t *testing.T, c *Catalog, root dfs.Path)) {
	t.Run("store", func(t *testing.T) { test(t, open(t, t.TempDir()), at("/data")) })
	t.Run("local", func(t *testing.T) { test(t, open(t, t.TempDir()), dfs.LocalPath(t.TempDir()).Join("data")) })
}
