package expr

import (
	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/vector"
)

// Program computes expressions over batches, each common part once. It serves one goroutine, and raises its errors.
type Program struct {
	context *Context
	nodes   Map[*node]
	roots   []*node
	results []*vector.Vector
	run     int
}

// node is one compiled expression. Its result may be encoded, and is valid until the program's next run.
type node struct {
	program *Program
	compute func(*vector.Batch) *vector.Vector
	run     int
	result  *vector.Vector
	flat    vector.Vector
}

// Compile prepares expressions whose columns are positions in a batch.
func (c *Context) Compile(exprs ...*Expr) *Program { return c.compile(true, exprs...) }

func (c *Context) compile(byDictionary bool, exprs ...*Expr) *Program {
	p := &Program{context: c, results: make([]*vector.Vector, len(exprs))}
	for _, e := range exprs {
		p.roots = append(p.roots, p.node(e, byDictionary))
	}
	return p
}

// Run returns the value of each expression. The vectors may be encoded, and are valid until the next Run.
func (p *Program) Run(b *vector.Batch) []*vector.Vector { return p.runWith((*node).encoded, b) }

// RunFlat is Run with flat results.
func (p *Program) RunFlat(b *vector.Batch) []*vector.Vector { return p.runWith((*node).value, b) }

func (p *Program) runWith(get func(*node, *vector.Batch) *vector.Vector, b *vector.Batch) []*vector.Vector {
	p.run++
	for i, root := range p.roots {
		p.results[i] = get(root, b)
	}
	return p.results
}

func (n *node) encoded(b *vector.Batch) *vector.Vector {
	if n.run != n.program.run {
		n.result, n.run = n.compute(b), n.program.run
	}
	return n.result
}

func (n *node) value(b *vector.Batch) *vector.Vector { return n.encoded(b).Flat(&n.flat) }

// node compiles e. With byDictionary, its largest parts that read one text column run once per dictionary entry.
func (p *Program) node(e *Expr, byDictionary bool) *node {
	if n, ok := p.nodes.Get(e); ok {
		return n
	}
	n := &node{program: p}
	if lookup := p.context.newDictionaryLookup(e, byDictionary); lookup != nil {
		byRow := p.computation(e, false)
		n.compute = func(b *vector.Batch) *vector.Vector {
			if v := lookup.try(b); v != nil {
				return v
			}
			return byRow(b)
		}
	} else {
		n.compute = p.computation(e, byDictionary)
	}
	p.nodes.Add(e, n)
	return n
}

func (p *Program) computation(e *Expr, byDictionary bool) func(*vector.Batch) *vector.Vector {
	out := new(vector.Vector)
	switch {
	case e.Op == Column:
		return func(b *vector.Batch) *vector.Vector { return b.Encoded(e.Index) }
	case e.Op == Constant:
		var repeated vector.Vector
		return func(b *vector.Batch) *vector.Vector {
			if repeated.Len() < b.Len() {
				repeated.Repeat(e.Value, 0, b.Len())
			}
			if out.Len() != b.Len() {
				out.Slice(&repeated, 0, b.Len())
			}
			return out
		}
	case e.Is("and"), e.Is("or"):
		return p.context.compileConnective(e, byDictionary)
	case e.Is("when"):
		return p.context.compileCase(e, byDictionary)
	case e.Is("coalesce"):
		return p.context.compileCoalesce(e, byDictionary)
	}
	scalar, args := p.context.bind(e)
	nodes, values := make([]*node, len(args)), make([]*vector.Vector, len(args))
	for i, arg := range args {
		nodes[i] = p.node(arg, byDictionary)
	}
	return func(b *vector.Batch) *vector.Vector {
		for i, n := range nodes {
			values[i] = n.value(b)
		}
		scalar.Run(values, b.Len(), out)
		return out
	}
}

// bind returns the kernel of a call or cast, and the arguments to give it.
func (c *Context) bind(e *Expr) (*function.Scalar, []*Expr) {
	if e.Op == Cast {
		return fault.Must(convert.New(e.Args[0].Type, e.Type, e.Conversion, &c.Env)), e.Args
	}
	call := c.Describe(e.Name, e.Args)
	if e.Index != 0 {
		env := c.Env
		env.Seed += uint64(e.Index) * 0x9e3779b97f4a7c15
		call.Env = &env
	}
	scalar := fault.Must(fault.Must(c.Lookup(e.Name)).Scalar(call))
	return scalar, fault.Must(c.CastAll(e.Args, scalar.Params, scalar.Conversion))
}
