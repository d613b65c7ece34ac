-- Old files stay readable after a table changes.
CREATE TABLE t (a INT, b STRING) PARTITIONED BY (p INT);
INSERT INTO t PARTITION (p = 1) VALUES (1, 'one');
ALTER TABLE t ADD COLUMNS (c DOUBLE) CASCADE;
INSERT INTO t PARTITION (p = 1) VALUES (2, 'two', 2.5);
SELECT * FROM t;
--> 1	one	NULL	1
--> 2	two	2.5	1
ALTER TABLE t CHANGE a id BIGINT CASCADE;
ALTER TABLE t SET FILEFORMAT SEQUENCEFILE;
INSERT INTO t PARTITION (p = 2) VALUES (5000000000, 'big', NULL);
SELECT id, b, p FROM t;
--> 1	one	1
--> 2	two	1
--> 5000000000	big	2
ALTER TABLE t REPLACE COLUMNS (id BIGINT, name STRING) CASCADE;
SELECT * FROM t;
--> 1	one	1
--> 2	two	1
--> 5000000000	big	2

CREATE TABLE s (a STRING, b STRING) STORED AS TEXTFILE;
INSERT INTO s VALUES ('x,y', 'z');
ALTER TABLE s SET SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('field.delim' = ',');
SELECT a FROM s;
--> x

-- A view's * follows its columns by name.
CREATE TABLE moved AS SELECT 1 AS a, 2 AS b;
CREATE VIEW of_moved (x, y, total) AS SELECT *, a + b FROM moved;
DROP TABLE moved;
CREATE TABLE moved AS SELECT 2 AS b, 1 AS a;
SELECT * FROM of_moved;
--> 1	2	3
DROP TABLE moved;
CREATE TABLE moved AS SELECT 9 AS c, 1 AS a, 2 AS b;
SELECT * FROM of_moved;
--> 1	2	3
CREATE VIEW all_moved AS SELECT * FROM moved;
ALTER TABLE moved CHANGE c d INT;
SELECT * FROM all_moved;
--! needs the column c
