package stage

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/planner/plan"
)

// cutShared computes each shared plan once. Its rows wait in an exchange, unless its readers are
// the inserts of one FROM: those take them as they come.
func (c *cutter) cutShared() {
	order, uses := c.SharedPlans()
	needed, readTwice := map[*plan.Shared]plan.ColumnSet{}, map[*plan.Shared]bool{}
	c.EachTree(func(tree *plan.Node) *plan.Node {
		seen := map[*plan.Shared]bool{}
		tree.Walk(func(n *plan.Node) {
			if n.Kind == plan.Reference {
				needed[n.Shared] = needed[n.Shared].Plus(n.SharedColumns()...)
				readTwice[n.Shared], seen[n.Shared] = readTwice[n.Shared] || seen[n.Shared], true
			}
		})
		return tree
	})
	for _, shared := range slices.Backward(order) {
		s := c.cut(shared.Root, needed[shared], nil)
		// An insert that reads the rows twice would wait for its own stage.
		if shared.Branches > 0 && !readTwice[shared] {
			c.readers[shared] = fork(s, uses[shared])
			continue
		}
		c.narrow(s, needed[shared], nil)
		id := c.send(s, job.Exchange{}, job.ByHash, nil)
		c.readers[shared] = func() *stream { return c.start(&job.Read{Exchange: id}, s.columns) }
	}
}

func fork(s *stream, branches int) func() *stream {
	step, taken := &job.Fork{Branches: make([][]job.Step, branches)}, 0
	s.add(step)
	return func() *stream {
		branch := *s
		branch.tails, taken = []*[]job.Step{&step.Branches[taken]}, taken+1
		return &branch
	}
}
