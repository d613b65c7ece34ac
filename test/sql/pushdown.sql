-- Filters and constants that must stay where they are written.
CREATE TABLE l (k INT, a INT);
CREATE TABLE r (k INT, b INT);
INSERT INTO l VALUES (1, 10), (2, 20), (3, NULL), (NULL, 40);
INSERT INTO r VALUES (2, 5), (3, NULL), (5, 7), (NULL, 8);

-- ON does not filter the preserved side, and WHERE sees the padding.
SELECT l.k, b FROM l LEFT JOIN r ON l.k = r.k AND l.k = 2;
--> 1	NULL
--> 2	5
--> 3	NULL
--> NULL	NULL
SELECT l.k, r.k FROM l FULL JOIN r ON l.k = r.k AND r.k = 2;
--> 1	NULL
--> 3	NULL
--> NULL	NULL
--> 2	2
--> NULL	5
--> NULL	3
--> NULL	NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE r.k IS NULL;
--> 1
--> NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE coalesce(b, 0) = 0;
--> 1
--> 3
--> NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE b > 1 OR a = 10;
--> 1
--> 2
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE NOT (b > 1 AND a = 20);
--> 1
--> NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE CASE WHEN b IS NULL THEN a ELSE 0 END > 0;
--> 1
--> NULL
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE a IN (b, 10);
--> 1
SELECT l.k, r.k FROM l FULL JOIN r ON 1 = 0;
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> NULL	NULL
--> NULL	2
--> NULL	3
--> NULL	5
--> NULL	NULL
SELECT l.k, r.k FROM l LEFT JOIN r ON NULL;
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> NULL	NULL

-- A constant of the padded side is NULL in padded rows.
SELECT l.k, one, z FROM l LEFT JOIN (SELECT k, 1 AS one, coalesce(b, 0) AS z FROM r) x ON l.k = x.k;
--> 1	NULL	NULL
--> 2	1	5
--> 3	1	0
--> NULL	NULL	NULL
SELECT l.k FROM l LEFT JOIN (SELECT k, 1 AS one FROM r) x ON l.k = x.k WHERE one = 1;
--> 2
--> 3

-- Limits, windows, aggregates and unions.
SELECT k FROM (SELECT k FROM l ORDER BY k DESC LIMIT 2) x WHERE k < 3;
--> 2
SELECT k, n FROM (SELECT k, count(*) OVER () AS n FROM l) x WHERE k = 1;
--> 1	4
SELECT k, n FROM (SELECT k, row_number() OVER (ORDER BY k) AS n FROM l) x WHERE k > 1 AND n <= 3;
--> 2	3
SELECT n FROM (SELECT count(*) AS n FROM l) x WHERE 1 = 0;
SELECT count(*), max(a) FROM l WHERE 1 = 0;
--> 0	NULL
SELECT count(*) FROM l WHERE 1 = 0 GROUP BY 'x';
SELECT k, n FROM (SELECT k, count(*) AS n FROM l GROUP BY ROLLUP (k)) x WHERE k IS NULL;
--> NULL	1
--> NULL	4
SELECT * FROM (SELECT k, 'l' AS side FROM l UNION ALL SELECT b, 'r' FROM r) x WHERE side = 'r' AND k > 5 OR k = 1;
--> 1	l
--> 7	r
--> 8	r
SELECT count(*) FROM (SELECT DISTINCT k > 1, a > 10 FROM l) x;
--> 4
SELECT count(*) FROM (SELECT max(k) FROM l) x;
--> 1
SELECT count(*) FROM (SELECT k FROM l LIMIT 3) x;
--> 3
SELECT k FROM l ORDER BY k LIMIT 0;
