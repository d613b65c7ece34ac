package parser

import (
	"testing"

	"github.com/skepdb/skep/parser/ast"
)

func TestSpellingsOfOneQuery(t *testing.T) {
	checkSame(t, Parse, map[string]string{
		"FROM t SELECT ALL a b WHERE c LIMIT 2, 3;":               "select a as b from t where c limit 3 offset 2",
		"((select a from ((t)) limit 1))":                         "select a from t limit 1",
		"select * from `db.t` sort, u limit":                      "select * from db.t as sort cross join u as limit",
		"select 1 union select 2 order by 1":                      "(select 1 union distinct select 2) order by 1",
		"select 1 union select 2 intersect select 3":              "(select 1 union select 2) intersect select 3",
		"select 1 minus select 2":                                 "select 1 except select 2",
		"from t select a limit 1 union from u select b":           "(select a from t limit 1) union select b from u",
		"select * from ((select 1) union (select 2)) t":           "select * from (select 1 union select 2) t",
		"select * from ((select 1) a join b on c)":                "select * from (select 1) a inner join b on c",
		"select * from a, b right outer join c":                   "select * from (a, b) right join c",
		"select a from t sort by (a desc, b)":                     "select a from t sort by a desc nulls last, b",
		"select a from t order by (a + b) * 2 desc, (c)":          "select a from t order by ((a + b) * 2 desc), c",
		"select a from t distribute by (a, b) sort by (a, b)":     "select a from t distribute by a, b sort by a, b",
		"select /*+ mapjoin(t) */ 1 from t x tablesample(1 rows)": "select 1 from t tablesample (1 rows) x",
		"from t map a, b using 'cat' as k, v":                     "select transform(a, b) using 'cat' as (k string, v string) from t",
		"from t select a lateral view f(b) v as c":                "select a from t lateral view f(b) v as (c)",
		"select * from table(values (1)) t (a)":                   "select * from (values (1)) as t (a)",
		"select * from t, lateral table(values (a, 1)) v (x, y)":  "select * from t lateral view inline(array((a, 1))) v as x, y",
		"insert into t (select 1)":                                "insert into table t select 1",
	})
}

func TestSources(t *testing.T) {
	source := func(text string) (ast.Source, error) {
		return parse(text, (*parser).from)
	}
	checkTrees(t, source, map[string]string{
		"a left semi join b using (k)":                "Join{Kind:4 Left:Table{TableName:a} Right:Table{TableName:b} Using:[k]}",
		"a full join b lateral view outer f() v on c": "Join{Kind:3 Left:Table{TableName:a} Right:LateralView{Left:Table{TableName:b} Outer Call:f() Alias:v} On:c}",
		"'a.csv' options ('Sep'=';') f":               "File{Path:a.csv Options:map[sep:;] Alias:f}",
		"t tablesample (bucket 1 out of 4 on a, b)":   "Table{TableName:t Sample:Sample{Bucket:1 Buckets:4 On:[a b]}}",
		"t tablesample (0.5 percent)":                 "Table{TableName:t Sample:Sample{Kind:1 Percent:0.5}}",
		"t ('k'='v') tablesample (2K)":                "Table{TableName:t Properties:map[k:v] Sample:Sample{Kind:3 Count:2048}}",
		"uniquejoin preserve t a (k), u b (j)": "UniqueJoin{Inputs:[UniqueJoinInput{Table:Table{TableName:t Alias:a} Keys:[k] Preserve} " +
			"UniqueJoinInput{Table:Table{TableName:u Alias:b} Keys:[j]}]}",
	})
}

func TestGroupingSets(t *testing.T) {
	groupBy := func(text string) ([]any, error) {
		q, err := ParseQuery("select 1 group by " + text)
		if err != nil {
			return nil, err
		}
		s := q.Body.(*ast.Select)
		return []any{s.GroupBy, s.GroupingSets}, nil
	}
	checkTrees(t, groupBy, map[string]string{
		"(a, b)":               "[[a b] []]",
		"()":                   "[[] [[]]]",
		"a, b with rollup":     "[[a b] [[0 1] [0] []]]",
		"cube(a, b)":           "[[a b] [[0 1] [0] [1] []]]",
		"a, rollup((b, c), d)": "[[a b c d] [[0 1 2 3] [0 1 2] [0]]]",
		"a, F(b) grouping sets ((f( B ), a), ())": "[[a f(b)] [[0 1] []]]",
		"grouping sets (f('x'), f('X'), cube(a))": `[[f("x") f("X") a] [[0] [1] [2] []]]`,
	})
}

func TestQueriesAndInserts(t *testing.T) {
	const one = "Select{Items:[Item{Expr:1}]}"
	checkTrees(t, Parse, map[string]string{
		"select 1 union all select 1 union all select 1": "Query{Body:SetOp{All Inputs:[" + one + " " + one + " " + one + "]}}",
		"(select 1 limit 0) limit 2":                     "Query{Body:Query{Body:" + one + " Limit:0} Limit:2}",
		"with c (x) as (select 1) select 1":              "Query{With:[CTE{Name:c Columns:[x] Query:Query{Body:" + one + "}}] Body:" + one + "}",
		"select distinct f(m) as (k, v) window w as ()": "Query{Body:Select{Distinct Items:[Item{Expr:f(m) Aliases:[k v]}] " +
			"Windows:[NamedWindow{Ident:w Window:Window{}}]}}",
		"insert into t partition (p=-1, q) (a, b) values (1, default)": "Insert{Targets:[Target{Table:t Partition:[" +
			"PartitionValue{Column:p Op:= Value:-1} PartitionValue{Column:q Op:=}] Columns:[a b] Query:Query{Body:Values{Rows:[[1 Default{}]]}}}]}",
		"from s insert overwrite table t if not exists select 1 limit 5 " +
			"insert overwrite local directory 'd' stored as ORC select 1": "Insert{From:Table{TableName:s} Targets:[" +
			"Target{Overwrite Table:t IfNotExists Query:Query{Body:" + one + " Limit:5}} " +
			"Target{Overwrite Directory:d Local Storage:Storage{FileFormat:FileFormat{Name:orc}} Query:Query{Body:" + one + "}}]}",
	})
}
