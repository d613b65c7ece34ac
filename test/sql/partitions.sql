-- Static and dynamic partitions, and multi-insert.
SET hive.exec.dynamic.partition.mode = nonstrict;
CREATE TABLE src (v INT, y INT, c STRING);
INSERT INTO src VALUES (1, 2024, 'fr'), (2, 2024, 'a/b'), (3, 2025, 'fr'), (4, 2025, NULL);
CREATE TABLE p (v INT) PARTITIONED BY (y INT, c STRING);

INSERT INTO p PARTITION (y, c) SELECT * FROM src;
INSERT INTO p PARTITION (y = 2024, c = 'fr') VALUES (5);
SHOW PARTITIONS p;
--> y=2024/c=a%2Fb
--> y=2024/c=fr
--> y=2025/c=__HIVE_DEFAULT_PARTITION__
--> y=2025/c=fr
SELECT * FROM p WHERE y + 1 = 2025 AND c LIKE '%/%' OR v = 3;
--> 2	2024	a/b
--> 3	2025	fr
-- An overwrite replaces only the partitions that get rows.
INSERT OVERWRITE TABLE p PARTITION (y = 2024, c) SELECT 6, 'fr';
SELECT v, c FROM p WHERE y = 2024;
--> 2	a/b
--> 6	fr
INSERT OVERWRITE TABLE p PARTITION (y = 2024, c = 'a/b') SELECT v FROM src WHERE v > 9;
SELECT DISTINCT c FROM p WHERE y = 2024;
--> fr

ALTER TABLE p DROP PARTITION (y > 2024);
ALTER TABLE p ADD PARTITION (y = 2030, c = 'uk');
ALTER TABLE p PARTITION (y = 2024, c = 'fr') RENAME TO PARTITION (y = 2023, c = 'de');
SHOW PARTITIONS p;
--> y=2023/c=de
--> y=2024/c=a%2Fb
--> y=2030/c=uk
SELECT max(y) FROM p;
--> 2023
CREATE TABLE q LIKE p;
ALTER TABLE q EXCHANGE PARTITION (y = 2023, c = 'de') WITH TABLE p;
SELECT * FROM q;
--> 6	2023	de
SELECT * FROM p;

CREATE TABLE totals (y INT, total BIGINT);
FROM src
INSERT OVERWRITE TABLE totals SELECT y, sum(v) GROUP BY y
INSERT INTO p PARTITION (y = 1, c = 'top') SELECT v ORDER BY v DESC LIMIT 1
INSERT OVERWRITE TABLE src SELECT * WHERE v = 1;
SELECT * FROM totals;
--> 2024	3
--> 2025	7
SELECT * FROM p;
--> 4	1	top
SELECT * FROM src;
--> 1	2024	fr
