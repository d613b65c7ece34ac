package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func soaking() bool { return os.Getenv("SKEP_SOAK") != "" }

// succeed runs skep, and returns what it prints.
func succeed(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd, stderr := command(t, dir, append([]string{"-S"}, args...)...), new(strings.Builder)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("skep %.300s: %v\n%s%s", strings.Join(args, " "), err, out, stderr)
	}
	return string(out)
}

const seedRows = 12

// Step n of the workload is the statement n mod 5, with n for its #.
var workload = []string{
	"INSERT INTO plain SELECT # FROM seed",
	"FROM seed INSERT INTO first SELECT # INSERT INTO second SELECT #",
	"INSERT OVERWRITE TABLE parts PARTITION (p) SELECT #, i % 4 FROM seed",
	"FROM seed INSERT OVERWRITE LOCAL DIRECTORY 'out1' SELECT # DISTRIBUTE BY i INSERT OVERWRITE LOCAL DIRECTORY 'out2' SELECT # DISTRIBUTE BY i",
	"ALTER MATERIALIZED VIEW total REBUILD",
}

// stateAfter returns the sums of plain, first, second, parts, out1, out2 and total after some steps.
func stateAfter(steps int) string {
	var plain, twins, parts, out, total int
	for n := 1; n <= steps; n++ {
		switch sum := n * seedRows; n % len(workload) {
		case 0:
			plain += sum
		case 1:
			twins += sum
		case 2:
			parts = sum
		case 3:
			out = sum
		default:
			total = plain
		}
	}
	return fmt.Sprint(plain, twins, twins, parts, out, out, total)
}

func observe(t *testing.T, dir string) string {
	var script string
	for _, table := range []string{"plain", "first", "second", "parts", "out1", "out2", "total"} {
		script += "SELECT coalesce(sum(n), 0) FROM " + table + ";"
	}
	return strings.Join(strings.Fields(succeed(t, dir, "-e", script)), " ")
}

// runUntilKilled runs the steps after done, and returns the last that was acknowledged.
func runUntilKilled(t *testing.T, dir string, done int, random *rand.Rand) (acknowledged int) {
	script := "SET mapreduce.job.reduces=3;"
	for n := done + 1; n < done+200; n++ {
		script += strings.ReplaceAll(workload[n%len(workload)]+"; SELECT #;", "#", fmt.Sprint(n))
	}
	cmd, stderr := command(t, dir, "-S", "-e", script), new(strings.Builder)
	out, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = stderr
	must(t, cmd.Start())
	// The kill comes within about two statements, however fast the machine is.
	lines, start := bufio.NewScanner(out), time.Now()
	for range 2 + random.IntN(3) {
		if start = time.Now(); lines.Scan() {
			done++
		}
	}
	time.Sleep(time.Duration(2 * random.Float64() * float64(time.Since(start))))
	must(t, cmd.Process.Kill())
	for lines.Scan() {
		done++
	}
	if err := cmd.Wait(); stderr.Len() > 0 {
		t.Fatalf("%v: %s", err, stderr)
	}
	return done
}

func TestKillLeavesEachStatementWholeOrAbsent(t *testing.T) {
	t.Parallel()
	dir, kills := t.TempDir(), 15
	if soaking() {
		kills = 200
	}
	succeed(t, dir, "-d", "dir="+dir, "-e", fmt.Sprintf(`
		CREATE TABLE seed AS SELECT posexplode(split(space(%d), ' ')) AS (i, s);
		CREATE TABLE plain (n INT); CREATE TABLE first (n INT); CREATE TABLE second (n INT) LOCATION 'file://${dir}/second';
		CREATE TABLE parts (n INT) PARTITIONED BY (p INT); CREATE MATERIALIZED VIEW total AS SELECT sum(n) AS n FROM plain;
		CREATE EXTERNAL TABLE out1 (n INT) LOCATION 'file://${dir}/out1'; CREATE EXTERNAL TABLE out2 (n INT) LOCATION 'file://${dir}/out2'`, seedRows-1))
	random, done, unacknowledged := rand.New(rand.NewPCG(5, 0)), 0, 0
	for range kills {
		done = runUntilKilled(t, dir, done, random)
		switch got := observe(t, dir); got {
		case stateAfter(done):
		case stateAfter(done + 1):
			done, unacknowledged = done+1, unacknowledged+1
		default:
			t.Fatalf("after step %d the sums are %s, want %s or %s", done, got, stateAfter(done), stateAfter(done+1))
		}
	}
	t.Logf("%d kills in %d statements, of which %d were whole but not acknowledged", kills, done, unacknowledged)
	succeed(t, dir, "fsck", "--repair")
	if left, _ := filepath.Glob(filepath.Join(dir, "*", ".skep-*")); left != nil {
		t.Errorf("the repair leaves %q", left)
	}
}

func TestEightProcessesShareAHome(t *testing.T) {
	t.Parallel()
	const processes, insertsEach = 8, 8
	dir, end := t.TempDir(), time.Now()
	if soaking() {
		end = end.Add(time.Minute)
	}
	succeed(t, dir, "-e", "CREATE TABLE credits (who INT, n INT); CREATE TABLE debits (n INT) PARTITIONED BY (who INT)")
	inserted := make([]int, processes)
	var running sync.WaitGroup
	for who := range processes {
		running.Go(func() {
			for more := true; more; more = time.Now().Before(end) {
				// Each sees all of its own inserts, and both halves of anyone's or neither.
				var script, want string
				for range insertsEach {
					inserted[who]++
					script += `FROM (SELECT ${who} AS who) me INSERT INTO credits SELECT who, 1 INSERT INTO debits PARTITION (who) SELECT -1, who;
						SELECT sum(n), sum(if(who = ${who}, abs(n), 0)) FROM (SELECT who, n FROM credits UNION ALL SELECT who, n FROM debits) both_;`
					want += fmt.Sprintf("0\t%d\n", 2*inserted[who])
				}
				if got, err := command(t, dir, "-S", "-d", fmt.Sprint("who=", who), "-e", script).CombinedOutput(); string(got) != want {
					t.Errorf("process %d ended with %v, and printed\n%swant\n%s", who, err, got, want)
					return
				}
			}
		})
	}
	running.Wait()
	got := strings.Fields(succeed(t, dir, "-e", "SELECT sum(n) FROM credits GROUP BY who ORDER BY who"))
	if want := strings.Fields(strings.Trim(fmt.Sprint(inserted), "[]")); !slices.Equal(got, want) {
		t.Errorf("the totals are %v, want %v", got, want)
	}
	t.Logf("inserts by each process: %v", inserted)
	succeed(t, dir, "fsck")
}

// BenchmarkPrunedQuery is a whole process that reads the ten files of one partition.
func BenchmarkPrunedQuery(b *testing.B) {
	for _, partitions := range []int{1, 10_000} {
		b.Run(fmt.Sprint(partitions, " partitions"), func(b *testing.B) {
			dir := b.TempDir()
			succeed(b, dir, "-e", "CREATE TABLE t (n INT) PARTITIONED BY (p INT)")
			for first := 0; first < partitions; first += 1000 {
				insert := fmt.Sprintf("INSERT INTO t PARTITION (p) SELECT 1, %d + p FROM (SELECT posexplode(split(space(%d), ' ')) AS (p, s)) x", first, min(partitions, 1000)-1)
				for range 10 {
					succeed(b, dir, "--hiveconf", "dfs.replication=1", "-e", insert)
				}
			}
			for b.Loop() {
				if got := succeed(b, dir, "-e", "SELECT sum(n) FROM t WHERE p = 0"); got != "10\n" {
					b.Fatalf("got %q", got)
				}
			}
		})
	}
}
