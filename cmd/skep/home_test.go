package main

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// firstHome returns a folder with a copy of the home that skep 0.1.0 made from testdata/home-v1.sql. Never make it again.
func firstHome(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "home"), os.DirFS("testdata/home-v1")))
	return dir
}

func expectFirstRows(t *testing.T, dir string) {
	t.Helper()
	const want = "1\tfig\t1.50\t[\"sweet\"]\n2\tnut\tNULL\t[]\n" + "one two\ntwo\n" + "1\t3\t2026-01-01\n2\t4\t2026-01-02\n1\t5\t2026-01-02\n" + "fig\t8\nnut\t4\n" + "one\t1\ntwo\t2\n"
	const script = `SELECT * FROM items; SELECT * FROM notes; SELECT * FROM shop.sales ORDER BY n;
		SELECT * FROM sold ORDER BY name; SELECT * FROM words ORDER BY word`
	if got := succeed(t, dir, "-e", script); got != want {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
}

func expectFailure(t *testing.T, dir, part string, args ...string) {
	t.Helper()
	if out, err := command(t, dir, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), part) {
		t.Errorf("skep %s ended with %v and printed %s, want a failure with %q", args, err, out, part)
	}
}

func glob(t *testing.T, dir, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "home", pattern))
	if paths == nil {
		t.Fatalf("the home has no %s", pattern)
	}
	return paths
}

func TestFirstHomeStillOpens(t *testing.T) {
	t.Parallel()
	for _, recovering := range []bool{false, true} {
		dir := firstHome(t)
		if recovering {
			must(t, os.RemoveAll(filepath.Join(dir, "home", "catalog")))
			expectFailure(t, dir, "skep recover", "-e", "SHOW TABLES")
			succeed(t, dir, "recover")
		}
		expectFirstRows(t, dir)
		succeed(t, dir, "fsck")
		const grow = "INSERT INTO notes VALUES ('two'); ALTER MATERIALIZED VIEW words REBUILD; SELECT n FROM words ORDER BY word"
		if got := succeed(t, dir, "-e", grow); got != "1\n3\n" {
			t.Errorf("after a rebuild the counts are %q", got)
		}
	}
}

func TestNewerHomeIsRefused(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"catalog/SEAL", "nodes/*/node.json"} {
		dir := firstHome(t)
		for _, path := range glob(t, dir, pattern) {
			text, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, bytes.Replace(text, []byte(`"version":1`), []byte(`"version":2`), 1), 0o600))
		}
		for _, args := range [][]string{{"-e", "SELECT * FROM items"}, {"-e", "DROP TABLE items"}, {"fsck", "--repair"}, {"recover"}} {
			expectFailure(t, dir, "upgrade skep", args...)
		}
	}
}

func corrupt(t *testing.T, paths []string) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		data[0]++
		must(t, os.WriteFile(path, data, 0o600))
	}
}

func removeAll(t *testing.T, paths []string) {
	for _, path := range paths {
		must(t, os.Remove(path))
	}
}

func TestAnyTwoReplicasMayBeLost(t *testing.T) {
	t.Parallel()
	dir := firstHome(t)
	corrupt(t, glob(t, dir, "nodes/node1/blocks/*"))
	removeAll(t, glob(t, dir, "nodes/node2/blocks/*"))
	expectFailure(t, dir, "node2: missing", "fsck")
	expectFirstRows(t, dir)
	succeed(t, dir, "fsck", "--repair")
	succeed(t, dir, "fsck")

	corrupt(t, glob(t, dir, "nodes/*/blocks/*"))
	expectFailure(t, dir, "/warehouse/items/000000_0", "-e", "SELECT * FROM items")
	expectFailure(t, dir, "/warehouse/items/000000_0", "fsck", "--repair")
}

func TestIdleSessionRestoresReplicas(t *testing.T) {
	t.Parallel()
	dir := firstHome(t)
	replicas := len(glob(t, dir, "nodes/*/blocks/*"))
	removeAll(t, glob(t, dir, "nodes/node1/blocks/*"))
	idle := startPiped(t, dir)
	idle.ask(t, "SHOW DATABASES;", "default")
	eventually(t, "the replicas to be restored", func() bool {
		return len(glob(t, dir, "nodes/*/blocks/*")) >= replicas && command(t, dir, "fsck").Run() == nil
	})
	must(t, idle.in.Close())
	expectStatus(t, idle.Cmd, 0)
}

func TestWatchRerunsAScriptWhenItsInputGrows(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "logs"), 0o700))
	log, err := os.Create(filepath.Join(dir, "logs", "a"))
	must(t, err)
	defer log.Close()
	// The script also reads a table and then writes it, which must not count as growth.
	must(t, os.WriteFile(filepath.Join(dir, "sum.sql"), []byte(`
		CREATE EXTERNAL TABLE IF NOT EXISTS log (n INT) LOCATION 'file://${dir}/logs';
		CREATE TABLE IF NOT EXISTS runs (n INT);
		CREATE MATERIALIZED VIEW IF NOT EXISTS total AS SELECT sum(n) AS n FROM log;
		ALTER MATERIALIZED VIEW total REBUILD;
		SELECT n, (SELECT count(*) FROM runs) FROM total;
		INSERT INTO runs VALUES (1);`), 0o600))
	cmd := command(t, dir, "-S", "-d", "dir="+dir, "-f", "sum.sql", "--watch")
	out, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	lines := bufio.NewScanner(out)
	for _, step := range []struct{ appended, printed string }{{"", "NULL\t0"}, {"1\n2", "3\t1"}, {"0\n-", "FAILED"}, {"5\n", "16\t2"}} {
		if step.appended != "" {
			_, err := log.WriteString(step.appended)
			must(t, err)
		}
		for lines.Scan() && !strings.ContainsAny(lines.Text(), "\tF") { // past the rest of an error
		}
		if !strings.HasPrefix(lines.Text(), step.printed) {
			t.Fatalf("after %q was appended: got %q, want %q", step.appended, lines.Text(), step.printed)
		}
	}
	must(t, cmd.Process.Signal(syscall.SIGINT))
	expectStatus(t, cmd, 128+int(syscall.SIGINT))
	expectFailure(t, dir, "nothing to watch", "--watch", "-e", "SELECT 1")
}
