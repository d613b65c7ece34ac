-- IN, EXISTS and scalar subqueries, with NULLs on both sides.
CREATE TABLE t (k INT, v INT);
CREATE TABLE s (k INT, v INT);
INSERT INTO t VALUES (1, 10), (2, 20), (3, NULL), (4, 0), (NULL, 50);
INSERT INTO s VALUES (1, 10), (1, 11), (2, NULL), (3, 30), (NULL, 50);

SELECT k FROM t WHERE v IN (SELECT v FROM s);
--> 1
--> NULL
SELECT k FROM t WHERE v NOT IN (SELECT v FROM s);
SELECT k FROM t WHERE v NOT IN (SELECT v FROM s WHERE v IS NOT NULL);
--> 2
--> 4
SELECT count(*) FROM t WHERE v NOT IN (SELECT v FROM s WHERE k > 9);
--> 5
SELECT k FROM t WHERE v NOT IN (SELECT v FROM s WHERE s.k = t.k);
--> 4
--> NULL
SELECT k, v IN (SELECT v FROM s), v IN (SELECT v FROM s WHERE s.k = t.k) FROM t;
--> 1	true	true
--> 2	NULL	NULL
--> 3	NULL	NULL
--> 4	NULL	false
--> NULL	true	false
SELECT k FROM t WHERE EXISTS (SELECT 1 FROM s WHERE s.k = t.k AND s.v <> t.v);
--> 1
SELECT k FROM t WHERE NOT EXISTS (SELECT 1 FROM s WHERE s.k = t.k);
--> 4
--> NULL
SELECT k FROM t WHERE k = 4 OR EXISTS (SELECT 1 FROM s WHERE s.v < t.v);
--> 2
--> 4
--> NULL

-- An aggregate over no rows is still a row.
SELECT k, (SELECT count(*) FROM s WHERE s.k = t.k), (SELECT coalesce(sum(v), -1) FROM s WHERE s.k = t.k) FROM t;
--> 1	2	21
--> 2	1	-1
--> 3	1	30
--> 4	0	-1
--> NULL	0	-1
SELECT k FROM t WHERE v IN (SELECT count(*) FROM s WHERE s.k = t.k);
--> 4
SELECT count(*) FROM t WHERE EXISTS (SELECT max(v) FROM s WHERE s.k = t.k);
--> 5
SELECT k, (SELECT count(*) FROM s WHERE s.k = t.k HAVING count(*) < 2) FROM t;
--> 1	NULL
--> 2	1
--> 3	1
--> 4	0
--> NULL	0
SELECT k, (SELECT count(*) FROM s WHERE s.k = t.k GROUP BY s.k) FROM t;
--> 1	2
--> 2	1
--> 3	1
--> 4	NULL
--> NULL	NULL

-- Correlation through an inequality, an OR, the select list, a limit, a union, an outer join and two levels.
SELECT k, (SELECT sum(v) FROM s WHERE s.k < t.k) FROM t;
--> 1	NULL
--> 2	21
--> 3	21
--> 4	51
--> NULL	NULL
SELECT k, (SELECT count(*) FROM s WHERE s.k = t.k OR t.k IS NULL) FROM t;
--> 1	2
--> 2	1
--> 3	1
--> 4	0
--> NULL	5
SELECT k, (SELECT max(s.v) + t.v FROM s) FROM t;
--> 1	60
--> 2	70
--> 3	NULL
--> 4	50
--> NULL	100
SELECT k, (SELECT v FROM s WHERE s.k = t.k ORDER BY v DESC LIMIT 1) FROM t;
--> 1	11
--> 2	NULL
--> 3	30
--> 4	NULL
--> NULL	NULL
SELECT k FROM t WHERE 11 IN (SELECT v FROM s WHERE s.k = t.k UNION ALL SELECT t.k + 7);
--> 1
--> 4
SELECT k, (SELECT count(b.k) FROM s a LEFT JOIN s b ON a.k = b.k AND b.v = t.v) FROM t;
--> 1	2
--> 2	0
--> 3	0
--> 4	0
--> NULL	0
SELECT k FROM t WHERE EXISTS (SELECT 1 FROM s WHERE s.k = t.k AND s.v IN (SELECT v + 1 FROM s x WHERE x.v = t.v));
--> 1
SELECT k FROM s GROUP BY k HAVING max(v) > (SELECT min(v) FROM t WHERE t.k = s.k);
--> 1

SELECT (SELECT v FROM s WHERE k = 9), (SELECT max(v) FROM s);
--> NULL	50
SELECT k, (SELECT v FROM s WHERE s.k = t.k) FROM t;
--! more than one row
