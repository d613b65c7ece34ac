package catalog

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk/faulty"
)

// workload is a series of statements that each change a counter, partitions, the block store and the local
// disk, so that the counter alone says what everything else must be.
type workload struct {
	home  string
	local dfs.Path
}

func newWorkload(t *testing.T) workload { return workload{t.TempDir(), dfs.LocalPath(t.TempDir())} }

func (w workload) roots() []dfs.Path {
	return []dfs.Path{at("/out"), w.local.Join("out")}
}

// overwritten is what statement n leaves in each root. The sizes are such that a block is carried in the
// log, synced with it, or synced by its writer.
func overwritten(n int) map[string]string {
	if n == 0 {
		return map[string]string{}
	}
	return map[string]string{"same": fmt.Sprint(n), fmt.Sprintf("k=%d/part", n%2): strings.Repeat("x", []int{1, 40_000, 1, 40_000, 300_000}[n%5])}
}

func counter(r Reader) (int, error) {
	value, err := r.Record("test", "counter")
	if errors.Is(err, ErrNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(value))
}

func (w workload) run(c *Catalog, n int) error {
	staged := map[dfs.Path]dfs.File{}
	roots := w.roots()
	if n%3 == 0 { // some statements need no journal
		roots = roots[:1]
	}
	for _, root := range roots {
		for name, text := range overwritten(n) {
			f, err := stage(c, root.Join(name).Dir(), text)
			if err != nil {
				return err
			}
			defer c.Store().Discard(f)
			staged[root.Join(name)] = f
		}
	}
	return c.Update(ctx, func(tx *Tx) error {
		table := salesTable()
		err := tx.PutPartition(table, table.NewPartition([]string{fmt.Sprint(n), "r"}))
		for _, root := range roots {
			err = errors.Join(err, tx.Clear(root))
		}
		for p, f := range staged {
			err = errors.Join(err, tx.Publish(f, p))
		}
		return errors.Join(err, tx.PutRecord("test", "counter", []byte(fmt.Sprint(n))))
	})
}

// verify returns the last statement, having checked that it and all before are whole and no later one shows.
func (w workload) verify(t *testing.T, c *Catalog) int {
	t.Helper()
	s := c.Snapshot()
	defer s.Release()
	n, err := counter(s)
	check(t, err)
	equal(t, len(must(s.PartitionValues(salesTable()))), n)
	for _, root := range w.roots() {
		last := n
		if root.IsLocal() && n%3 == 0 {
			last = max(0, n-1)
		}
		got, err := contentsIn(c, s, root)
		if err != nil && last > 0 || !reflect.DeepEqual(got, overwritten(last)) {
			t.Fatalf("after statement %d, %s holds %.40v: %v", n, root, got, err)
		}
	}
	return n
}

// verifyClean checks that upkeep leaves just the last statement's files.
func (w workload) verifyClean(t *testing.T) {
	t.Helper()
	c := open(t, w.home)
	if report := must(c.Fsck(ctx, true)); !report.Healthy() {
		t.Fatal(report)
	}
	equal(t, len(replicaFiles(w.home)), 3*len(overwritten(w.verify(t, c))))
	equal(t, temporaries(w.local), nil)
}

// A session is stopped at a random operation, its exit and the previous crash's aftermath included, and
// the power is cut.
func TestCrashAtAnyPoint(t *testing.T) {
	for seed := range int64(rounds(8, 100)) {
		random := rand.New(rand.NewSource(seed))
		w := newWorkload(t)
		acknowledged := 0
		for range 12 {
			c, d := openFaulty(t, w.home)
			oldHead, _ := os.ReadFile(w.home + "/locks/head")
			d.StopAfter(random.Intn(1 << (3 + random.Intn(6))))
			s := c.Snapshot()
			n, err := counter(s)
			s.Release()
			if err == nil && (n < acknowledged || n > acknowledged+1) {
				t.Fatalf("seed %d: found statement %d, after %d was acknowledged", seed, n, acknowledged)
			}
			attempted := acknowledged + 1
			for i := 0; i < 3 && err == nil; i++ {
				acknowledged, attempted = n, n+1
				if err = w.run(c, attempted); err == nil {
					n++
					acknowledged = n
				}
				if err == nil && random.Intn(8) == 0 {
					err = c.db.Checkpoint(ctx)
				}
			}
			if err != nil && !errors.Is(err, faulty.ErrStopped) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if random.Intn(2) == 0 {
				d.StopAfter(0)
			}
			c.Close()
			check(t, d.PowerCut(keepSome(random)))
			if random.Intn(2) == 0 { // the head is never synced
				check(t, os.WriteFile(w.home+"/locks/head", oldHead[:len(oldHead)*random.Intn(2)], 0o666))
			}
			if random.Intn(2) == 0 {
				after := open(t, w.home)
				if n = w.verify(t, after); n != acknowledged && n != attempted {
					t.Fatalf("seed %d: found statement %d, after %d was acknowledged", seed, n, acknowledged)
				}
				acknowledged = n
				check(t, after.Close())
			}
		}
		w.verifyClean(t)
	}
}

func TestTinyFileSurvivesAPowerCutAfterLeavingTheLog(t *testing.T) {
	home := t.TempDir()
	c, d := openFaulty(t, home)
	check(t, errors.Join(write(c, at("/a"), "tiny"), c.Close(), d.PowerCut(nil)))
	equal(t, must(contents(open(t, home), at("/"))), map[string]string{"a": "tiny"})
}

func keepSome(random *rand.Rand) *rand.Rand {
	if random.Intn(4) == 0 {
		return nil
	}
	return random
}

// One operation fails, and the rest work. The statement then reports what it did, truthfully.
func TestAnyOneOperationMayFail(t *testing.T) {
	w := newWorkload(t)
	n := 0
	for failing := 0; failing < 330; failing += rounds(7, 1) {
		c, d := openFaulty(t, w.home)
		left := failing
		d.Fail(func(faulty.Op) error {
			if left--; left == -1 {
				return []error{syscall.EIO, syscall.ENOSPC}[failing%2]
			}
			return nil
		})
		if w.run(c, n+1) == nil {
			n++
		}
		c.Close()
		after := open(t, w.home)
		equal(t, w.verify(t, after), n)
		check(t, after.Close())
	}
	w.verifyClean(t)
}

func TestMain(m *testing.M) {
	if role := os.Getenv("SKEP_TEST_ROLE"); role != "" {
		playChild(role, workload{os.Args[1], must(dfs.Resolver{}.Resolve(os.Args[2]))})
		return
	}
	m.Run()
}

// playChild prints a line for each statement that is acknowledged.
func playChild(role string, w workload) {
	switch role {
	case "overwriter":
		for {
			c := must(Open(w.home))
			s := c.Snapshot()
			n := must(counter(s))
			s.Release()
			for range 3 {
				n++
				fmt.Println(must(n, w.run(c, n)))
			}
			c.Close()
		}
	case "idler":
		c := must(Open(w.home))
		c.StartUpkeep()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(must(0, insert(c)))
		}
		c.Close()
	case "inserter":
		for end := time.Now().Add(time.Duration(rounds(300, 60_000)) * time.Millisecond); time.Now().Before(end); {
			c := must(Open(w.home))
			c.startUpkeep(10 * time.Millisecond)
			for range 5 {
				fmt.Println(must(0, insert(c)))
				must(total(c))
			}
			c.Close()
		}
	}
}

// insert adds a file, and overwrites another with the number of files.
func insert(c *Catalog) error {
	row, err := stage(c, at("/rows"), "row")
	if err != nil {
		return err
	}
	return c.Update(ctx, func(tx *Tx) error {
		n, err := counter(tx)
		if err != nil {
			return err
		}
		count, err := stage(c, at("/"), fmt.Sprint(n+1))
		return errors.Join(err, tx.PutRecord("test", "counter", []byte(fmt.Sprint(n+1))),
			tx.Publish(row, at("/rows").Join(fmt.Sprint(n))), tx.Remove(at("/count")), tx.Publish(count, at("/count")))
	})
}

func total(c *Catalog) (int, error) {
	s := c.Snapshot()
	defer s.Release()
	rows := must(s.List(at("/rows")))
	if count, err := contentsIn(c, s, at("/count")); err != nil || count[""] != fmt.Sprint(len(rows)) {
		return 0, errors.Join(err, fmt.Errorf("%d rows, and a count of %v", len(rows), count))
	}
	return len(rows), nil
}

func child(t *testing.T, role string, w workload) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), w.home, w.local.String())
	cmd.Env, cmd.Stderr = append(os.Environ(), "SKEP_TEST_ROLE="+role, "GORACE=atexit_sleep_ms=0"), os.Stderr
	return cmd, bufio.NewScanner(must(cmd.StdoutPipe()))
}

func TestKilledWriterLosesNothing(t *testing.T) {
	w, random := newWorkload(t), rand.New(rand.NewSource(1))
	survivor := open(t, w.home)
	for range rounds(12, 200) {
		cmd, lines := child(t, "overwriter", w)
		check(t, cmd.Start())
		equal(t, lines.Scan(), true)
		time.Sleep(time.Duration(random.Intn(40_000)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		last := lines.Text()
		for lines.Scan() {
			last = lines.Text()
		}
		failsWith(t, cmd.Wait(), "killed")
		witness := survivor
		if random.Intn(2) == 0 {
			witness = open(t, w.home)
		}
		if n, acknowledged := w.verify(t, witness), must(strconv.Atoi(last)); n != acknowledged && n != acknowledged+1 {
			t.Fatalf("found statement %d, after %d was acknowledged", n, acknowledged)
		}
	}
	w.verifyClean(t)
}

func TestProcessesInsertAtOnce(t *testing.T) {
	w := newWorkload(t)
	inserted := make(chan int)
	const processes = 8
	for range processes {
		cmd, lines := child(t, "inserter", w)
		check(t, cmd.Start())
		go func() {
			n := 0
			for lines.Scan() {
				n++
			}
			if err := cmd.Wait(); err != nil {
				t.Error(err)
			}
			inserted <- n
		}()
	}
	want := 0
	for range processes {
		want += <-inserted
	}
	c := open(t, w.home)
	equal(t, must(total(c)), want)
	equal(t, must(c.Fsck(ctx, false)).Healthy(), true)
	t.Log(want, "inserts")
}

func TestStoppedProcessBlocksNobody(t *testing.T) {
	w := newWorkload(t)
	cmd, lines := child(t, "idler", w)
	statements := must(cmd.StdinPipe())
	check(t, cmd.Start())
	for range 5 {
		fmt.Fprintln(statements)
		equal(t, lines.Scan(), true)
		check(t, cmd.Process.Signal(syscall.SIGSTOP))
		c := open(t, w.home)
		check(t, errors.Join(insert(c), c.Close(), cmd.Process.Signal(syscall.SIGCONT)))
	}
	check(t, errors.Join(statements.Close(), cmd.Wait()))
	equal(t, must(total(open(t, w.home))), 10)
}
