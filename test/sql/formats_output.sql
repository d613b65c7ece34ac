CREATE TABLE t AS SELECT 1 AS id, 'a,b' AS s, array(1, 2) AS a;

INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/textfile' STORED AS TEXTFILE SELECT * FROM t;
CREATE EXTERNAL TABLE from_textfile (id INT, s STRING, a ARRAY<INT>) STORED AS TEXTFILE LOCATION 'file://${tmp}/textfile';
SELECT * FROM from_textfile;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/jsonfile' STORED AS JSONFILE SELECT * FROM t;
CREATE EXTERNAL TABLE from_jsonfile (id INT, s STRING, a ARRAY<INT>) STORED AS JSONFILE LOCATION 'file://${tmp}/jsonfile';
SELECT * FROM from_jsonfile;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/sequencefile' STORED AS SEQUENCEFILE SELECT * FROM t;
CREATE EXTERNAL TABLE from_sequencefile (id INT, s STRING, a ARRAY<INT>) STORED AS SEQUENCEFILE LOCATION 'file://${tmp}/sequencefile';
SELECT * FROM from_sequencefile;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/rcfile' STORED AS RCFILE SELECT * FROM t;
CREATE EXTERNAL TABLE from_rcfile (id INT, s STRING, a ARRAY<INT>) STORED AS RCFILE LOCATION 'file://${tmp}/rcfile';
SELECT * FROM from_rcfile;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/orc' STORED AS ORC SELECT * FROM t;
CREATE EXTERNAL TABLE from_orc (id INT, s STRING, a ARRAY<INT>) STORED AS ORC LOCATION 'file://${tmp}/orc';
SELECT * FROM from_orc;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/parquet' STORED AS PARQUET SELECT * FROM t;
CREATE EXTERNAL TABLE from_parquet (id INT, s STRING, a ARRAY<INT>) STORED AS PARQUET LOCATION 'file://${tmp}/parquet';
SELECT * FROM from_parquet;
--> 1	a,b	[1,2]
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/avro' STORED AS AVRO SELECT * FROM t;
CREATE EXTERNAL TABLE from_avro (id INT, s STRING, a ARRAY<INT>) STORED AS AVRO LOCATION 'file://${tmp}/avro';
SELECT * FROM from_avro;
--> 1	a,b	[1,2]

-- A header line on request.
INSERT OVERWRITE DIRECTORY '/csv' ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
WITH SERDEPROPERTIES ('skep.header' = 'true') SELECT id, s FROM t ORDER BY id;
dfs -cat /csv/part*;
--> "id","s"
--> "1","a,b"
INSERT OVERWRITE DIRECTORY '/piped' ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
WITH SERDEPROPERTIES ('field.delim' = '|', 'skep.header' = 'true') SELECT id, s FROM t ORDER BY id;
dfs -cat /piped/part*;
--> id|s
--> 1|a,b

-- A delimiter or line break in a value is escaped or quoted, or the write fails and leaves what was there.
INSERT OVERWRITE DIRECTORY '/piped' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT s, id FROM t;
--! ESCAPED BY
dfs -cat /piped/part*;
--> id|s
--> 1|a,b
CREATE TABLE plain (s STRING, a ARRAY<STRING>) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|';
INSERT INTO plain SELECT 'two\nlines', array('x');
--! ESCAPED BY
INSERT INTO plain SELECT 'x', array('a|b');
--! ESCAPED BY
CREATE TABLE escaped (s STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\';
CREATE TABLE quoted (s STRING, n INT) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
INSERT INTO escaped VALUES ('a,"b"\n\\c\r', 7);
INSERT INTO quoted SELECT * FROM escaped;
SELECT s = 'a,"b"\n\\c\r', n FROM quoted;
--> true	7
CREATE TABLE multi (a STRING, b STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim' = '||');
INSERT INTO multi VALUES ('a|', 'b');
--! column a

-- A partition's value stays in its folder. The names are those that Hive writes.
CREATE TABLE p (id INT) PARTITIONED BY (k STRING) LOCATION 'file://${tmp}/p';
INSERT INTO p PARTITION (k) VALUES (1, '../x'), (2, 'a=b'), (3, '100%'), (4, '..'), (5, '[q]{r}^');
INSERT INTO p PARTITION (k = '/etc') VALUES (6);
SELECT k, regexp_extract(INPUT__FILE__NAME, '/p/([^/]*)/[^/]*$', 1) FROM p;
--> ../x	k=..%2Fx
--> a=b	k=a%3Db
--> 100%	k=100%25
--> ..	k=..
--> [q]{r}^	k=%5Bq%5D%7Br}%5E
--> /etc	k=%2Fetc
