package dfs

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, c := range []struct{ defaultFS, text, want string }{
		{"", "/a//b/../c/", "hdfs:///a/c"},
		{"", "a b/ts=1:2", "hdfs:///user/ann/a b/ts=1:2"},
		{"", "hdfs:/a", "hdfs:///a"},
		{"", "file:///a%20b", "file:///a%20b"},
		{"", "FILE:/a", "file:///a"},
		{"", "file://data/a", "three slashes"},
		{"", "hdfs://nn:8020/a", "SET fs.defaultFS=hdfs://nn:8020"},
		{"", "ftp://host/a", "no ftp file system"},
		{"", "", "not a path"},
		{"hdfs://nn:8020/", "hdfs://nn:8020/a", "hdfs:///a"},
		{"hdfs://nn:8020", "/a", "hdfs:///a"},
		{"file:///", "/a", "file:///a"},
		{"file:///", "a", "file://" + dir + "/a"},
		{"file:///", "hdfs:///a", "hdfs:///a"},
	} {
		p, err := Resolver{DefaultFS: c.defaultFS, User: "ann"}.Resolve(c.text)
		if err == nil && p.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, %v", c, p, err)
		}
	}
	if p, err := (Resolver{}).ResolveLocal("hdfs:///a"); err == nil {
		t.Errorf("LOCAL gave %v", p)
	}
}

func TestPathsSurviveJSON(t *testing.T) {
	for _, p := range []Path{{}, StorePath("/"), StorePath("/a\nb"), LocalPath("/k=%3A/é")} {
		var back Path
		if err := json.Unmarshal(must(json.Marshal(p)), &back); err != nil || back != p {
			t.Errorf("%v became %v, %v", p, back, err)
		}
	}
}
