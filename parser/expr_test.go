package parser

import (
	"slices"
	"testing"

	"github.com/skepdb/skep/parser/ast"
)

func TestOperators(t *testing.T) {
	checkTrees(t, ParseExpr, map[string]string{
		"a + b * c - d":                    "-(+(a *(b c)) d)",
		"a | b & c || d + e div f ^ -g":    "|(a &(b concat(c +(d div(e ^(f negative(g)))))))",
		"a or b and c and not d = e OR f":  "or(a and(b c not(=(d e))) f)",
		"! a == b && c != d":               "and(not(=(a b)) <>(c d))",
		"a || b || c":                      "concat(a b c)",
		"a = b < c":                        "=(a <(b c))",
		"a = b is null":                    "=(a isnull(b))",
		"a + b is not true":                "isnottrue(+(a b))",
		"a is distinct from b":             "not(<=>(a b))",
		"a is not distinct from b + 1":     "<=>(a +(b 1))",
		"a not between 1 and 2 and b":      "and(not(between(a 1 2)) b)",
		"a not regexp b":                   "not(rlike(a b))",
		"a like any ('x', 'y')":            `likeany(a "x" "y")`,
		"a not like all (x, y)":            "not(likeall(a x y))",
		"(a, b) not in ((1, 2))":           "not(In{Value:struct(a b) List:[struct(1 2)]})",
		"-a[1].B":                          "negative(Field{Of:Index{Of:a Index:1} Name:b})",
		"~+a<-1":                           "<(~(positive(a)) negative(1))",
		"a /*! b */ - -- c\n d /*+ e */":   "-(a d)",
		"? + ?":                            "+(Parameter{} Parameter{Index:1})",
		"case a when 1 then b else c end":  "Case{Operand:a Whens:[When{When:1 Then:b}] Else:c}",
		"t.2nd + 1e + db.f(`A``b`)":        "+(+(Field{Of:t Name:2nd} 1e) db.f(Name{Name:a`b Quoted}))",
		"Größe + year + interval + `from`": "+(+(+(größe year) interval) Name{Name:from Quoted})",
	})
}

func TestLiterals(t *testing.T) {
	checkTrees(t, ParseExpr, map[string]string{
		"f(1, 1y, 1S, 1L, 1.5BD, 1e3d, .5, 1., 1E-3)": "f(1 1Y 1S 1L 1.5BD 1e3D num:.5 num:1. num:1e-3)",
		"f(null, TRUE, current_date)":                 "f(NULL true current_date())",
		"f(date '2026-01-31', timestamp 'x')":         "f(date:2026-01-31 timestamp:x)",
		`'a' "b" 'c''d'`:                              `"abcd"`,
		`'\001\134\t\0\Z\q\'\;\200'`:                  `"\x01\\\t\x00\x1aq';200"`,
		`'\%\_\\%'`:                                   `"\\%\\_\\%"`,
		`'\u00e9\uD83D\uDE00\u12'`:                    `"é😀u12"`,
		"'#:?@--/*!é'":                                `"#:?@--/*!é"`,
		"f(_UTF-8 0xC3A9, _latin1 0xE9, _utf8'x')":    `f("é" "é" "x")`,
		"_c0 - _c1 - 'x'":                             `-(-(_c0 _c1) "x")`,
		"interval '1-2' year to month":                `Interval{Value:"1-2" Unit:6}`,
		"d - interval (n + 1) days":                   "-(d Interval{Value:+(n 1) Unit:2})",
		"interval -2 weeks":                           "negative(Interval{Value:*(Cast{Value:2 Type:int} 7) Unit:2})",
	})
	checkSame(t, ParseExpr, map[string]string{
		"d + 1 day - ('2') hours":  "d + interval 1 day - interval '2' hour",
		"'1 2:3:4' day to seconds": "interval '1 2:3:4' day to second",
		"interval n month":         "interval (n) month",
	})
}

func TestCalls(t *testing.T) {
	checkTrees(t, ParseExpr, map[string]string{
		"count(*)":                   "Call{Name:count Star}",
		"count(distinct a, b)":       "Call{Name:count Args:[a b] Distinct}",
		"hash(*, db.t.*)":            "hash(Star{} Star{Qualifier:[db t]})",
		"extract(week from d)":       "weekofyear(d)",
		"floor(t to hour)":           "floor_hour(t)",
		"substring(s from 1 for 2)":  "substring(s 1 2)",
		"double(x)":                  "Cast{Value:x Type:double}",
		"lag(x ignore nulls) over w": "Call{Name:lag Args:[x] IgnoreNulls Over:Window{Base:w}}",
		"f() over (w range between 2 preceding and unbounded following)": "Call{Name:f Over:Window{Base:w " +
			"Frame:Frame{Range Start:Bound{Kind:1 Offset:2} End:Bound{Kind:4}}}}",
	})
	checkSame(t, ParseExpr, map[string]string{
		"f() over (cluster by a)":                      "f() over (partition by a order by a)",
		"f() over (distribute by (a, b) sort by c)":    "f() over (partition by a, b order by c asc nulls first)",
		"f() over (rows unbounded preceding)":          "f() over (rows between unbounded preceding and current row)",
		"a = any (select 1)":                           "a in ((select 1))",
		"a <> all (select 1)":                          "not a in (select 1)",
		"(((select 1)) union (select 2) limit 1) + 1":  "(select 1 union select 2 limit 1) + 1",
		"a in ((select 1) union all select 2) and (b)": "a in (select 1 union all select 2) and b",
	})
}

func TestTypes(t *testing.T) {
	checkTrees(t, ParseType, map[string]string{
		"NUMERIC(15, 4)":                        "decimal(15,4)",
		"dec":                                   "decimal(10,0)",
		"decimal(5)":                            "decimal(5,0)",
		"double precision":                      "double",
		"map<varchar(3),array<array<integer>>>": "map<varchar(3),array<array<int>>>",
		"struct<myA:int comment 'x', `B c`:date, from:void>": "struct<myA:int,B c:date,from:void>",
		"uniontype<char(1),interval day to second>":          "uniontype<char(1),interval_day_time>",
	})
}

func TestWalkFollowsTheText(t *testing.T) {
	e, err := ParseExpr("case a when b[c] then cast(d.x as int) else f(e) over (partition by g order by h) end " +
		"in (interval (i) day, skipped(z), (select z))")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	ast.Walk(e, func(e ast.Expr) bool {
		if name, ok := e.(*ast.Name); ok {
			names = append(names, name.Name)
		}
		c, ok := e.(*ast.Call)
		return !ok || c.Name != "skipped"
	})
	if want := []string{"a", "b", "c", "d", "e", "g", "h", "i"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}
