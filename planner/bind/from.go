package bind

import (
	"math"
	"slices"
	"strings"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// source binds what FROM reads. outer is the enclosing query's scope, or nil.
func (b *binder) source(source ast.Source, outer *scope) relation {
	switch source := source.(type) {
	case *ast.Table:
		return b.table(source)
	case *ast.File:
		table, err := b.catalog.File(source)
		check(source, err)
		return b.scan(table, source.Alias)
	case *ast.Derived:
		return b.query(source.Query, outer).as(source.Alias, source.Columns)
	case *ast.Join:
		return b.join(source, outer)
	case *ast.UniqueJoin:
		return b.uniqueJoin(source)
	case *ast.LateralView:
		return b.lateralView(b.source(source.Left, outer), source, outer)
	}
	return relation{node: plan.OneRow()}
}

func (b *binder) table(t *ast.Table) relation {
	name, alias := t.TableName, t.Alias
	if alias == "" {
		alias = t.Name
	}
	if cte := b.ctes.find(name); cte != nil {
		return b.sample(b.refer(cte).as(alias, cte.Columns), t.Sample, nil)
	}
	if name.Database == "" {
		name.Database = b.database
	}
	table, view, err := b.catalog.Table(name)
	check(t, err)
	var r relation
	if view != nil {
		r = b.view(name, view).as(alias, nil)
	} else {
		r = b.scan(table, alias)
	}
	for i := range r.columns {
		r.columns[i].database = name.Database
	}
	return b.sample(r, t.Sample, table)
}

var virtualColumns = []job.ScanColumn{
	{Field: types.Field{Name: "input__file__name", Type: types.String}, Origin: job.FileName},
	{Field: types.Field{Name: "block__offset__inside__file", Type: types.BigInt}, Origin: job.RowOffset},
}

func (b *binder) scan(table *plan.Table, alias string) relation {
	scan := &plan.TableScan{Table: table}
	for i, f := range table.Columns {
		scan.Columns = append(scan.Columns, job.ScanColumn{Field: f, Origin: job.Stored, Index: i})
	}
	for i, f := range table.PartitionKeys {
		scan.Columns = append(scan.Columns, job.ScanColumn{Field: f, Origin: job.PartitionKey, Index: i})
	}
	scan.Columns = append(scan.Columns, virtualColumns...)
	var r relation
	for _, c := range scan.Columns {
		named := column{table: alias, name: c.Name, value: b.NewColumn(c.Name, c.Type)}
		if c.Origin >= job.FileName {
			named.visibility = virtual
		}
		r.columns = append(r.columns, named)
	}
	r.node = plan.NewLeaf(plan.Node{Kind: plan.Scan, Scan: scan}, r.values())
	return r
}

func (b *binder) view(name ast.TableName, view *View) (r relation) {
	database, ctes := b.database, b.ctes
	b.database, b.ctes = view.Database, nil
	b.expanding(name, "view "+name.String(), func() { r = b.query(view.Query, nil) })
	b.database, b.ctes = database, ctes
	// A * stands for the columns that it did at first, wherever they are now and whatever has joined them.
	named := map[string][]*expr.Expr{}
	for _, c := range r.columns {
		named[unnumbered(c.name)] = append(named[unnumbered(c.name)], c.value)
	}
	columns := make([]column, len(view.Columns))
	for i, f := range view.Columns {
		source := f.Name
		if view.Sources != nil {
			source = view.Sources[i]
		} else if len(r.columns) == len(columns) {
			source = r.columns[i].name
		}
		values := named[unnumbered(source)]
		if len(values) == 0 {
			failAt(name, "view %s needs the column %s, which its query no longer gives; create the view again", name, source)
		}
		columns[i], named[unnumbered(source)] = column{name: f.Name, value: values[0]}, values[1:]
	}
	return relation{r.node, columns}
}

// unnumbered gives one name to _c0, _c1 and so on, whose numbers move when a * before them grows.
func unnumbered(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem == "_c" {
		return stem
	}
	return name
}

// sample applies TABLESAMPLE. table is nil unless r is a scan of it.
func (b *binder) sample(r relation, sample *ast.Sample, table *plan.Table) relation {
	switch {
	case sample == nil:
	case sample.Kind == ast.SampleRows:
		r.node = &plan.Node{Kind: plan.Limit, Inputs: []*plan.Node{r.node}, Count: sample.Count}
	case sample.Kind == ast.SampleBucket:
		keys := b.exprs(sample.On, &scope{columns: r.columns, clause: "TABLESAMPLE"})
		if keys == nil && table != nil {
			keys = plan.Mapped(table.Buckets.Columns, func(i int) *expr.Expr { return r.columns[i].value })
		}
		if keys == nil {
			failAt(sample, "the table has no buckets, so TABLESAMPLE needs ON and a column")
		}
		hasher := "murmur_hash"
		if table != nil && table.Buckets.OldHash {
			hasher = "hash"
		}
		hash := b.call(sample, "&", b.call(sample, hasher, keys...), expr.Int(types.Int, math.MaxInt32))
		bucket := b.call(sample, "%", hash, expr.Int(types.Int, int64(sample.Buckets)))
		r.node = r.node.Where(b.call(sample, "=", bucket, expr.Int(types.Int, int64(sample.Bucket-1))))
	case table == nil:
		failAt(sample, "a view can be sampled by ROWS or BUCKET, but not by size")
	case sample.Percent == 0 && sample.Count == 0:
		r.node = r.node.Where(expr.Bool(false))
	default:
		r.node.Scan.Percent, r.node.Scan.Bytes = sample.Percent, sample.Count
	}
	return r
}

func (b *binder) lateralView(left relation, view *ast.LateralView, outer *scope) relation {
	var subqueries []*subquery
	args := b.arguments(view.Call, &scope{columns: left.columns, outer: outer, clause: "LATERAL VIEW", subqueries: &subqueries})
	made := b.generate(b.attach(left.node, subqueries), view.Call, args, view.Outer).as(view.Alias, view.Columns)
	return relation{made.node, slices.Concat(left.columns, made.columns)}
}

// generate applies a table function, and returns just its columns.
func (b *binder) generate(input *plan.Node, call *ast.Call, args []*expr.Expr, isOuter bool) relation {
	check(call, b.catalog.MissingFunction(call.Name))
	f, err := b.Lookup(call.Name)
	if check(call, err); f.Table == nil {
		failAt(call, "%s is not a table function such as explode", call.Name)
	}
	bound, err := f.Table(b.Describe(call.Name, args))
	check(call, err)
	args, err = b.CastAll(args, bound.Params, function.Implicit)
	check(call, err)
	var r relation
	for _, c := range bound.Columns {
		r.columns = append(r.columns, column{name: c.Name, value: b.NewColumn(c.Name, c.Type)})
	}
	r.node = &plan.Node{
		Kind: plan.Generate, Inputs: []*plan.Node{input}, Outer: isOuter, Defines: r.values(),
		Exprs: []*expr.Expr{expr.NewCall(call.Name, types.Struct(bound.Columns...), args...)},
	}
	return r
}
