-- Each SerDe and input format, by the class names that Hive's tables have.
CREATE TABLE hive_json (id INT, name STRING, tags ARRAY<STRING>) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe';
CREATE TABLE hcatalog_json (id INT, name STRING, tags ARRAY<STRING>) ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe';
CREATE TABLE openx_json (id INT, name STRING, tags ARRAY<STRING>) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe';
LOAD DATA LOCAL INPATH 'test/testdata/people.jsonl' INTO TABLE hive_json;
INSERT INTO hcatalog_json SELECT * FROM hive_json;
INSERT INTO openx_json SELECT * FROM hcatalog_json;
SELECT * FROM openx_json;
--> 1	Ann	["a","b"]
--> 2	NULL	NULL

CREATE TABLE log (host STRING, status INT, path STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
WITH SERDEPROPERTIES ('input.regex' = '(\\S+) \\[(\\d+)\\] GET (.*)');
LOAD DATA LOCAL INPATH 'test/testdata/access.log' INTO TABLE log;
SELECT * FROM log WHERE status > 200;
--> 10.0.0.2	404	/b

CREATE TABLE multi (a INT, b STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe'
WITH SERDEPROPERTIES ('field.delim' = '~|') LOCATION '/multi';
INSERT INTO multi VALUES (1, 'a|b');
dfs -cat /multi/*;
--> 1~|a|b
SELECT * FROM multi;
--> 1	a|b

CREATE TABLE pairs (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.KeyValueTextInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat';
LOAD DATA LOCAL INPATH 'test/testdata/pairs.txt' INTO TABLE pairs;
SELECT * FROM pairs;
--> 1	x
--> 2	y

CREATE TABLE latin (id INT, name STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
WITH SERDEPROPERTIES ('field.delim' = ',', 'serialization.encoding' = 'ISO8859_1')
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat';
LOAD DATA LOCAL INPATH 'test/testdata/latin1.csv' INTO TABLE latin;
SELECT * FROM latin;
--> 1	René

CREATE TABLE numbers (n INT);
LOAD DATA LOCAL INPATH 'test/testdata/numbers.txt.bz2' INTO TABLE numbers;
SELECT sum(n) FROM numbers;
--> 6

SET hive.exec.compress.output = true;
CREATE TABLE sequence (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.SequenceFileInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat'
LOCATION '/sequence';
INSERT INTO sequence VALUES (1, 'x');
dfs -text /sequence/*;
--> 	1,x
CREATE EXTERNAL TABLE as_text (line STRING)
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.SequenceFileAsTextInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat'
LOCATION '/sequence';
SELECT * FROM as_text;
--> 1,x
INSERT OVERWRITE DIRECTORY '/zipped' SELECT 'plain';
dfs -text /zipped/part*;
--> plain

-- A reader's schema gives its defaults to what older files lack.
CREATE TABLE person (id INT, name STRING) STORED AS AVRO TBLPROPERTIES ('avro.schema.name' = 'person');
INSERT INTO person VALUES (1, 'Ann');
dfs -put test/testdata/person.avsc /person.avsc;
ALTER TABLE person SET TBLPROPERTIES ('avro.schema.url' = 'hdfs:///person.avsc');
INSERT INTO person VALUES (2, NULL, 'SE');
SELECT * FROM person;
--> 1	Ann	NO
--> 2	NULL	SE
CREATE TABLE no_schema STORED AS AVRO TBLPROPERTIES ('avro.schema.url' = '/missing.avsc');
--! avro.schema.url

CREATE TABLE hbase (a INT) ROW FORMAT SERDE 'org.apache.hadoop.hive.hbase.HBaseSerDe';
--! skep runs no Java
