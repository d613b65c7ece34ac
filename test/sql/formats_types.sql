-- Files stay readable when a column's type changes, each as Hive reads that format.
SET hive.metastore.disallow.incompatible.col.type.changes = false;
CREATE TABLE native (f FLOAT, b BOOLEAN, d DECIMAL(4,2), n SMALLINT, bin BINARY, a ARRAY<FLOAT>);
INSERT INTO native SELECT 74.72, true, 1.1, 300, unhex('6E29'), array(0.22);
CREATE TABLE text STORED AS TEXTFILE AS SELECT * FROM native;
CREATE TABLE rc STORED AS RCFILE AS SELECT * FROM native;
CREATE TABLE orc STORED AS ORC AS SELECT * FROM native;
ALTER TABLE native REPLACE COLUMNS (f DOUBLE, b STRING, d STRING, n BIGINT, bin STRING, a ARRAY<DOUBLE>);
ALTER TABLE text REPLACE COLUMNS (f DOUBLE, b STRING, d STRING, n BIGINT, bin STRING, a ARRAY<DOUBLE>);
ALTER TABLE rc REPLACE COLUMNS (f DOUBLE, b STRING, d STRING, n BIGINT, bin STRING, a ARRAY<DOUBLE>);
ALTER TABLE orc REPLACE COLUMNS (f DOUBLE, b STRING, d STRING, n BIGINT, bin STRING, a ARRAY<DOUBLE>);
SELECT * FROM text WHERE f = 74.72 UNION ALL SELECT * FROM native WHERE f = 74.72 UNION ALL SELECT * FROM rc WHERE f = 74.72;
--> 74.72	true	1.10	300	bik=	[0.22]
--> 74.72	true	1.10	300	bik=	[0.22]
--> 74.72	true	1.10	300	bik=	[0.22]
SELECT * FROM orc WHERE f = 74.72;
--> 74.72	TRUE	1.1	300	6e 29	[0.22]

-- A value that no longer fits is an error, and never wraps.
ALTER TABLE native CHANGE n n TINYINT;
ALTER TABLE orc CHANGE n n TINYINT;
SELECT n FROM native;
--! "300" was written as smallint, and is not a value of tinyint
SELECT n FROM orc;
--! 300 is out of range for tinyint
SET skep.lenient = true;
SELECT n FROM native UNION ALL SELECT n FROM orc;
--> NULL
--> NULL

-- Parquet keeps the case of a struct's names, and reads a list of pairs as a map.
CREATE TABLE parquet (pairs ARRAY<STRUCT<Left:INT,Right:INT>>) STORED AS PARQUET;
INSERT INTO parquet SELECT array(named_struct('left', 1, 'right', 2), named_struct('left', 3, 'right', cast(NULL AS INT)));
SELECT pairs, pairs[0].left FROM parquet;
--> [{"Left":1,"Right":2},{"Left":3,"Right":null}]	1
ALTER TABLE parquet REPLACE COLUMNS (pairs ARRAY<STRUCT<a:INT,b:INT,c:INT>>, last INT);
INSERT INTO parquet SELECT array(named_struct('a', 5, 'b', 6, 'c', 7)), 8;
ALTER TABLE parquet REPLACE COLUMNS (pairs MAP<INT,BIGINT>, last INT);
SELECT * FROM parquet;
--> {1:2,3:null}	NULL
--> {5:6}	8
CREATE TABLE flags STORED AS PARQUET AS SELECT true AS b;
ALTER TABLE flags CHANGE b b VARCHAR(3);
SELECT * FROM flags;
--> tru
