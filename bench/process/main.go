// Process times whole processes, as a shell would run them: skep beside the DuckDB CLI, and the block store beside cp and cat.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var (
	skep   = flag.String("skep", "skep", "the program to measure")
	duckdb = flag.String("duckdb", "duckdb", "the DuckDB CLI")
	data   = flag.String("data", "", "the yardstick's sales table at scale 1 (default: in its cache)")
)

// race is two shell commands that do the same job. Each run starts in an empty folder, skep's after the setup.
type race struct {
	name              string
	runs              int
	setup, ours, peer string
}

var races = []race{
	{"SELECT 1", 30, "", `exec $skep -S -e 'SELECT 1'`, `exec $duckdb -c 'SELECT 1'`},
	{"200 small statements", 5, "", `exec $skep -S -f $script`, `exec $duckdb peer.db -f $script`},
	{"10M rows to a pipe", 2, "", `$skep -S -e "SELECT * FROM '$data/parquet/data'" | cat`, `$duckdb -csv -c "FROM read_parquet('$data/parquet/data')" | cat`},
	{"dfs -put / cp and sync", 2, "", `exec $skep dfs -put $data/text/data /sales`, `cp $data/text/data copy && sync copy`},
	{"dfs -cat / cat", 2, `$skep dfs -put $data/text/data /sales`, `$skep dfs -cat /sales | cat`, `cat $data/text/data | cat`},
}

func main() {
	flag.Parse()
	if *data == "" {
		cache, _ := os.UserCacheDir()
		*data = filepath.Join(cache, "skep-yardstick", "sales-1", "sales")
	}
	fmt.Printf("%-24s %10s %10s %9s\n", "job", "skep ms", "peer ms", "speed-up")
	for _, r := range races {
		ours, peer := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
		for range r.runs {
			ours, peer = min(ours, timed(r.setup, r.ours)), min(peer, timed("", r.peer))
		}
		fmt.Printf("%-24s %10.1f %10.1f %8.2fx\n", r.name, ours.Seconds()*1e3, peer.Seconds()*1e3, peer.Seconds()/ours.Seconds())
	}
}

func smallStatements() string {
	var script strings.Builder
	for i := range 40 {
		fmt.Fprintf(&script, "CREATE TABLE t%d (k INT, v STRING);\n", i)
		fmt.Fprintf(&script, "INSERT INTO t%d VALUES (1, 'a'), (2, 'b');\nINSERT INTO t%[1]d SELECT k + 2, v FROM t%[1]d;\n", i)
		fmt.Fprintf(&script, "SELECT v, sum(k) FROM t%d GROUP BY v;\nDROP TABLE t%[1]d;\n", i)
	}
	return script.String()
}

func timed(setup, command string) time.Duration {
	folder, err := os.MkdirTemp("", "skep-process")
	check(err)
	defer os.RemoveAll(folder)
	script := filepath.Join(folder, "small.sql")
	check(os.WriteFile(script, []byte(smallStatements()), 0o600))
	run := func(command string) {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Stderr = folder, os.Stderr
		cmd.Env = append(os.Environ(), "SKEP_HOME="+filepath.Join(folder, "home"), "skep="+*skep, "duckdb="+*duckdb, "data="+*data, "script="+script)
		check(cmd.Run())
	}
	run(setup)
	start := time.Now()
	run(command)
	return time.Since(start)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
