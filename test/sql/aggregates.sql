-- GROUP BY, DISTINCT, HAVING and ORDER BY.
CREATE TABLE t (g STRING, h INT, v INT);
INSERT INTO t VALUES ('a', 1, 1), ('a', 1, 1), ('a', 2, 4), ('b', 1, NULL), (NULL, NULL, 3), (NULL, 2, 5);

SELECT g, count(*), count(v), sum(v), avg(v), min(v), max(v) FROM t GROUP BY g;
--> NULL	2	2	8	4.0	3	5
--> a	3	3	6	2.0	1	4
--> b	1	0	NULL	NULL	NULL	NULL
SELECT g, count(DISTINCT h), sum(DISTINCT v), sum(v), count(*) FROM t GROUP BY g;
--> NULL	1	8	8	2
--> a	2	5	6	3
--> b	1	NULL	NULL	1
SELECT count(DISTINCT g), count(DISTINCT v), count(*), sum(v) FROM t WHERE v > 9;
--> 0	0	0	NULL
-- As with several arguments, a row that holds a NULL is not counted.
SELECT count(DISTINCT *), count(DISTINCT g, h, v) FROM t;
--> 2	2
SELECT g, count(*) FROM t WHERE v > 9 GROUP BY g;
SELECT DISTINCT g, h FROM t ORDER BY g DESC, h NULLS LAST;
--> b	1
--> a	1
--> a	2
--> NULL	2
--> NULL	NULL
SELECT h % 2 + 1, sum(v) / count(*) FROM t GROUP BY h % 2;
--> NULL	3.0
--> 1	4.5
--> 2	0.6666666666666666
SELECT g, sum(v) AS total FROM t GROUP BY g HAVING total > 6 OR min(h) = 1 AND count(*) = 1;
--> NULL	8
--> b	NULL
SELECT count(*) FROM t HAVING max(v) > 9;
SELECT g FROM t GROUP BY g ORDER BY sum(v) DESC;
--> NULL
--> a
--> b
SELECT v, v, -v AS w FROM t ORDER BY w, 1 LIMIT 2 OFFSET 1;
--> 5	5	-5
--> 4	4	-4
SELECT -v AS v FROM t WHERE v > 3 ORDER BY v;
--> -5
--> -4
SELECT var_pop(v), covar_pop(h, h) FROM t WHERE g IS NULL;
--> 1.0	0.0
SELECT g, v FROM t GROUP BY g;
--! GROUP BY
