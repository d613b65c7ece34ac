-- A NULL in the data and the NULL of a subtotal are different groups.
CREATE TABLE t (a STRING, b INT, v INT);
INSERT INTO t VALUES ('x', 1, 1), ('x', 2, 2), ('y', 1, 4), (NULL, 1, 8);

SELECT a, b, sum(v), GROUPING__ID FROM t GROUP BY a, b WITH ROLLUP;
--> NULL	NULL	8	1
--> NULL	NULL	15	3
--> NULL	1	8	0
--> x	NULL	3	1
--> x	1	1	0
--> x	2	2	0
--> y	NULL	4	1
--> y	1	4	0
SELECT a, b, sum(v), grouping(a), grouping(b, a) FROM t GROUP BY CUBE (a, b) HAVING grouping(a) = 1;
--> NULL	NULL	15	1	3
--> NULL	1	13	1	1
--> NULL	2	2	1	1
SELECT a, b, count(DISTINCT v % 2), count(DISTINCT b) FROM t GROUP BY a, b GROUPING SETS (a, b, ());
--> NULL	NULL	1	1
--> NULL	NULL	2	2
--> NULL	1	2	1
--> NULL	2	1	1
--> x	NULL	2	2
--> y	NULL	1	1
-- An aggregate reads the column, not the key that the set blanks.
SELECT b, sum(b), b + 1 FROM t GROUP BY ROLLUP (b);
--> NULL	5	NULL
--> 1	3	2
--> 2	2	3
SELECT a, sum(v), rank() OVER (ORDER BY sum(v) DESC) FROM t GROUP BY a WITH CUBE;
--> NULL	15	1
--> NULL	8	2
--> y	4	3
--> x	3	4
