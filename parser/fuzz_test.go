package parser

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skepdb/skep/parser/ast"
)

var seeds = []string{
	"with c ( x ) as ( select 1 ) from c t tablesample ( 10M ) lateral view outer f ( x ) v as a , b insert into d . t " +
		"partition ( p = - 1 ) select transform ( * ) using 'a' as k int insert overwrite directory 'd' select 1",
	"select distinct t . * , case when a [ 1 ] is not null then _utf-8 0x41 else '\\u0041\\001' end , interval - 1 day , " +
		"sum ( x ) over ( w order by ( a desc ) rows 1 preceding ) from ( ( select 1L ) union all values ( ? ) ) t left join " +
		"'f' options ( a = 1 ) on a not in ( select .5 ) group by a , cube ( ( b , c ) ) having a like any ( b ) limit 1 , 2",
	"create table t ( a struct < b : map < int , decimal ( 5 , 2 ) >> default 1 , primary key ( a ) ) skewed by ( a ) on ( 1 ) " +
		"row format delimited fields terminated by ',' stored as orc",
	"alter table t partition ( p = 1 ) change a b int first ; describe t a . $ elem $ ; show columns in t like x",
	"explain show functions ; set a = 'b' -- c \n ; add file 'a b' c ; ! ls ; source a ; /* d */ select `e` == 1e3BD",
}

// checkInput holds that nothing panics, and that an error points into its statement.
func checkInput(t *testing.T, script string) {
	statements, _ := split(strings.NewReader(script))
	for _, statement := range append(statements, Statement{Text: script}) {
		_, err := Parse(statement.Text)
		var mistake *ast.Error
		if err != nil && (!errors.As(err, &mistake) || mistake.Pos < 0 || int(mistake.Pos) > len(statement.Text)) {
			t.Fatalf("%q: %#v", statement.Text, err)
		}
		if located := Locate(err, statement.Text, 1); (located == nil) != (err == nil) {
			t.Fatalf("%q: %v became %v", statement.Text, err, located)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	for marked := range mistakes {
		f.Add(strings.Replace(marked, "▸", "", 1))
	}
	f.Fuzz(checkInput)
}

func TestMutatedStatements(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := append(strings.Fields(strings.Join(seeds, " ")), Keywords()...)
	for range 10_000 {
		words := strings.Split(seeds[random.IntN(len(seeds))], " ")
		for range 1 + random.IntN(3) {
			word := &words[random.IntN(len(words))]
			other := vocabulary[random.IntN(len(vocabulary))]
			*word = []string{"", other, *word + other, *word + " " + other, ";"}[random.IntN(5)]
		}
		checkInput(t, strings.Join(words, " "))
	}
}
