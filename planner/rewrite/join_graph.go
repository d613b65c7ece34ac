package rewrite

import (
	"math"
	"math/bits"
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

const (
	// maxGraphInputs is the bits of an inputSet. A longer run is ordered in parts.
	maxGraphInputs = 64
	// Every order of up to exhaustiveInputs is tried, in a tenth of a millisecond. More are first paired greedily.
	exhaustiveInputs = 10
	// The costs of a row, in probes: a build row is copied and indexed, and a result row is gathered.
	buildCost    = 4
	widthCost    = 5 // for each input that a build row has columns of
	compoundCost = 3
	testCost     = 6 // for each pair that a condition besides the keys is tested on
	resultCost   = 1
	// otherShare is the share of pairs taken to pass a condition that is not an equality.
	otherShare = 0.3
)

type inputSet uint64

// joinGraph is the inputs of a run of inner joins, and the conditions between them.
type joinGraph struct {
	trees []*joinTree
	// classes are sets of expressions, each of one input, that must all be equal.
	classes [][]joinKey
	others  []joinCondition
}

type joinKey struct {
	expr   *expr.Expr
	input  inputSet
	column estimate.Column
}

type joinCondition struct {
	expr  *expr.Expr
	reads inputSet
}

// joinTree is one way to join some of the inputs.
type joinTree struct {
	inputs, neighbours inputSet
	classes            uint64 // a bit for each of the first classes that it has a key in
	rows, cost         float64
	probe, build       *joinTree
	leaf               *plan.Node
}

func newJoinGraph(estimates *estimate.Estimator, inputs []*plan.Node, conditions []*expr.Expr) *joinGraph {
	g, yields := &joinGraph{}, plan.Mapped(inputs, (*plan.Node).Yields)
	reads := func(e *expr.Expr) (set inputSet) {
		for i, columns := range yields {
			if columns.Touches(e) {
				set |= 1 << i
			}
		}
		return set
	}
	for i, input := range inputs {
		g.trees = append(g.trees, &joinTree{inputs: 1 << i, rows: estimates.Rows(input), leaf: input})
	}
	for _, e := range conditions {
		isOfOne := func(side *expr.Expr) bool { return bits.OnesCount64(uint64(reads(side))) == 1 }
		if (e.Is("=") || e.Is("<=>")) && isOfOne(e.Args[0]) && isOfOne(e.Args[1]) {
			g.equate(e, plan.Mapped(e.Args, func(side *expr.Expr) joinKey {
				return joinKey{side, reads(side), estimates.Of(inputs[bits.TrailingZeros64(uint64(reads(side)))]).Column(side)}
			}))
		} else {
			g.others = append(g.others, joinCondition{e, reads(e)})
		}
	}
	g.link()
	return g
}

// equate merges the classes of two keys. <=> says less than =, and joins no class.
func (g *joinGraph) equate(condition *expr.Expr, merged []joinKey) {
	if condition.Is("<=>") || merged[0].input == merged[1].input {
		g.others = append(g.others, joinCondition{condition, merged[0].input | merged[1].input})
		return
	}
	pair := slices.Clone(merged)
	g.classes = slices.DeleteFunc(g.classes, func(class []joinKey) bool {
		isPaired := func(key joinKey) bool { return key.expr.Equal(pair[0].expr) || key.expr.Equal(pair[1].expr) }
		if !slices.ContainsFunc(class, isPaired) {
			return false
		}
		merged = append(merged, slices.DeleteFunc(class, isPaired)...)
		return true
	})
	g.classes = append(g.classes, merged)
}

// link notes which inputs a hash table can join, and has each input test the conditions that are its alone.
func (g *joinGraph) link() {
	for _, tree := range g.trees {
		var own []*expr.Expr
		for c, class := range g.classes {
			first := keyOf(class, tree.inputs)
			if first != nil {
				tree.classes |= 1 << c
			}
			for i := 0; first != nil && i < len(class); i++ {
				if tree.neighbours |= class[i].input; class[i].input == tree.inputs && &class[i] != first {
					own = append(own, expr.NewCall("=", types.Boolean, first.expr, class[i].expr))
				}
			}
		}
		for _, c := range g.others {
			if c.reads == tree.inputs || c.reads == 0 {
				own = append(own, c.expr)
			} else if c.reads&tree.inputs != 0 && isEquality(c.expr) {
				tree.neighbours |= c.reads
			}
		}
		tree.leaf = tree.leaf.Where(own...)
	}
}

func isEquality(e *expr.Expr) bool { return e.Is("=") || e.Is("<=>") }

// keyOf returns the class's key with the fewest values among some inputs, or nil.
func keyOf(class []joinKey, inputs inputSet) (best *joinKey) {
	for i := range class {
		if key := &class[i]; key.input&inputs != 0 && (best == nil || key.column.Distinct < best.column.Distinct) {
			best = key
		}
	}
	return best
}

// between calls visit with the classes that a and b both have keys in, and returns the other conditions that joining them settles.
func (g *joinGraph) between(a, b *joinTree, visit func([]joinKey)) (others []*expr.Expr) {
	for _, class := range g.classes {
		if inputs := inputsOf(class); inputs&a.inputs != 0 && inputs&b.inputs != 0 {
			visit(class)
		}
	}
	for _, c := range g.others {
		if c.reads&^(a.inputs|b.inputs) == 0 && c.reads&a.inputs != 0 && c.reads&b.inputs != 0 {
			others = append(others, c.expr)
		}
	}
	return others
}

// joinCost leaves out the cost of the result, which is the same however its inputs are split.
func joinCost(a, b *joinTree) float64 {
	if a.rows < b.rows {
		a, b = b, a
	}
	// Several keys are hashed, where one usually indexes an array.
	probe := 1.0
	if linked := a.classes & b.classes; linked&(linked-1) != 0 {
		probe = compoundCost
	}
	if b.rows > cachedGroups {
		probe *= 2
	}
	cost := a.cost + b.cost + probe*a.rows + (buildCost+probe+widthCost*float64(bits.OnesCount64(uint64(b.inputs))))*b.rows
	if a.neighbours&b.inputs == 0 {
		cost += a.rows * b.rows
	}
	return cost
}

// keyColumn describes the tree's key in one of the classes that it is joined on. If one input has a
// key in all of them, they are taken as that input's, since its columns may depend on each other.
func (t *joinTree) keyColumn(classes [][]joinKey, i int) estimate.Column {
	column, common := keyOf(classes[i], t.inputs).column, t.inputs
	for _, class := range classes {
		common &= inputsOf(class)
	}
	if own := keyOf(classes[i], common&-common); own != nil && len(classes) > 1 {
		column.Origin, column.OriginRows = own.column.Origin, own.column.OriginRows
	}
	column.Distinct = min(column.Distinct, t.rows)
	return column
}

func inputsOf(class []joinKey) (inputs inputSet) {
	for _, key := range class {
		inputs |= key.input
	}
	return inputs
}

func (g *joinGraph) join(a, b *joinTree) *joinTree {
	if a.rows < b.rows {
		a, b = b, a
	}
	var classes [][]joinKey
	others := g.between(a, b, func(class []joinKey) { classes = append(classes, class) })
	keys := make([]estimate.KeyPair, len(classes))
	for i := range keys {
		keys[i] = estimate.KeyPair{Left: a.keyColumn(classes, i), Right: b.keyColumn(classes, i)}
	}
	pairs := a.rows * b.rows * estimate.PairShare(keys)
	rows, cost := pairs*math.Pow(otherShare, float64(len(others))), joinCost(a, b)
	if len(others) > 0 && len(keys) > 0 {
		cost += testCost * pairs
	}
	if slices.ContainsFunc(others, isEquality) {
		rows = min(rows, a.rows)
	}
	rows = min(max(rows, 1), math.MaxFloat32)
	return &joinTree{inputs: a.inputs | b.inputs, neighbours: a.neighbours | b.neighbours, classes: a.classes | b.classes, rows: rows, cost: cost + resultCost*rows, probe: a, build: b}
}

// cheapest returns the joins in the order that costs least.
func (g *joinGraph) cheapest() *plan.Node {
	for len(g.trees) > exhaustiveInputs {
		g.joinBestPair()
	}
	best := make([]*joinTree, 1<<len(g.trees))
	for i, tree := range g.trees {
		best[1<<i] = tree
	}
	for set := 1; set < len(best); set++ {
		if best[set] != nil {
			continue
		}
		split, least := 0, math.Inf(1)
		for part := (set - 1) & set; part > set^part; part = (part - 1) & set {
			if cost := joinCost(best[part], best[set^part]); cost < least || split == 0 {
				split, least = part, cost
			}
		}
		best[set] = g.join(best[set^split], best[split])
	}
	return g.node(best[len(best)-1])
}

// joinBestPair joins the two trees, linked if any are, that give the fewest rows.
func (g *joinGraph) joinBestPair() {
	best := g.join(g.trees[0], g.trees[1])
	for i, a := range g.trees {
		for _, b := range g.trees[:i] {
			if a.neighbours&b.inputs != 0 {
				if joined := g.join(b, a); joined.rows < best.rows || best.probe.neighbours&best.build.inputs == 0 {
					best = joined
				}
			}
		}
	}
	g.trees = append(slices.DeleteFunc(g.trees, func(t *joinTree) bool { return t.inputs&best.inputs != 0 }), best)
}

func (g *joinGraph) node(tree *joinTree) *plan.Node {
	if tree.leaf != nil {
		return tree.leaf
	}
	var equalities []*expr.Expr
	others := g.between(tree.probe, tree.build, func(class []joinKey) {
		equalities = append(equalities, expr.NewCall("=", types.Boolean, keyOf(class, tree.probe.inputs).expr, keyOf(class, tree.build.inputs).expr))
	})
	return plan.NewJoin(plan.Inner, g.node(tree.probe), g.node(tree.build), append(equalities, others...)...)
}
