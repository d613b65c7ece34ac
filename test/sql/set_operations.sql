-- UNION, INTERSECT and EXCEPT take NULLs as equal. Common table expressions and views.
CREATE TABLE a (k INT);
CREATE TABLE b (k BIGINT);
INSERT INTO a VALUES (1), (1), (1), (2), (NULL), (NULL);
INSERT INTO b VALUES (1), (1), (3), (NULL);

SELECT count(*) FROM (SELECT k FROM a UNION ALL SELECT k FROM b) u;
--> 10
SELECT k FROM a UNION SELECT k FROM b ORDER BY k DESC;
--> 3
--> 2
--> 1
--> NULL
SELECT k FROM a INTERSECT SELECT k FROM b;
--> NULL
--> 1
SELECT k FROM a INTERSECT ALL SELECT k FROM b;
--> NULL
--> 1
--> 1
SELECT k FROM a EXCEPT SELECT k FROM b;
--> 2
SELECT k FROM a EXCEPT ALL SELECT k FROM b;
--> NULL
--> 1
--> 2
SELECT k FROM a UNION DISTINCT SELECT k FROM b UNION ALL SELECT 3;
--> NULL
--> 1
--> 2
--> 3
--> 3
SELECT k FROM a EXCEPT ALL SELECT k FROM b WHERE k > 9;
--> NULL
--> NULL
--> 1
--> 1
--> 1
--> 2
(SELECT k FROM a ORDER BY k DESC LIMIT 1) UNION ALL (SELECT k FROM b ORDER BY k DESC LIMIT 1);
--> 2
--> 3
SELECT NULL AS x, 1 AS y UNION ALL SELECT 'text', NULL;
--> NULL	1
--> text	NULL

WITH c AS (SELECT k, count(*) AS n FROM a GROUP BY k), d AS (SELECT * FROM c WHERE n > 1)
SELECT c.k, d.n FROM c LEFT JOIN d ON c.k = d.k;
--> NULL	NULL
--> 1	3
--> 2	NULL
WITH c AS (SELECT k FROM a) SELECT k FROM c WHERE k = 2 UNION ALL SELECT k FROM c WHERE k IS NULL;
--> 2
--> NULL
--> NULL
WITH a AS (SELECT 7 AS k) SELECT k FROM a;
--> 7

CREATE VIEW counts (k, n) AS SELECT k, count(*) FROM a GROUP BY k;
INSERT INTO a VALUES (2);
SELECT x.k, y.k FROM counts x JOIN counts y ON x.n = y.n + 1;
--> 1	NULL
--> 1	2
WITH a AS (SELECT 7 AS k) SELECT sum(n) FROM counts;
--> 7
DROP VIEW counts;
SELECT * FROM counts;
--! counts
