package stage

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/planner/plan"
)

const (
	// fileBytes is how much of a table or partition, as it is in memory, makes a second file worth having.
	fileBytes = 8 << 20
	// smallOutput is the most that is worth holding back to write fewer files.
	smallOutput = 4 * fileBytes
	// maxTaskPartitions is where even the largest split leaves only tiny files.
	maxTaskPartitions = 128
)

func (c *cutter) write(root *plan.Root) {
	destination := root.Destination
	s := c.cut(root.Node, plan.SetOf(root.Columns...), nil)
	if destination.IsDirectory && isOrdered(root.Node) {
		s = c.gather(s, plan.SetOf(root.Columns...))
	}
	s.project(root.Columns, root.Columns)
	c.job.Outputs = append(c.job.Outputs, &destination.Output)
	step := job.Write{Output: len(c.job.Outputs) - 1, Keys: len(destination.DynamicKeys)}
	// A user who asks for a directory, reducers or buckets knows which files to expect.
	if !destination.IsDirectory && c.Reducers <= 0 && !endsIn(root.Node, plan.Distribute) && !c.isOneTask(s) {
		s = c.mergeFiles(s, root.Node, step)
	}
	s.add(&step)
}

// mergeFiles brings together the rows that would otherwise leave a tiny file for each task and partition.
func (c *cutter) mergeFiles(s *stream, n *plan.Node, step job.Write) *stream {
	bytes, keys := c.estimates.Bytes(n, s.columns), s.columns[len(s.columns)-step.Keys:]
	if len(keys) == 0 {
		if bytes > smallOutput {
			return s
		}
		// Should the estimate be far too low, several tasks still share the writing.
		id := c.send(s, job.Exchange{}, job.ByHash, nil)
		c.job.Exchanges[id].TaskBytes = fileBytes
		return c.start(&job.Read{Exchange: id}, s.columns)
	}
	// How many partitions there are shows only when the job runs. While they are few, each task writes its own.
	step.Partitions = int(min(bytes/fileBytes, maxTaskPartitions))
	if s.together(keys) || step.Partitions > 0 && isOrdered(n) {
		return s
	}
	if step.Partitions > 0 {
		s.add(&step)
	}
	return c.shuffle(s, c.exchangeFor(keys, bytes), job.ByHash, job.Ascending(keys))
}

func (c *cutter) isOneTask(s *stream) bool {
	return s.single || len(s.tails) == 1 && slices.ContainsFunc(c.job.Stages, func(stage *job.Stage) bool {
		scan, ok := stage.Source.(*job.Scan)
		return ok && &stage.Steps == s.tails[0] && len(scan.Splits) <= 1
	})
}

func isOrdered(n *plan.Node) bool { return endsIn(n, plan.Sort) }

// endsIn reports whether n's rows are arranged as a node of the given kind left them.
func endsIn(n *plan.Node, kind plan.Kind) bool {
	return n.Kind == kind || (n.Kind == plan.Project || n.Kind == plan.Filter) && endsIn(n.Input(), kind)
}
