-- Each difference in docs/hive-differences.md: first skep's answer, and then, with skep.lenient, Hive's.
CREATE TABLE bad (id INT, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
CREATE TABLE ragged LIKE bad;
CREATE TABLE untidy LIKE bad;
LOAD DATA LOCAL INPATH 'test/data/bad_field.csv' INTO TABLE bad;
LOAD DATA LOCAL INPATH 'test/data/ragged.csv' INTO TABLE ragged;
LOAD DATA LOCAL INPATH 'test/data/untidy.csv' INTO TABLE untidy;
CREATE TABLE narrow (n TINYINT, d DECIMAL(3,1), s VARCHAR(2));
CREATE TABLE t (i INT, huge DECIMAL(38,0), s STRING);
INSERT INTO t SELECT 2147483647, repeat('9', 38), '1,234.50';
INSERT INTO t VALUES (1, 1, '');
CREATE TABLE near AS SELECT 9007199254740993 AS big, '9007199254740992' AS s;

-- A field that is not a value of its type.
SELECT n FROM bad;
--! line 2
SELECT id FROM bad;
--> 1
--> 2
SELECT * FROM untidy;
--> 1	10
--> 2	3
--> 3	NULL
-- A line with more or fewer fields.
SELECT * FROM ragged;
--! line 2
-- Overflow.
SELECT i + 1 FROM t;
--! overflow
SELECT huge + 1 FROM t;
--! overflow
INSERT INTO narrow VALUES (300, 0, '');
--! 300
INSERT INTO narrow VALUES (0, 100, '');
--! 100
INSERT INTO narrow VALUES (0, 0, 'abc');
--! abc
INSERT INTO narrow VALUES (0, 1.25, 'ab');
SELECT * FROM narrow;
--> 0	1.3	ab
-- Text used as a number.
SELECT sum(s) FROM t;
--! 1,234.50
SELECT s + 1 FROM t WHERE i = 1;
--> NULL
SELECT count(*) FROM t WHERE s = 1;
--> 0
-- An undefined variable.
SELECT '${hivevar:missing}';
--! missing
SELECT '${hiveconf:missing}';
--! missing
-- An impossible date.
SELECT CAST('2026-02-30' AS DATE);
--> NULL
-- A number compared with a string.
SELECT big = s, CAST(big AS DECIMAL(20,0)) = s, big = '9007199254740992' FROM near;
--> false	false	false
-- A position in GROUP BY.
SELECT max(i) FROM (SELECT i, count(*) FROM t GROUP BY 1) x;
--> 2147483647

SET skep.lenient = true;
SELECT n FROM bad;
--> 10
--> NULL
SELECT * FROM ragged;
--> 1	10
--> 2	NULL
--> 3	30
SELECT i + 1, huge + 1 FROM t;
--> -2147483648	NULL
--> 2	2
INSERT OVERWRITE TABLE narrow SELECT 300, 100, 'abc';
SELECT * FROM narrow;
--> 44	NULL	ab
SELECT sum(s) FROM t;
--> 0.0
SELECT '${hivevar:missing}', '${hiveconf:missing}';
--> ${hivevar:missing}	${hiveconf:missing}
SELECT CAST('2026-02-30' AS DATE);
--> 2026-03-02
SELECT big = s, CAST(big AS DECIMAL(20,0)) = s, big = '9007199254740992' FROM near;
--> true	true	false
SELECT count(*) FROM t GROUP BY 1;
--> 2

-- Even then, an INSERT keeps the rows that a header would hide.
CREATE TABLE headed (n INT) TBLPROPERTIES ('skip.header.line.count' = '1');
INSERT INTO headed VALUES (1), (2);
SELECT * FROM headed;
--> 1
--> 2
-- Even then, files that skep did not write are not wiped from the local disk.
dfs -mkdir file://${tmp}/mine;
!cp test/data/items.csv ${tmp}/mine/notes.txt;
INSERT OVERWRITE LOCAL DIRECTORY '${tmp}/mine' SELECT 1;
--! notes.txt
CREATE TABLE outside (line STRING) LOCATION 'file://${tmp}/mine';
INSERT OVERWRITE TABLE outside SELECT 'x';
--! notes.txt
TRUNCATE TABLE outside;
--! notes.txt
DROP TABLE outside;
--! notes.txt
SELECT count(*) FROM outside;
--> 4

-- A table property relaxes just the reading of its files.
SET skep.lenient = false;
ALTER TABLE bad SET TBLPROPERTIES ('skep.malformed' = 'null');
SELECT * FROM bad;
--> 1	10
--> 2	NULL
ALTER TABLE ragged SET TBLPROPERTIES ('skep.malformed' = 'skip');
SELECT * FROM ragged;
--> 1	10
