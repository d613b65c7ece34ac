package exec

import (
	"slices"
	"sync"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/join"
	"github.com/skepdb/skep/exec/shuffle"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/vector"
)

// tasksPerWorker is how many tasks share an exchange that can be cut anywhere: enough to even out their times.
const tasksPerWorker = 4

// cut returns the tasks, at least one, of a stage whose inputs are complete.
func (t *tracker) cut(s *stage, number int) []*task {
	shared := taskInput{broadcasts: map[int]*join.Build{}, bounds: map[*job.Shuffle]func() *sorting.Ranges{}}
	var partitioned []int
	job.EachStep(s.Steps, func(step job.Step) {
		switch step := step.(type) {
		case *job.Join:
			if step.Partitioned {
				partitioned = append(partitioned, step.Build)
			} else {
				shared.broadcasts[step.Build] = t.exchanges[step.Build].whole(step.Build)
			}
		case *job.KeyFilter:
			if e := t.exchanges[step.Build]; e.size(step.Build) <= t.job.BroadcastBytes {
				shared.broadcasts[step.Build] = e.whole(step.Build)
			}
		case *job.Shuffle:
			if step.Partitioner == job.ByRange {
				id := s.Source.(*job.Read).Exchange
				tables, n := t.exchanges[id].all(id), t.exchanges[step.Exchange].Partitions
				shared.bounds[step] = sync.OnceValue(func() *sorting.Ranges { return sorting.NewRanges(tables, step.Keys, n) })
			}
		}
	})
	var tasks []*task
	add := func() *taskInput {
		tasks = append(tasks, &task{stage: s, stageNumber: number, number: len(tasks), input: shared})
		return &tasks[len(tasks)-1].input
	}
	switch source := s.Source.(type) {
	case *job.Values:
		add().tables = []*vector.Table{source.Table}
	case *job.Scan:
		shared.ranges = t.scanRanges(source)
		for _, split := range source.Splits {
			add().split = split
		}
	case *job.Read:
		t.cutExchange(source.Exchange, partitioned, add)
	}
	if tasks == nil {
		add()
	}
	return tasks
}

// cutExchange shares out an exchange, and the same partitions of the builds that go with it.
func (t *tracker) cutExchange(id int, builds []int, add func() *taskInput) {
	e := t.exchanges[id]
	pieces, taskBytes := e.collect(id), e.TaskBytes
	if e.Partitions == 0 {
		pieces = slices.Collect(slices.Chunk(pieces[0], 1))
		taskBytes = max(taskBytes, e.size(id)/int64(tasksPerWorker*t.runner.Workers))
	}
	for start, end := 0, 0; start < len(pieces); start = end {
		for size := int64(0); end == start || end < len(pieces) && size < taskBytes; end++ {
			size += shuffle.Size(pieces[end])
			for _, build := range builds {
				size += shuffle.Size(t.exchanges[build].collect(build)[end])
			}
		}
		input := add()
		input.tables, input.partitioned = slices.Concat(pieces[start:end]...), map[int]*join.Build{}
		for _, build := range builds {
			side := t.exchanges[build]
			input.partitioned[build] = join.NewBuild(side.Columns, slices.Concat(side.collect(build)[start:end]...))
		}
	}
}

// scanRanges returns what finds a scan's ranges, once, when its first task runs.
func (t *tracker) scanRanges(scan *job.Scan) func() []format.Range {
	builds := make([][]*vector.Table, len(scan.KeyRanges))
	for i, r := range scan.KeyRanges {
		builds[i] = t.exchanges[r.Exchange].all(r.Exchange)
	}
	return sync.OnceValue(func() []format.Range {
		ranges := slices.Clone(scan.Ranges)
		for i, r := range scan.KeyRanges {
			if least, greatest := join.KeyBounds(builds[i], r.Key); least != nil {
				ranges = append(ranges, format.Range{Column: r.Column, Least: least, Greatest: greatest})
			}
		}
		return ranges
	})
}

// partitionLargeJoin replans a stage that would broadcast more than the job allows, and reports whether it did.
func (t *tracker) partitionLargeJoin(s *stage) bool {
	for i, step := range s.Steps {
		j, ok := step.(*job.Join)
		if !ok || j.Partitioned || len(j.ProbeKeys) == 0 {
			continue
		}
		if size := t.exchanges[j.Build].size(j.Build); size > t.job.BroadcastBytes {
			t.job.PartitionJoin(s.Stage, i, job.Reducers(size, t.runner.Workers))
			return true
		}
	}
	return false
}
