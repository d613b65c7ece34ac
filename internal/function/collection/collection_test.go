package collection

import (
	"testing"

	"github.com/skepdb/skep/internal/function/calltest"
)

var calls = calltest.New(Families())

func TestConstructors(t *testing.T) {
	calls.Check(t, `
		array(column(1, 2), null, "x") => ["1",null,"x"] | ["2",null,"x"]
		array() => type: array<string>
		array(array(column(1, 2)), array(3, 4)) => [[1],[3,4]] | [[2],[3,4]]
		array(1, array(1)) => error: goes with int
		map_("a", 1, column("b", "a"), 2) => {"a":1,"b":2} | {"a":2}
		map_() => type: map<string,string>
		map_(1) => error: in pairs
		struct_(column(1, null), "a") => {"col1":1,"col2":"a"} | {"col1":null,"col2":"a"}
		named_struct("X", 1, "y", array(2)) => {"x":1,"y":[2]}
		named_struct(column("a", "b"), 1) => error: must be a constant
		create_union(column(0, 1, null), 5, "a") => {0:5} | {1:"a"} | NULL
		create_union(2, 5, "a") => error: from 0 to 1`)
}

func TestAccessors(t *testing.T) {
	calls.Check(t, `
		array("a", null)[column(0, 1, 2, -1, null)] => a | NULL | NULL | NULL | NULL
		array()[0] => NULL
		column(array(array(1), array(2, 3)), null)[1] => [2,3] | NULL
		map_("a", 1, "b", 2)[column("b", "c", null)] => 2 | NULL | NULL
		map_(1, "a")[column("1", "x")] => a | NULL
		map_(tinyint(1), "a")[257] => NULL
		column(named_struct("age", 1), null).AGE => 1 | NULL
		array(struct_(1, "a"), null).col2 => ["a",null]
		named_struct("colour", 1).color => error: did you mean colour?
		size(column(array(1, 2), null)) => 2 | -1
		size(null) => -1
		map_keys(column(map_("a", 1, "b", 2), null)) => ["a","b"] | []
		map_values(map_("a", 1)) => [1]
		array_contains(array(1, null), column(1, 0, null)) => true | false | false
		array_contains(array(1, 2), 2.0) => true
		array_contains(array(array(1), array(2)), array(2)) => true
		extract_union(create_union(column(0, 1), 5, "a"), 1) => NULL | a
		extract_union(array(create_union(column(0, 1), 5, "a"))) => [{"tag_0":5,"tag_1":null}] | [{"tag_0":null,"tag_1":"a"}]`)
}

func TestSorting(t *testing.T) {
	calls.Check(t, `
		sort_array(column(array(3, null, 1), null, array(2))) => [null,1,3] | NULL | [2]
		sort_array_by(array(struct_(1, "b"), struct_(2, "c"), struct_(1, "a")), "col1", "desc").col2 => ["c","b","a"]
		sort_array_by(array(struct_(1, "b"), struct_(2, "c"), struct_(1, "a")), "col1", "col2").col2 => ["a","b","c"]
		sort_array_by(array(1), "a") => error: an array of structs`)
}

func TestTableFunctions(t *testing.T) {
	calls.Check(t, `
		explode(column(array(1, 2), null, array(3))) => {"from":0,"col":1} | {"from":0,"col":2} | {"from":2,"col":3}
		explode(array(array(1), array(2, 3))[column(1, 5, 0)]).col => 2 | 3 | 1
		explode(map_("a", 1)) => {"from":0,"key":"a","value":1}
		explode(null) =>
		explode(1) => error: an array or a map
		posexplode(column(array("a", "b"), array("c", "d"))).pos => 0 | 1 | 0 | 1
		posexplode(array(1)) => type: struct<from:int,pos:int,val:int>
		inline(array(named_struct("a", 1), null)) => {"from":0,"a":1} | {"from":0,"a":null}
		stack(2, 1, "a", column(2, null)).col0 => 1 | 2 | 1 | NULL
		stack(2, 1, "a", 2).col1 => a | NULL
		stack(0, 1) => error: not 0
		replicate_rows(column(2, 0, null, 1), column("a", "b", "c", "d")).col1 => a | a | d
		replicate_rows(2000000000, 1) => error: would make over`)
}
