package complete

// Each list is separated by commas, with the commonest first.
const (
	statements = `SELECT,SHOW,SET,CREATE,INSERT,DESCRIBE,DROP,WITH,FROM,EXPLAIN,USE,LOAD DATA,ALTER,ANALYZE TABLE,
TRUNCATE TABLE,MSCK REPAIR TABLE,ADD FILE,RESET,DFS,SOURCE,QUIT,EXIT`

	// clauses follow a name or a value.
	clauses = `FROM,WHERE,GROUP BY,ORDER BY,LIMIT,AS,AND,OR,JOIN,ON,HAVING,LEFT,RIGHT,FULL,INNER,CROSS,OUTER,SEMI,UNION,
INTERSECT,EXCEPT,LATERAL VIEW,DISTRIBUTE BY,SORT BY,CLUSTER BY,DESC,ASC,IS,IN,NOT,LIKE,RLIKE,BETWEEN,THEN,WHEN,ELSE,END,
OVER,PARTITION,PARTITIONED BY,SELECT,VALUES,USING,STORED AS,LOCATION,ROW FORMAT,TBLPROPERTIES,
STRING,INT,BIGINT,DOUBLE,DECIMAL,BOOLEAN,DATE,TIMESTAMP,FLOAT,SMALLINT,TINYINT,VARCHAR,CHAR,BINARY,ARRAY,MAP,STRUCT`

	keywords = `DISTINCT,CASE,CAST,NULL,TRUE,FALSE,EXISTS,INTERVAL,ALL,TRANSFORM,PARTITION BY,ROWS,RANGE,UNBOUNDED,PRECEDING,
FOLLOWING,CURRENT ROW,WINDOW,NULLS,GROUPING SETS,ROLLUP,CUBE,TABLESAMPLE,OVERWRITE,LOCAL,DIRECTORY,INPATH,INTO,TABLE,
EXTERNAL,COMMENT,CLUSTERED BY,SORTED BY,BUCKETS,DELIMITED,FIELDS TERMINATED BY,COLLECTION ITEMS TERMINATED BY,ESCAPED BY,
SERDE,SERDEPROPERTIES,COLUMNS,RENAME TO,CHANGE,REPLACE,CASCADE,COMPUTE STATISTICS,FILEFORMAT,CONCATENATE,UNIONTYPE`
)

// following returns the keywords that are particular to a place, or "".
func following(earlier words) string {
	switch previous := earlier.at(-1); {
	case previous == "as" && earlier.at(-2) == "stored":
		return "TEXTFILE,PARQUET,ORC,AVRO,SEQUENCEFILE,RCFILE,JSONFILE"
	case among(previous, "group order sort cluster distribute partitioned clustered sorted terminated"):
		return "BY"
	case previous == "insert":
		return "INTO,OVERWRITE"
	case previous == "overwrite" && earlier.at(-2) == "insert":
		return "TABLE,DIRECTORY,LOCAL DIRECTORY"
	case previous == "into":
		return "TABLE"
	case len(earlier) > 1:
		return ""
	}
	switch earlier.at(0) {
	case "show":
		return "TABLES,DATABASES,PARTITIONS,FUNCTIONS,CREATE TABLE,COLUMNS FROM,TBLPROPERTIES,VIEWS"
	case "create":
		return "TABLE,EXTERNAL TABLE,TEMPORARY,DATABASE,VIEW"
	case "drop", "alter":
		return "TABLE,DATABASE,VIEW"
	case "describe", "desc":
		return "FORMATTED,EXTENDED,FUNCTION,DATABASE"
	case "explain":
		return "ANALYZE," + statements
	}
	return ""
}

// endsValue reports whether the last word ends a name or a value, so that a clause is likelier than another.
func (w words) endsValue() bool {
	last := w.at(-1)
	if last == "*" {
		return among(w.at(-2), "select ,")
	}
	return last == ")" || last == "'" ||
		last != "" && isNameByte(last[0]) && !among(last, "select distinct where and or not by on having when then else case between like")
}
