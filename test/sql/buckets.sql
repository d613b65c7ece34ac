-- Bucketed tables and sampling.
CREATE TABLE src (k INT);
INSERT INTO src VALUES (1), (2), (3), (4), (5), (6), (7), (8);
CREATE TABLE b (k INT) CLUSTERED BY (k) SORTED BY (k DESC) INTO 3 BUCKETS
STORED AS TEXTFILE TBLPROPERTIES ('bucketing_version' = '1');
INSERT INTO b SELECT k FROM src;

-- Version 1 hashes an INT to itself.
SELECT regexp_extract(INPUT__FILE__NAME, '[^/]*$', 0), k, BLOCK__OFFSET__INSIDE__FILE FROM b;
--> 000000_0	6	0
--> 000000_0	3	2
--> 000001_0	7	0
--> 000001_0	4	2
--> 000001_0	1	4
--> 000002_0	8	0
--> 000002_0	5	2
--> 000002_0	2	4
SELECT k FROM b TABLESAMPLE (BUCKET 2 OUT OF 3);
--> 7
--> 4
--> 1
SELECT k FROM b TABLESAMPLE (BUCKET 2 OUT OF 6 ON k) s;
--> 7
--> 1
SELECT k FROM src TABLESAMPLE (100 PERCENT) WHERE k > 6;
--> 7
--> 8
