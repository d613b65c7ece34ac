package expr

// foreignFunctions holds Hive's way to write what other dialects have a function for. The nearest spelling would
// often mislead: isnull is not ifnull.
var foreignFunctions = map[string]string{
	"ifnull":                "nvl(value, default)",
	"iif":                   "if(condition, a, b)",
	"nvl2":                  "if(value IS NOT NULL, a, b)",
	"len":                   "length(str)",
	"charindex":             "instr(str, part)",
	"strpos":                "instr(str, part)",
	"split_part":            "split(str, regex)[n], which counts from 0",
	"regexp_like":           "str RLIKE regex",
	"string_agg":            "concat_ws(separator, collect_list(str))",
	"group_concat":          "concat_ws(separator, collect_list(str))",
	"listagg":               "concat_ws(separator, collect_list(str))",
	"array_agg":             "collect_list(value)",
	"cardinality":           "size(array)",
	"unnest":                "LATERAL VIEW explode(array)",
	"median":                "percentile(value, 0.5)",
	"approx_count_distinct": "count(DISTINCT value)",
	"now":                   "current_timestamp",
	"getdate":               "current_timestamp",
	"to_char":               "date_format(date, pattern)",
	"date_trunc":            "trunc(date, 'MM'), or floor(timestamp TO HOUR)",
	"json_extract":          "get_json_object(json, path)",
}
