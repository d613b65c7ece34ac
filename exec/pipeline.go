package exec

import (
	"fmt"

	"github.com/skepdb/skep/exec/aggregate"
	"github.com/skepdb/skep/exec/files"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/join"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/script"
	"github.com/skepdb/skep/exec/shuffle"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/exec/window"
	"github.com/skepdb/skep/internal/vector"
)

// pipeline is one attempt's operators.
type pipeline struct {
	*operator.Task
	runner   *Runner
	job      *job.Job
	input    taskInput
	counters []*job.StepCounters
	shuffles map[int]*shuffle.Writer
	writers  map[int]*files.Writer
}

// build returns the first operator of a stage's steps.
func (p *pipeline) build(steps []job.Step, taskNumber int) operator.Operator {
	counters := map[job.Step]*job.StepCounters{}
	var indexes []*job.JoinKeys
	job.EachStep(steps, func(step job.Step) {
		counters[step] = new(job.StepCounters)
		p.counters = append(p.counters, counters[step])
		if j, ok := step.(*job.Join); ok && !j.Partitioned {
			indexes = append(indexes, &j.JoinKeys)
		}
	})
	// Tasks that start together each begin with another index.
	for i := range indexes {
		keys := indexes[(i+taskNumber)%len(indexes)]
		p.input.broadcasts[keys.Build].Prepare(keys)
	}
	return p.chain(steps, counters, new(int64))
}

// chain returns the first operator of some steps, and has it count its input as the output of the step before.
func (p *pipeline) chain(steps []job.Step, counters map[job.Step]*job.StepCounters, before *int64) operator.Operator {
	own := counters[steps[0]]
	metered := &meter{task: p.Task, counts: []*int64{before, &own.In}}
	if fork, ok := steps[0].(*job.Fork); ok {
		branches := new(operator.Fork)
		for _, branch := range fork.Branches {
			branches.Branches = append(branches.Branches, p.chain(branch, counters, &own.Out))
		}
		metered.Operator = branches
	} else if len(steps) == 1 {
		metered.Operator, metered.counts = p.sink(steps[0]), append(metered.counts, &own.Out)
	} else {
		metered.Operator = p.operator(steps[0], p.chain(steps[1:], counters, &own.Out))
	}
	return metered
}

func (p *pipeline) operator(step job.Step, next operator.Operator) operator.Operator {
	switch step := step.(type) {
	case *job.Filter:
		return operator.NewFilter(p.Task, step, next)
	case *job.Project:
		return operator.NewProject(p.Task, step, next)
	case *job.Limit:
		return operator.NewLimit(step, next)
	case *job.Expand:
		return operator.NewExpand(p.Task, step, next)
	case *job.Generate:
		return operator.NewGenerate(p.Task, step, next)
	case *job.Aggregate:
		return aggregate.New(p.Task, step, next)
	case *job.Join:
		if step.Partitioned {
			return join.New(p.Task, step, p.input.partitioned[step.Build], next)
		}
		return join.New(p.Task, step, p.input.broadcasts[step.Build], next)
	case *job.KeyFilter:
		if build := p.input.broadcasts[step.Build]; build != nil {
			return join.NewKeyFilter(step, build, next)
		}
		return next
	case *job.Sort:
		return sorting.NewSort(p.Task, step, next)
	case *job.TopPerGroup:
		return window.NewTopPerGroup(step, next)
	case *job.Window:
		return window.New(p.Task, step, next)
	case *job.Script:
		return script.New(p.Task, step, next)
	case *job.Write:
		p.writers[step.Output] = files.NewWriter(p.runner.Store, p.job.Outputs[step.Output], step, next)
		return p.writers[step.Output]
	}
	panic(fmt.Sprintf("%T in the middle of a stage", step))
}

func (p *pipeline) sink(step job.Step) operator.Operator {
	s, ok := step.(*job.Shuffle)
	if !ok {
		return p.operator(step, nil)
	}
	exchange := p.job.Exchanges[s.Exchange]
	n := max(exchange.Partitions, 1)
	p.shuffles[s.Exchange] = shuffle.NewWriter(exchange.Columns, n, shuffle.NewPartitioner(s, n, p.input.bounds[s]))
	return p.shuffles[s.Exchange]
}

// collect moves what the sinks made to output, or removes it.
func (p *pipeline) collect(output *taskOutput, succeeded bool) {
	for id, w := range p.writers {
		if output.files[id] = w.Files; !succeeded {
			w.Abort()
		}
	}
	for id, w := range p.shuffles {
		output.shuffled[id] = w.Output
		for _, tables := range w.Output {
			if p.job.Result == nil || id != p.job.Result.Exchange {
				output.bytesShuffled += shuffle.Size(tables)
			}
		}
	}
	output.steps = p.counters
}

// meter counts the rows that reach an operator, and stops a cancelled task.
type meter struct {
	operator.Operator
	task   *operator.Task
	counts []*int64
}

func (m *meter) Push(b *vector.Batch) bool {
	m.task.CheckCancelled()
	for _, count := range m.counts {
		*count += int64(b.Len())
	}
	return m.Operator.Push(b)
}
