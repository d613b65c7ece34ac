package bind

import (
	"math"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

var suffixedIntegers = map[ast.LiteralKind]*types.Type{
	ast.TinyIntLiteral: types.TinyInt, ast.SmallIntLiteral: types.SmallInt, ast.BigIntLiteral: types.BigInt,
}

// literal types a constant as Hive does.
func (b *binder) literal(l *ast.Literal) *expr.Expr {
	switch l.Kind {
	case ast.NullLiteral:
		return expr.Null(types.Void)
	case ast.BooleanLiteral:
		return expr.Bool(l.Text == "true")
	case ast.StringLiteral:
		return expr.Text(l.Text)
	case ast.DateLiteral:
		days, ok := literal.ParseDate([]byte(l.Text), b.Env.Lenient)
		if !ok {
			failAt(l, "'%s' is not a date; write it as 'yyyy-MM-dd'", l.Text)
		}
		return expr.Int(types.Date, days)
	case ast.TimestampLiteral:
		nanos, ok := literal.ParseTimestamp([]byte(l.Text), b.Env.Lenient)
		if !ok {
			failAt(l, "'%s' is not a timestamp; write it as 'yyyy-MM-dd HH:mm:ss'", l.Text)
		}
		return wide(types.Timestamp, nanos)
	}
	x, err := strconv.ParseInt(l.Text, 10, 64)
	if t := suffixedIntegers[l.Kind]; t != nil {
		if least, greatest := t.IntegerRange(); err != nil || x < least || x > greatest {
			failAt(l, "%s is out of range for %s", l.Text, t)
		}
		return expr.Int(t, x)
	}
	if l.Kind == ast.IntegerLiteral && err == nil {
		if x < math.MinInt32 || x > math.MaxInt32 {
			return expr.Int(types.BigInt, x)
		}
		return expr.Int(types.Int, x)
	}
	if l.Kind == ast.DecimalLiteral || l.Kind != ast.DoubleLiteral && !strings.ContainsAny(l.Text, "eE") {
		if e := decimalLiteral(l.Text); e != nil {
			return e
		}
		if l.Kind == ast.DecimalLiteral {
			return expr.Null(types.Decimal(1, 0))
		}
	}
	f, _ := literal.ParseDouble([]byte(l.Text))
	return expr.NewConstant(vector.OfFloats(types.Double, f))
}

// decimalLiteral returns a DECIMAL of just the digits that text needs, or nil if it needs too many.
func decimalLiteral(text string) *expr.Expr {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(strings.TrimLeft(text, "+-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.Atoi(exponent)
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return expr.Int(types.Decimal(1, 0), 0)
	}
	point := len(digits) - len(fraction) + shift
	wholeDigits := max(point, 0)
	if wholeDigits > types.MaxPrecision {
		return nil
	}
	scale := min(max(len(strings.TrimRight(digits, "0"))-point, 0), types.MaxPrecision-wholeDigits)
	t := types.Decimal(wholeDigits+scale, scale)
	x, ok := literal.ParseDecimal([]byte(text), t.Precision, t.Scale)
	if !ok {
		return nil
	}
	return wide(t, x)
}

// trimConstants gives each constant DECIMAL of a query's result just the digits it needs, which is how Hive prints one.
func (b *binder) trimConstants(r relation) relation {
	n := r.node
	if n.Kind == plan.Limit {
		n = n.Input()
	}
	for i := 0; n.Kind == plan.Project && i < len(n.Exprs); i++ {
		if e := n.Exprs[i]; e.Op == expr.Constant && e.Type.Kind == types.KindDecimal && !e.IsNull() {
			old := n.Defines[i]
			n.Exprs[i] = decimalLiteral(e.String())
			n.Defines[i] = b.ColumnFor(n.Exprs[i])
			r = r.over(r.node, plan.Mapped(r.values(), plan.Substitution{old.Index: n.Defines[i]}.Apply))
		}
	}
	return r
}

func wide(t *types.Type, x int128.Int) *expr.Expr {
	v := vector.New(t, 1)
	v.SetWide(0, x)
	return expr.NewConstant(v)
}

// negated returns -l if it is the least value of its type, whose magnitude alone would not fit.
func negated(operand ast.Expr) *ast.Literal {
	l, ok := operand.(*ast.Literal)
	if !ok || suffixedIntegers[l.Kind] == nil {
		return nil
	}
	if least, _ := suffixedIntegers[l.Kind].IntegerRange(); strconv.FormatInt(least, 10) != "-"+l.Text {
		return nil
	}
	return &ast.Literal{Pos: l.Pos, Kind: l.Kind, Text: "-" + l.Text}
}

var intervalUnits = [...]string{"year", "month", "day", "hour", "minute", "second"}

func (b *binder) interval(e *ast.Interval, s *scope) *expr.Expr {
	value := b.expr(e.Value, s)
	var interval *expr.Expr
	switch e.Unit {
	case ast.YearToMonth:
		interval = b.call(e, "interval_year_month", value)
	case ast.DayToSecond:
		interval = b.call(e, "interval_day_time", value)
	default:
		interval = b.call(e, "interval", value, expr.Text(intervalUnits[e.Unit]))
	}
	if _, isLiteral := e.Value.(*ast.Literal); isLiteral && interval.IsNull() && !value.IsNull() {
		failAt(e, "%s is not an interval of that unit", value)
	}
	return interval
}
