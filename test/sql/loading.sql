-- LOAD DATA, external tables, and output to directories.
CREATE TABLE t (id INT, name STRING, price DECIMAL(5,2)) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
TBLPROPERTIES ('skip.header.line.count' = '1');
LOAD DATA LOCAL INPATH 'test/data/items.csv' INTO TABLE t;
LOAD DATA LOCAL INPATH 'test/data/items.csv' INTO TABLE t;
SELECT count(*), count(name), sum(price), count(DISTINCT INPUT__FILE__NAME) FROM t;
--> 6	4	13.00	2
LOAD DATA LOCAL INPATH 'test/data/items.csv' OVERWRITE INTO TABLE t;
SELECT *, BLOCK__OFFSET__INSIDE__FILE FROM t;
--> 1	wax	2.50	14
--> 2	honey	NULL	25
--> 3	NULL	4.00	34

-- Dropping an external table keeps its files, and MSCK finds partitions that were written around it.
INSERT OVERWRITE DIRECTORY '/out/day=1' ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' SELECT id, array(name, 'x') FROM t;
CREATE EXTERNAL TABLE e (id INT, names ARRAY<STRING>) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '/out/day=1';
SELECT * FROM e;
--> 1	["wax","x"]
--> 2	["honey","x"]
--> 3	[null,"x"]
DROP TABLE e;
CREATE EXTERNAL TABLE e (id INT, names ARRAY<STRING>) PARTITIONED BY (day INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '/out';
SELECT id FROM e;
MSCK REPAIR TABLE e;
--? output varies
SELECT day, sum(id) FROM e GROUP BY day;
--> 1	6

-- With N reducers, an INT key k goes to file k mod N.
SET mapreduce.job.reduces = 2;
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/out' ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'
SELECT id, name FROM t DISTRIBUTE BY id SORT BY id DESC;
dfs -cat file://${tmp}/out/part-r-00001;
--> 3|\N
--> 1|wax
ALTER TABLE e PARTITION (day = 1) SET LOCATION 'file://${tmp}/out';
SELECT id FROM e;
--> 2
--> 3
--> 1

-- Without LOCAL, LOAD DATA moves the file.
dfs -put test/data/items.csv /items.csv;
LOAD DATA INPATH '/items.csv' INTO TABLE t;
SELECT count(*) FROM t;
--> 6
LOAD DATA INPATH '/items.csv' INTO TABLE t;
--! /items.csv
