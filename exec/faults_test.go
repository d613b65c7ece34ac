package exec_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/exec"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/fault"
)

// before is an Executor that does something ahead of each attempt, and fails the attempt if that fails.
type before func(context.Context, *exec.Attempt) error

func (f before) Execute(ctx context.Context, a *exec.Attempt) (*exec.Output, error) {
	if err := f(ctx, a); err != nil {
		return nil, err
	}
	return exec.Local{}.Execute(ctx, a)
}

const (
	grouping = "SELECT s, sum(id) FROM t GROUP BY s ORDER BY s"
	tick     = 5 * time.Millisecond
)

func attemptsOf(c *job.Counters, stage, task int) (outcomes []job.Outcome, workers []int) {
	for _, a := range c.Attempts {
		if a.Stage == stage && a.Task == task {
			outcomes, workers = append(outcomes, a.Outcome), append(workers, a.Worker)
		}
	}
	return outcomes, workers
}

func TestFaultyAttempts(t *testing.T) {
	f := newFixture(t)
	want, j := f.sql(grouping)
	crash := func(context.Context, *exec.Attempt) error { return exec.ErrCrashed }
	crashes := func(n int) []job.Outcome { return slices.Repeat([]job.Outcome{job.Crashed}, n) }
	calm := exec.Patience{Tick: tick, Hung: time.Hour, Straggler: time.Hour}
	for name, c := range map[string]struct {
		times    int
		fault    before
		patience exec.Patience
		outcomes []job.Outcome
		err      string
	}{
		"four crashes": {4, crash, calm, append(crashes(4), job.Committed), ""},
		"five crashes": {5, crash, calm, crashes(5), "failed 5 times"},
		"panic":        {1, func(context.Context, *exec.Attempt) error { panic("bug") }, calm, append(crashes(1), job.Committed), ""},
		"data error":   {1, func(context.Context, *exec.Attempt) error { return errors.New("bad row") }, calm, []job.Outcome{job.Failed}, "bad row"},
		"hang": {
			1, func(ctx context.Context, _ *exec.Attempt) error { <-ctx.Done(); return nil },
			exec.Patience{Tick: tick, Hung: 300 * time.Millisecond, Straggler: time.Hour}, []job.Outcome{job.Hung, job.Committed}, "",
		},
		"straggler": {
			1, func(ctx context.Context, _ *exec.Attempt) error { <-ctx.Done(); return nil },
			exec.Patience{Tick: tick, Hung: time.Hour}, []job.Outcome{job.Committed, job.Outrun}, "",
		},
	} {
		runner := f.runner(none)
		runner.Patience, runner.Executor = c.patience, before(func(ctx context.Context, a *exec.Attempt) error {
			if a.Stage == 0 && a.Task == 1 && a.Number < c.times {
				return c.fault(ctx, a)
			}
			return nil
		})
		got, counters, err := f.run(t.Context(), runner, j)
		if c.err == "" {
			f.same(name, got, want, err)
		} else if err == nil || !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: got the error %v", name, err)
		}
		if outcomes, workers := attemptsOf(counters, 0, 1); !slices.Equal(outcomes, c.outcomes) || len(slices.Compact(workers)) != len(outcomes) {
			t.Errorf("%s: got %v on workers %v, want %v", name, outcomes, workers, c.outcomes)
		}
	}
}

type executor func(context.Context, *exec.Attempt) (*exec.Output, error)

func (f executor) Execute(ctx context.Context, a *exec.Attempt) (*exec.Output, error) {
	return f(ctx, a)
}

func TestOnlyOneTwinCommits(t *testing.T) {
	f := newFixture(t)
	f.sql("CREATE TABLE copy (id INT)")
	runner := f.runner(ample)
	runner.Patience = exec.Patience{Tick: tick, Hung: time.Hour}
	runner.Executor = executor(func(ctx context.Context, a *exec.Attempt) (*exec.Output, error) {
		output, err := exec.Local{}.Execute(ctx, a)
		if a.Stage == 0 && a.Task == 1 && a.Number == 0 {
			<-ctx.Done()
		}
		return output, err
	})
	j, blocks := f.plan("INSERT INTO copy SELECT id FROM t"), filepath.Join(runner.Store.Home(), "nodes")
	stored := countFiles(blocks)
	run, rows := runner.Start(t.Context(), j), int64(0)
	for _, file := range fault.Must(run.Wait())[0] {
		rows += file.Rows
	}
	if outcomes, _ := attemptsOf(run.Close(), 0, 1); rows != tableRows || len(outcomes) != 2 || countFiles(blocks) != stored {
		t.Errorf("%d rows from %v, and %d files where there were %d", rows, outcomes, countFiles(blocks), stored)
	}
}

func countFiles(folder string) (n int) {
	_ = filepath.WalkDir(folder, func(_ string, entry os.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() {
			n++
		}
		return nil
	})
	return n
}

func TestLostShuffleOutput(t *testing.T) {
	f := newFixture(t)
	want, j := f.sql(grouping)
	damages := []func(string) error{os.Remove, func(path string) error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, make([]byte, len(data)), 0o600)
	}}
	for _, damage := range damages {
		for stage := 1; stage < len(j.Stages); stage++ {
			runner := f.runner(none)
			var once sync.Once
			runner.Executor = before(func(_ context.Context, a *exec.Attempt) (err error) {
				if a.Stage == stage {
					once.Do(func() {
						files := fault.Must(filepath.Glob(filepath.Join(f.spills, "*")))
						for i := 0; i < len(files) && (i == 0 || stage > 1); i++ {
							_ = damage(files[i]) // a released file may be gone already
						}
					})
				}
				return nil
			})
			got, counters, err := f.run(t.Context(), runner, j)
			f.same(fmt.Sprint("stage ", stage), got, want, err)
			reruns := -counters.Stages[0].Tasks
			for _, a := range counters.Attempts {
				if a.Stage == 0 {
					reruns++
				}
			}
			if reruns == 0 || stage == 1 && reruns != 1 {
				t.Errorf("a loss before stage %d reran %d map tasks", stage, reruns)
			}
		}
	}
}

func TestStreamedRowsComeOnce(t *testing.T) {
	f := newFixture(t)
	want, j := f.sql("SELECT id, repeat(s, 200) FROM t LATERAL VIEW explode(array(1, 2, 3)) l AS e")
	runner := f.runner(none)
	runner.Executor = executor(func(ctx context.Context, a *exec.Attempt) (*exec.Output, error) {
		output, err := exec.Local{}.Execute(ctx, a)
		if a.Number == 0 {
			return nil, exec.ErrCrashed
		}
		return output, err
	})
	got, _, err := f.run(t.Context(), runner, j)
	f.same("retried", got, want, err)
}

func TestHugeResultWaitsForItsReader(t *testing.T) {
	f := newFixture(t)
	run := f.runner(ample/16).Start(t.Context(), f.plan("SELECT a.id, b.id, c.id FROM t a, t b, t c"))
	defer run.Close()
	for range 1000 {
		fault.Must(run.Next())
	}
	// Other jobs go on meanwhile.
	got, _ := f.sql("SELECT count(*) FROM t")
	f.same("count", got, []string{fmt.Sprint(tableRows)}, nil)
	time.Sleep(100 * time.Millisecond)
	var heap runtime.MemStats
	runtime.GC()
	if runtime.ReadMemStats(&heap); heap.HeapAlloc > uint64(ample/16) {
		t.Errorf("%d bytes are held", heap.HeapAlloc)
	}
}

func TestScriptFaults(t *testing.T) {
	f := newFixture(t)
	f.sql("SET mapreduce.input.fileinputformat.split.maxsize=120000")
	run := func(ctx context.Context, script string) ([]string, []job.Outcome, error) {
		j := f.plan("SELECT TRANSFORM(id) USING 'cat' AS (x INT) FROM t")
		path := filepath.Join(t.TempDir(), "script")
		fault.Check(os.WriteFile(path, []byte(script), 0o600))
		job.EachStep(j.Stages[0].Steps, func(step job.Step) {
			if s, ok := step.(*job.Script); ok {
				s.Command = "sh " + path
			}
		})
		runner := f.runner(ample)
		runner.Patience = exec.Patience{Tick: tick, Hung: 200 * time.Millisecond}
		rows, counters, err := f.run(ctx, runner, j)
		var outcomes []job.Outcome
		for _, a := range counters.Attempts {
			outcomes = append(outcomes, a.Outcome)
		}
		return rows, slices.DeleteFunc(outcomes, func(o job.Outcome) bool { return o == job.Committed || o == job.Stopped }), err
	}
	want, _ := f.sql("SELECT id FROM t")
	got, outcomes, err := run(t.Context(), "if mkdir $0.once 2>/dev/null; then printf -; kill -9 $$; fi; cat")
	if f.same("killed", got, want, err); !slices.Equal(outcomes, []job.Outcome{job.Crashed}) {
		t.Errorf("killed: %v", outcomes)
	}
	got, outcomes, err = run(t.Context(), "if mkdir $0.once 2>/dev/null; then sleep 0.5; fi; cat")
	if f.same("slow", got, want, err); len(outcomes) > 0 {
		t.Errorf("slow: %v", outcomes)
	}
	if _, outcomes, err = run(t.Context(), "exit 3"); err == nil || slices.Contains(outcomes, job.Crashed) {
		t.Errorf("exit 3: %v, %v", outcomes, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	note, pid := filepath.Join(t.TempDir(), "pid"), make(chan int, 1)
	go func() {
		defer cancel()
		for ; len(pid) == 0; time.Sleep(tick) {
			if text, _ := os.ReadFile(note); strings.HasSuffix(string(text), "\n") {
				pid <- fault.Must(strconv.Atoi(strings.Fields(string(text))[0]))
			}
		}
	}()
	if _, _, err = run(ctx, "echo $$ >> "+note+"; exec sleep 600"); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	for script := <-pid; syscall.Kill(script, 0) == nil; {
		time.Sleep(tick)
	}
}

func TestCancellingDoesNotWaitForAStuckAttempt(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan struct{})
	defer close(stuck)
	runner := f.runner(none)
	runner.Executor = before(func(_ context.Context, a *exec.Attempt) error {
		if a.Stage == 0 {
			return nil
		}
		cancel()
		<-stuck
		return exec.ErrCrashed
	})
	if _, _, err := f.run(ctx, runner, f.plan(grouping)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestTaskGoesToItsBlock(t *testing.T) {
	f := newFixture(t)
	j := f.plan(grouping)
	splits := j.Stages[0].Source.(*job.Scan).Splits
	runner := f.runner(ample)
	runner.Workers = 4 * len(splits)
	_, counters, _ := f.run(t.Context(), runner, j)
	for _, a := range counters.Attempts {
		if a.Stage != 0 {
			continue
		}
		piece := splits[a.Task][0]
		if nodes := piece.File.Blocks[piece.Offset/piece.File.BlockSize].Nodes; !slices.Contains(nodes, a.Node) {
			t.Errorf("task %d ran on %q, and its block is on %v", a.Task, a.Node, nodes)
		}
	}
}

func TestJobsShareTheSlots(t *testing.T) {
	f := newFixture(t)
	started, release := make(chan string, 100), make(chan struct{})
	start := func(name string, j *job.Job) *exec.Run {
		runner := f.runner(ample)
		runner.Workers, runner.Executor = 4, before(func(ctx context.Context, _ *exec.Attempt) error {
			started <- name
			if name == "first" {
				<-release
			} else {
				<-ctx.Done()
			}
			return nil
		})
		return runner.Start(t.Context(), j)
	}
	a, b := f.plan(grouping), f.plan(grouping)
	defer start("first", a).Close()
	defer start("second", b).Close()
	defer close(release)
	count := map[string]int{}
	for range 5 {
		count[<-started]++
	}
	// The second job has one slot beyond the pool's four, and gets the first that comes free.
	release <- struct{}{}
	release <- struct{}{}
	if next := <-started; count["first"] != 4 || next != "second" {
		t.Errorf("the attempts were %v, and then one of the %s job", count, next)
	}
}
