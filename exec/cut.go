package exec

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/join"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/format"
)

const (
	// tasksPerWorker is how many tasks share an exchange that can be cut anywhere: enough to even out their times.
	tasksPerWorker = 4
	// A reducer needs about reducerOverhead times its input, and partitions are uneven.
	reducerOverhead = 5
	// Past maxPartitions a writer's chunks get too short, and the reducers had better spill.
	maxPartitions = 256
)

// input is all that an attempt reads besides the job.
type input struct {
	split  job.Split
	chunks spill.Chunks
	// builds has, by exchange, the build sides that the task indexes for itself.
	builds map[int]spill.Chunks
	*sharedInput
}

// sharedInput is what the first of a stage's tasks to need it works out for all.
type sharedInput struct {
	ranges     func() []format.Range
	broadcasts map[int]*join.Build
	bounds     map[*job.Shuffle]func() *sorting.Ranges
}

// cut returns the tasks, at least one, of a stage whose inputs are complete.
func (t *tracker) cut(s *stage) (tasks []*task) {
	add := func(task *task) {
		task.stage, task.number = s, len(tasks)
		tasks = append(tasks, task)
	}
	switch source := s.Source.(type) {
	case *job.Scan:
		for _, split := range source.Splits {
			task := &task{split: split}
			for _, piece := range split {
				task.bytes += piece.Length
			}
			add(task)
		}
	case *job.Read:
		t.cutExchange(s, t.exchanges[source.Exchange], add)
	}
	if tasks == nil {
		add(new(task))
	}
	return tasks
}

// cutExchange shares out an exchange, and the same partitions of the builds that go with it.
func (t *tracker) cutExchange(s *stage, e *exchange, add func(*task)) {
	var builds []*exchange
	job.EachStep(s.Steps, func(step job.Step) {
		switch step := step.(type) {
		case *job.Join:
			if step.Partitioned {
				builds = append(builds, t.exchanges[step.Build])
			}
		case *job.Shuffle:
			if to := t.exchanges[step.Exchange]; step.Partitioner == job.ByRange && to.TaskBytes > 0 && len(to.writers) == 1 {
				to.Partitions = max(to.Partitions, t.partitionsFor(e.size()))
			}
		}
	})
	pieces, taskBytes := e.pieces(), e.TaskBytes
	if e.Partitions == 0 {
		taskBytes = max(taskBytes, e.size()/int64(tasksPerWorker*t.runner.Workers))
	}
	for start, end := 0, 0; start < len(pieces); start = end {
		size := int64(0)
		for ; end == start || end < len(pieces) && size < taskBytes; end++ {
			size += pieces[end].Size()
			for _, build := range builds {
				size += build.collect()[end].Size()
			}
		}
		add(&task{start: start, end: end, bytes: size})
	}
}

// partitionsFor returns how many partitions let each reducer of so many bytes work in memory.
func (t *tracker) partitionsFor(bytes int64) int {
	return int(min(bytes/max(t.taskMemory/reducerOverhead, job.ReducerBytes)+1, maxPartitions))
}

// inputOf looks up a task's rows, which may have been made again since it was cut.
func (t *tracker) inputOf(task *task) input {
	s := task.stage
	if s.shared == nil {
		s.shared = t.share(s)
	}
	in := input{split: task.split, builds: map[int]spill.Chunks{}, sharedInput: s.shared}
	switch source := s.Source.(type) {
	case *job.Values:
		in.chunks = spill.Chunks{spill.InMemory(source.Table)}
	case *job.Read:
		in.chunks = t.exchanges[source.Exchange].share(task.start, task.end)
	}
	job.EachStep(s.Steps, func(step job.Step) {
		if j, ok := step.(*job.Join); ok && j.Partitioned {
			in.builds[j.Build] = t.exchanges[j.Build].share(task.start, task.end)
		} else if ok && in.broadcasts[j.Build] == nil {
			in.builds[j.Build] = t.exchanges[j.Build].all()
		}
	})
	return in
}

func (t *tracker) share(s *stage) *sharedInput {
	shared := &sharedInput{broadcasts: map[int]*join.Build{}, bounds: map[*job.Shuffle]func() *sorting.Ranges{}}
	if scan, ok := s.Source.(*job.Scan); ok {
		shared.ranges = t.scanRanges(scan)
	}
	job.EachStep(s.Steps, func(step job.Step) {
		switch step := step.(type) {
		case *job.Join:
			if e := t.exchanges[step.Build]; !step.Partitioned && e.size() <= t.budget.Broadcast() {
				shared.broadcasts[step.Build] = e.whole()
			}
		case *job.KeyFilter:
			if e := t.exchanges[step.Build]; e.size() <= min(t.job.BroadcastBytes, t.budget.Broadcast()) {
				shared.broadcasts[step.Build] = e.whole()
			}
		case *job.Shuffle:
			if step.Partitioner == job.ByRange {
				chunks, n := t.exchanges[s.Source.(*job.Read).Exchange].all(), t.exchanges[step.Exchange].Partitions
				shared.bounds[step] = operator.Once(func() *sorting.Ranges { return sorting.NewRanges(sorting.Sample(chunks, n), step.Keys, n) })
			}
		}
	})
	return shared
}

// scanRanges returns what finds a scan's ranges, once, when its first task runs. It does not read spilled keys.
func (t *tracker) scanRanges(scan *job.Scan) func() []format.Range {
	builds := make([]spill.Chunks, len(scan.KeyRanges))
	for i, r := range scan.KeyRanges {
		if chunks := t.exchanges[r.Exchange].all(); !chunks.Spilled() {
			builds[i] = chunks
		}
	}
	return operator.Once(func() []format.Range {
		ranges := slices.Clone(scan.Ranges)
		for i, r := range scan.KeyRanges {
			if least, greatest := join.KeyBounds(builds[i].Load(), r.Key); least != nil {
				ranges = append(ranges, format.Range{Column: r.Column, Least: least, Greatest: greatest})
			}
		}
		return ranges
	})
}

// partitionLargeJoin replans a stage that would broadcast more than the job or the budget allows, and reports whether it did.
func (t *tracker) partitionLargeJoin(s *stage) bool {
	room := t.budget.Broadcast()
	for i, step := range s.Steps {
		j, ok := step.(*job.Join)
		if !ok || j.Partitioned || len(j.ProbeKeys) == 0 {
			continue
		}
		size := t.exchanges[j.Build].size()
		if room -= size; size > t.job.BroadcastBytes || room < 0 {
			t.job.PartitionJoin(s.Stage, i, max(job.Reducers(size, t.runner.Workers), t.partitionsFor(size)))
			return true
		}
	}
	return false
}
