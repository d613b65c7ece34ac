package complete

import (
	"os"
	"strings"
	"testing"
)

type names struct{}

func (names) Databases() []string { return []string{"default", "shop"} }
func (names) Tables(database string) []string {
	return map[string][]string{"": {"orders", "users"}, "shop": {"stock"}}[database]
}
func (names) Columns(database, table string) []string {
	return map[string][]string{".orders": {"id", "user_id"}, ".users": {"id", "name"}, "shop.stock": {"item"}}[database+"."+table]
}
func (names) Functions() []string          { return []string{"upper"} }
func (names) Usage(function string) string { return map[string]string{"upper": "upper(str)"}[function] }
func (names) Settings() []string           { return []string{"hive.map.aggr", "skep.lenient"} }
func (names) Setting(string) string        { return "" }
func (names) Files(folder string) []string {
	return map[string][]string{"/": {"data/", ".hidden"}}[folder]
}

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my-sales.csv", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	completer := Completer{names{}, map[string][]string{"chart": {"bar", "line"}}}
	for text, want := range map[string]string{
		"sel|":                                       "select",
		"SELECT 1; SEL|":                             "SELECT",
		"cha|":                                       "chart",
		"chart |":                                    "bar,line",
		"select * from |":                            "orders,users,default.,shop.",
		"select * from orders o, u|":                 "users",
		"select * from orders join shop.|":           "shop.stock",
		"select | from orders; select 1 from x":      "id,user_id",
		"select id, | from orders, users":            "id,user_id,name",
		"select u.| from orders join users as u":     "u.id,u.name",
		"select ite| from `shop`.`stock`":            "item",
		"select * from users where nam|":             "name",
		"select * from users wher|":                  "where",
		"select * from users order |":                "BY",
		"select upp|":                                "upper",
		"use s|":                                     "shop",
		"set skep.|":                                 "skep.lenient",
		"create table t (a int) stored as pa|":       "parquet",
		"select * from 'my-s|":                       "my-sales.csv",
		"load data local inpath './my|":              "./my-sales.csv",
		"load data inpath '/|":                       "/data/",
		"dfs -pu|":                                   "-put",
		"dfs -ls /d|":                                "/data/",
		"source my-|":                                "my-sales.csv",
		"select * from users where name = 'it''s n|": "",
		"select 1 -- from |":                         "",
	} {
		before, after, _ := strings.Cut(text, "|")
		var got []string
		for _, choice := range completer.Complete(before, after).Choices {
			got = append(got, choice.Text)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
	if hint := completer.Complete("select upper(f(x), ", "").Hint; hint != "upper(str)" {
		t.Errorf("the hint is %q", hint)
	}
}

func FuzzComplete(f *testing.F) {
	f.Add("select a.`b`, '\\", " from `` join . , 名")
	f.Add("dfs -put '", "")
	f.Fuzz(func(t *testing.T, before, after string) {
		if c := (Completer{Names: names{}}).Complete(before, after); !strings.HasSuffix(before, c.Word) {
			t.Errorf("%q does not end with the word %q", before, c.Word)
		}
	})
}
