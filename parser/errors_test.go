package parser

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/skepdb/skep/parser/ast"
)

// Each case has a ▸ where its error points.
var mistakes = map[string]string{
	"▸selct 1":                                         "did you mean SELECT?",
	"select a form ▸t":                                 "did you mean FROM?",
	"select * ▸form t":                                 "did you mean FROM?",
	"select 1 from t wehre ▸a":                         "did you mean WHERE?",
	"select a, ▸from t":                                `expected an expression, found "from"`,
	"select (1▸ -- more":                               `expected ")", found the end of the statement`,
	"select ▸'a":                                       "no closing '",
	"select ▸`a":                                       "no closing `",
	"select 1 ▸/* a":                                   "no closing */",
	"select 1 ▸# a":                                    "a comment starts with --",
	"select 1 ▸// a":                                   "a comment starts with --",
	"select ▸“a”":                                      "unexpected character",
	"select ▸${x}":                                     "variable is not defined",
	"select 1; ▸select 2":                              "unexpected",
	"select 1 limit 1 ▸union all select 2":             "in parentheses",
	"select 1 limit ▸1.5":                              "a number of rows",
	"select 1 ▸order by a sort by a":                   "cannot be combined",
	"select 1 from a ▸natural join b":                  "USING",
	"select 1 from ▸noop(on t)":                        "partitioned table functions",
	"select 1 from t tablesample (bucket 3 out of ▸2)": "from 3 to",
	"select f() over (▸rows between 1 preceding and 2 preceding)": "starts after it ends",
	"select 1 group by ▸cube(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o)":      "grouping sets",
	"values (1), ▸(1, 2)":                       "has 2 values",
	"create table t (a ▸strng)":                 "did you mean STRING?",
	"create table t (a decimal(5, ▸6))":         "a scale from 0 to 5",
	"create table t (a varchar(▸0))":            "a length from 1 to 65535",
	"create table t (a map<▸array<int>,int>)":   "primitive",
	"create table t partitioned by (▸p)":        "needs a type",
	"create table t location 'a' ▸location 'b'": "already has",
	"create table t ▸stored by 'C'":             "storage handlers",
	"insert overwrite directory ▸'' select 1":   "empty",
	"alter table t drop partition (▸p)":         "expected a comparison",
	"alter table t ▸renam to u":                 "did you mean RENAME?",
	"▸set a\nselect b=1":                        "semicolon",
	"▸update t set a = 1":                       "INSERT OVERWRITE",
	"▸DELETE FROM t":                            "does not support DELETE",
	"▸merge into t":                             "does not support MERGE",
	"▸set role admin":                           "grants and roles",
	"▸create index i on table t (a)":            "indexes",
}

func TestMistakes(t *testing.T) {
	for marked, want := range mistakes {
		_, err := Parse(strings.Replace(marked, "▸", "", 1))
		var mistake *ast.Error
		if !errors.As(err, &mistake) {
			t.Errorf("%s: got %v", marked, err)
		} else if int(mistake.Pos) != strings.Index(marked, "▸") || !strings.Contains(mistake.Message, want) {
			t.Errorf("%s: got %q at %d, want %q", marked, mistake.Message, mistake.Pos, want)
		}
	}
}

func TestLocate(t *testing.T) {
	long := strings.Repeat("a", 1000)
	for marked, want := range map[string]string{
		"a\n\t'é' ▸b\r\nc": "line 8, column 6: bad\n   'é' b\n       ^",
		"a▸":               "line 7, column 2: bad\n  a\n   ^",
		long + "▸" + long:  "line 7, column 1001: bad\n  ..." + long[:140] + "...\n  " + strings.Repeat(" ", 73) + "^",
	} {
		err := ast.Errorf(ast.Pos(strings.Index(marked, "▸")), "bad")
		if got := Locate(err, strings.Replace(marked, "▸", "", 1), 7).Error(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if !errors.Is(Locate(io.EOF, "", 1), io.EOF) || Locate(nil, "", 1) != nil {
		t.Error("other errors must pass unchanged")
	}
}

func TestLimits(t *testing.T) {
	type shape struct{ start, open, middle, close string }
	check := func(s shape, n int, wantLimit bool) {
		t.Helper()
		_, err := Parse(s.start + strings.Repeat(s.open, n) + s.middle + strings.Repeat(s.close, n))
		if wantLimit && (err == nil || !strings.Contains(err.Error(), "limit")) || !wantLimit && err != nil {
			t.Errorf("%d times %v: got %v", n, s, err)
		}
	}
	for _, s := range []shape{
		{"select ", "(1 + ", "1", ")"}, {"select ", "f(", "1", ")"}, {"select ", "a[", "1", "]"},
		{"select ", "(select ", "1", ")"}, {"", "(", "select 1", ")"}, {"select ", "case when a then ", "1", " end"},
		{"", "select * from (", "select 1", ") t"}, {"select * from ", "(", "t", ")"},
		{"alter table t change a a ", "array<", "int", ">"}, {"select 1 order by ", "(", "1", ")"},
	} {
		check(s, MaxNesting, false)
		check(s, MaxNesting+1, true)
	}
	for _, s := range []shape{
		{"select ", "not ", "a", ""}, {"select ", "- ", "a", ""}, {"select ", "", "a", "+a"}, {"select ", "", "a", ".a"},
		{"select * from ", "", "t", ",t"}, {"select * from ", "", "t", " lateral view f() v"},
	} {
		check(s, MaxHeight-10, false)
		check(s, MaxHeight+1, true)
	}
	check(shape{"", "", "select 1", " union select 1 except select 1"}, MaxHeight, true)
	check(shape{"select ", "(", "a", strings.Repeat("+a", MaxHeight/2) + ")"}, 3, true)
	for _, s := range []shape{
		{"select a in (", "1,", "1)", ""}, {"values ", "(1,'a'),", "(1,'a')", ""}, {"select ", "a=1 or ", "a", ""},
		{"", "select 1 union all ", "select 1", ""}, {"select ", "a||", "a", ""},
	} {
		check(s, 10*MaxHeight, false)
	}
	check(shape{"select 1", " ", "", ""}, MaxStatementSize, true)
}

func BenchmarkValues(b *testing.B) {
	text := "insert into t values " + strings.Repeat("(1, 'some text', 2.5),", 100_000) + "(1, '', 2)"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}
