package increment

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/planner/plan"
)

// Signature returns a hash of all that p's rows depend on but its files.
// Views, macros, column types and folded constants are all in the plan, so a change to any of them shows.
func Signature(p *plan.Plan) string {
	s := signer{sha256.New()}
	fmt.Fprintln(s, p.Env.Version, p.Env.Lenient, p.Env.TimeZone)
	p.EachTree(func(tree *plan.Node) *plan.Node {
		tree.Walk(s.node)
		return tree
	})
	s.exprs(p.Roots[0].Columns)
	return hex.EncodeToString(s.Sum(nil))
}

type signer struct{ hash.Hash }

func (s signer) node(n *plan.Node) {
	fmt.Fprintln(s, n.Kind, len(n.Inputs), len(n.Keys), n.Picks, n.Join, n.Offset, n.Count, n.Outer, n.Windows)
	s.exprs(n.Reads())
	s.exprs(n.Defines)
	for _, key := range n.Order {
		fmt.Fprintln(s, key.Descending, key.NullsFirst)
	}
	if n.Scan != nil {
		fmt.Fprintln(s, n.Scan.Table.Database, n.Scan.Table.Name)
	} else if n.Rows != nil {
		fmt.Fprintln(s, n.Rows.Rows)
		for _, column := range n.Rows.Columns {
			s.values(column)
		}
	}
}

func (s signer) exprs(exprs []*expr.Expr) {
	fmt.Fprintln(s, len(exprs))
	for _, e := range exprs {
		fmt.Fprintln(s, e.Op, e.Type, e.Name, e.Index, e.Conversion, e.Distinct)
		if s.exprs(e.Args); e.Value != nil {
			s.values(e.Value)
		}
	}
}

func (s signer) values(v *vector.Vector) {
	v = v.Clone()
	for row := range v.Len() {
		fmt.Fprintf(s, "%t %q\n", v.IsNull(row), literal.Append(nil, v, row))
	}
}
