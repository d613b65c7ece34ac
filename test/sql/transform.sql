-- Scripts as mappers and reducers.
CREATE TABLE t (k INT, s STRING);
INSERT INTO t VALUES (2, 'b'), (1, 'a'), (3, NULL);

SELECT TRANSFORM (k, s) USING 'cat' FROM t;
--> 2	b
--> 1	a
--> 3	NULL
SELECT n + 1, s FROM (SELECT TRANSFORM (k, s) USING 'tr a-b A-B' AS (n INT, s STRING) FROM t) x WHERE n < 3;
--> 3	B
--> 2	A
SELECT TRANSFORM (k) USING 'cat' AS a, b FROM t;
--> 2	NULL
--> 1	NULL
--> 3	NULL
SELECT TRANSFORM (k, s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '-' USING 'cat' AS line FROM t WHERE k = 1;
--> 1-a
FROM (SELECT k FROM t ORDER BY k DESC) x REDUCE k USING 'head -n 1' AS top;
--> 3
SELECT TRANSFORM (k) USING 'sh -c "echo no honey >&2 && exit 3"' FROM t;
--! no honey
