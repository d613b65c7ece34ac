CREATE TABLE sales (item STRING, amount INT) PARTITIONED BY (day INT);
INSERT INTO sales VALUES ('fig', 1, 1), ('nut', 2, 1), ('fig', 4, 2);
CREATE MATERIALIZED VIEW totals (item, total COMMENT 'in all') COMMENT 'By item' AS SELECT item, sum(amount) FROM sales GROUP BY item;
CREATE MATERIALIZED VIEW late DISABLE REWRITE STORED AS ORC LOCATION 'file://${tmp}/late' AS SELECT * FROM sales WHERE day > 1;
CREATE MATERIALIZED VIEW IF NOT EXISTS totals AS SELECT 1;
CREATE MATERIALIZED VIEW totals AS SELECT 1;
--! already exists
SHOW MATERIALIZED VIEWS;
--> late
--> totals
SHOW VIEWS;
SHOW CREATE TABLE totals;
--> CREATE MATERIALIZED VIEW `totals`(
-->   `item`,
-->   `total` COMMENT 'in all')
--> COMMENT 'By item'
--> AS SELECT item, sum(amount) FROM sales GROUP BY item
DESCRIBE MATERIALIZED VIEW totals;
--> item                	string
--> total               	bigint              	in all

-- A view stands still until it is rebuilt, and finds its tables from any database.
INSERT INTO sales VALUES ('nut', 8, 1), ('pea', 16, 3);
SELECT * FROM totals;
--> fig	5
--> nut	2
CREATE DATABASE other;
USE other;
ALTER MATERIALIZED VIEW default.totals REBUILD;
USE default;
SELECT * FROM totals;
--> fig	5
--> nut	10
--> pea	16
ALTER MATERIALIZED VIEW late REBUILD;
SELECT * FROM late;
--> fig	4	2
--> pea	16	3

-- Partitions go, and columns come and change.
ALTER TABLE sales DROP PARTITION (day = 2);
ALTER MATERIALIZED VIEW totals REBUILD;
SELECT * FROM totals;
--> fig	1
--> nut	10
--> pea	16
ALTER TABLE sales ADD COLUMNS (note STRING) CASCADE;
ALTER TABLE sales CHANGE amount amount DOUBLE CASCADE;
INSERT INTO sales VALUES ('fig', 0.5, 'half', 4);
ALTER MATERIALIZED VIEW late REBUILD;
SELECT * FROM late;
--> pea	16.0	3
--> fig	0.5	4

-- One view may read another, or a file.
CREATE MATERIALIZED VIEW top AS SELECT max(total) AS most FROM totals;
INSERT INTO sales VALUES ('nut', 32, NULL, 1);
ALTER MATERIALIZED VIEW totals REBUILD;
ALTER MATERIALIZED VIEW top REBUILD;
SELECT * FROM top;
--> 42.0
!printf 'n\n1\n2\n' > ${tmp}/numbers.csv;
CREATE MATERIALIZED VIEW numbers AS SELECT sum(n) AS total FROM '${tmp}/numbers.csv';
!printf '4\n' >> ${tmp}/numbers.csv;
ALTER MATERIALIZED VIEW numbers REBUILD;
SELECT * FROM numbers;
--> 7

INSERT INTO totals VALUES ('fig', 1);
--! is a materialized view
TRUNCATE TABLE totals;
--! is a materialized view
ALTER TABLE totals ADD COLUMNS (x INT);
--! is a materialized view
DROP TABLE totals;
--! use DROP MATERIALIZED VIEW
ALTER MATERIALIZED VIEW sales REBUILD;
--! not a materialized view
CREATE MATERIALIZED VIEW wrong AS SELECT amuont FROM sales;
--! did you mean amount?
CREATE TEMPORARY TABLE sales (item STRING, amount INT);
ALTER MATERIALIZED VIEW totals REBUILD;
--! temporary table sales
DROP TABLE sales;
DROP TABLE sales;
ALTER MATERIALIZED VIEW totals REBUILD;
--! unknown table
SELECT count(*) FROM totals;
--> 3
DROP MATERIALIZED VIEW totals;
DROP MATERIALIZED VIEW late;
dfs -ls /user/hive/warehouse/totals;
--! No such file
!ls ${tmp};
--> numbers.csv
