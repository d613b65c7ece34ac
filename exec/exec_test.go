package exec_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/skepdb/skep"
	"github.com/skepdb/skep/exec"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function/builtin"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/memory"
	"github.com/skepdb/skep/internal/vector"
)

const (
	ample = memory.Budget(1 << 30)
	tight = memory.Budget(200 << 10)
	none  = memory.Budget(1)

	tableRows = 12000
)

// fixture is a home with the table t: a unique id, a key that is 0 in most rows, and values with NULLs.
type fixture struct {
	*testing.T
	db      *skep.DB
	session *skep.Session
	spills  string
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newFixture(t *testing.T) *fixture {
	home := t.TempDir()
	f := &fixture{T: t, db: fault.Must(skep.Open(home)), spills: filepath.Join(home, "tmp", "spill-*")}
	f.session = fault.Must(f.db.Session(skep.Options{Settings: map[string]string{"skep.workers": "2"}}))
	t.Cleanup(func() { fault.Check(errors.Join(f.session.Close(), f.db.Close())) })
	f.sql("SET dfs.replication=1")
	f.sql("SET dfs.blocksize=32768")
	f.sql("SET mapreduce.input.fileinputformat.split.maxsize=32768")
	f.sql(fmt.Sprintf(`CREATE TABLE t STORED AS TEXTFILE AS SELECT id, if(id %% 5 = 0, id %% 7, 0) k,
		if(id %% 11 = 0, NULL, id * 7919 %% 1000) v, concat('s', id %% 300) s FROM (SELECT posexplode(split(space(%d), ' ')) AS (id, x)) n`, tableRows-1))
	return f
}

func lines(next func() (*vector.Table, error)) (lines []string, err error) {
	for {
		table, err := next()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		for b := range table.Batches {
			for row := range b.Len() {
				var line []byte
				for c := range b.Width() {
					line = append(literal.Append(line, b.Column(c), row), ' ')
				}
				lines = append(lines, string(line[:len(line)-1]))
			}
		}
	}
}

// sql runs a statement undisturbed, and returns its rows and its job.
func (f *fixture) sql(statement string) ([]string, *job.Job) {
	f.Helper()
	rows, err := f.session.Execute(f.Context(), statement, 1)
	if err != nil {
		f.Fatal(statement, err)
	}
	result := fault.Must(lines(rows.NextBatch))
	rows.Close()
	j, _ := rows.Counters()
	return result, j
}

func (f *fixture) plan(statement string) *job.Job {
	rows := fault.Must(f.session.Execute(f.Context(), statement, 1))
	rows.Close()
	j, _ := rows.Counters()
	return j
}

func (f *fixture) runner(budget memory.Budget) *exec.Runner {
	return &exec.Runner{Store: f.db.Catalog().Store(), Functions: builtin.Registry(), Workers: 2, Memory: budget}
}

// run runs a job, and checks that it leaves nothing behind.
func (f *fixture) run(ctx context.Context, runner *exec.Runner, j *job.Job) ([]string, *job.Counters, error) {
	f.Helper()
	run := runner.Start(ctx, j)
	rows, err := lines(run.Next)
	counters := run.Close()
	spill.AwaitRemovals()
	if left := fault.Must(filepath.Glob(f.spills)); left != nil || ctx.Err() == nil && memory.Held() != 0 {
		f.Errorf("the job left %v, and %d bytes in memory", left, memory.Held())
	}
	return rows, counters, err
}

func (f *fixture) same(what string, got, want []string, err error) {
	f.Helper()
	if err != nil || len(got) != len(want) || len(want) == 0 {
		f.Errorf("%s: got %d rows and %v, want %d", what, len(got), err, len(want))
		return
	}
	for i := range got {
		if got[i] != want[i] {
			f.Errorf("%s: row %d is %s, want %s", what, i, got[i], want[i])
			return
		}
	}
}

const allTypes = `id % 2 = 0, cast(k AS TINYINT), cast(v AS SMALLINT), cast(v / 7 AS FLOAT), v / 3, cast(v / 7 AS DECIMAL(9,2)),
	cast(v AS DECIMAL(38,30)), s, cast(s AS BINARY), date_add('2020-01-01', v), cast(concat(8000 + v, '-01-02 03:04:05.678') AS TIMESTAMP),
	array(v, id), map(s, array(s)), named_struct('a', v, 'b', array(s)), create_union(id % 2, v, s), NULL, if(v > 500, array(s), NULL)`

func spillingQueries() []string {
	queries := []string{
		"SELECT * FROM (SELECT id, " + allTypes + " FROM t) a JOIN t b ON a.id = b.id",
		"SELECT id, count(*), sum(v), max(s) FROM t GROUP BY id",
		"SELECT k, count(DISTINCT id), hash(collect_list(v)), avg(v) FROM t GROUP BY k",
		"SELECT s, v % 50, avg(id), collect_list(id) FROM t GROUP BY s, v % 50",
		"SELECT a.id, b.id FROM t a JOIN t b ON a.id > b.id + 11900 WHERE a.id > 11800",
		"SELECT id, (SELECT max(b.id) FROM t b WHERE b.v = a.v), id IN (SELECT v FROM t), id NOT IN (SELECT id * 2 FROM t) FROM t a",
		"SELECT id, (SELECT b.s FROM t b WHERE b.k = a.k AND b.id = a.id + a.k) FROM t a WHERE id < 40",
		"SELECT id, EXISTS (SELECT 1 FROM t b WHERE b.k = a.k AND b.v > a.v + 900) FROM t a WHERE id < 40",
		"SELECT id FROM t a WHERE id < 40 AND NOT EXISTS (SELECT 1 FROM t b WHERE b.k = a.k AND b.v > a.v + 900)",
		"SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, row_number() OVER w, ntile(7) OVER w, " +
			"lag(s, 3000, 'no') OVER w, lead(v) OVER w, count(DISTINCT s) OVER (PARTITION BY k) FROM t WINDOW w AS (PARTITION BY k ORDER BY v DESC)",
		"SELECT id, sum(v) OVER (PARTITION BY s ORDER BY id), count(*) OVER () FROM t",
	}
	for _, kind := range []string{"", "LEFT", "RIGHT", "FULL", "LEFT SEMI"} {
		queries = append(queries, "SELECT * FROM (SELECT * FROM t WHERE id < 40) a "+kind+" JOIN t b ON a.k = b.k AND a.v > b.v + 800",
			"SELECT * FROM t a "+kind+" JOIN t b ON a.id = b.id * 2")
	}
	for _, frame := range []string{
		"", "ROWS BETWEEN 5 PRECEDING AND 3000 FOLLOWING", "ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
		"ROWS BETWEEN 9000 PRECEDING AND 4000 PRECEDING", "RANGE BETWEEN 300 PRECEDING AND 10 FOLLOWING",
	} {
		queries = append(queries, "SELECT id, sum(id) OVER w, count(v) OVER w, avg(id) OVER w, min(s) OVER w, first_value(s) OVER w, "+
			"last_value(v, true) OVER w FROM t WINDOW w AS (PARTITION BY k ORDER BY v "+frame+")")
	}
	return queries
}

func TestSpillingKeepsAnswers(t *testing.T) {
	f := newFixture(t)
	for _, query := range spillingQueries() {
		want, j := f.sql(query)
		slices.Sort(want)
		for _, budget := range []memory.Budget{tight, none} {
			got, counters, err := f.run(t.Context(), f.runner(budget), roundTrip(j))
			slices.Sort(got)
			if f.same(query, got, want, err); budget == none && counters.BytesSpilled == 0 {
				t.Errorf("%s: nothing was spilled", query)
			}
		}
	}
}

func TestExternalSortIsStable(t *testing.T) {
	f := newFixture(t)
	f.sql("SET mapreduce.input.fileinputformat.split.maxsize=3000")
	f.sql("SET mapreduce.job.reduces=1")
	var want []string
	for last := range 3 {
		for id := last; id < tableRows; id += 3 {
			want = append(want, fmt.Sprint(id))
		}
	}
	got, _, err := f.run(t.Context(), f.runner(none), f.plan("SELECT id FROM t ORDER BY id % 3"))
	f.same("sort", got, want, err)
}

func TestCrowdedWriterKeepsItsFiles(t *testing.T) {
	f := newFixture(t)
	f.sql("CREATE TABLE p (id INT) PARTITIONED BY (k INT) STORED AS TEXTFILE")
	j := f.plan("INSERT INTO p PARTITION (k) SELECT id, k FROM t")
	written := func(budget memory.Budget) (files []string, err error) {
		runner := f.runner(budget)
		run := runner.Start(t.Context(), j)
		defer run.Close()
		outputs, err := run.Wait()
		for _, file := range outputs[0] {
			reader := runner.Store.Open(file.File)
			files = append(files, fmt.Sprint(file.Keys, string(fault.Must(io.ReadAll(io.NewSectionReader(reader, 0, file.File.Size))))))
			fault.Check(reader.Close())
		}
		return files, err
	}
	got, err := written(none)
	f.same("files", got, fault.Must(written(ample)), err)
}

func TestSpillsOfACrashAreRemoved(t *testing.T) {
	f := newFixture(t)
	fault.Check(os.MkdirAll(filepath.Join(filepath.Dir(f.spills), "spill-1", "file"), 0o700))
	got, _, err := f.run(t.Context(), f.runner(none), f.plan("SELECT count(DISTINCT id) FROM t"))
	f.same("count", got, []string{fmt.Sprint(tableRows)}, err)
}

func roundTrip(j *job.Job) *job.Job {
	var data bytes.Buffer
	fault.Check(j.Encode(&data))
	return fault.Must(job.Decode(&data))
}

func TestJobIsPlainData(t *testing.T) {
	f := newFixture(t)
	for _, query := range []string{
		"SELECT " + allTypes + ", rand(), current_timestamp, array(map('a', 1e30BD)) FROM t WHERE id BETWEEN 5 AND 50 AND s LIKE 's1%'",
		"WITH c AS (SELECT k, sum(v) n FROM t GROUP BY k WITH ROLLUP) SELECT * FROM c a JOIN c b ON a.k = b.k ORDER BY a.n LIMIT 3",
		"SELECT TRANSFORM(e) USING 'cat' AS x FROM (VALUES (1), (2)) v (n) LATERAL VIEW explode(array(n, 7)) l AS e",
		"SELECT * FROM (SELECT id, rank() OVER (PARTITION BY k ORDER BY id) r FROM t) w WHERE r < 3",
	} {
		want, j := f.sql(query)
		got, _, err := f.run(t.Context(), f.runner(ample), roundTrip(j))
		f.same(query, got, want, err)
	}
}
