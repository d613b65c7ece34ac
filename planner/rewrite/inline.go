package rewrite

import "github.com/skepdb/skep/planner/plan"

// inlineSingleUses puts a shared plan that has one reader in that reader's place, where other rules can see into it.
func inlineSingleUses(p *plan.Plan) {
	_, uses := p.SharedPlans()
	p.Transform(func(n *plan.Node) *plan.Node {
		if n.Kind != plan.Reference || uses[n.Shared] > 1 {
			return n
		}
		return n.Shared.Root.With(n.Defines, n.SharedColumns())
	})
}
