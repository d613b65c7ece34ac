-- What is written once is computed once for each row, even if it calls rand(). No result here depends on chance.
CREATE TABLE n AS SELECT pos AS i FROM (SELECT posexplode(split(space(199), ' '))) s;

SELECT count(CASE cast(rand() * 2 AS INT) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END) FROM n;
--> 200
SELECT count(*) FROM n WHERE cast(rand() * 2 AS INT) IN (0, i - i + 1);
--> 200
SELECT count(*) FROM n WHERE rand() BETWEEN i / 200 AND i / 200;
--> 0
SELECT count(*) FROM n WHERE cast(rand() * 2 AS INT) IN (SELECT i FROM n WHERE i < 2);
--> 200
SELECT count(*) FROM n WHERE cast(rand() * 2 AS INT) NOT IN (SELECT i FROM n WHERE i < 2);
--> 0

-- A join's key belongs to a row, not to a pair of rows.
SELECT count(*) FROM n a JOIN n b ON cast(rand() * 200 AS INT) = b.i;
--> 200
SELECT count(*), count(b.i) FROM n a LEFT JOIN n b ON if(a.i < 50, -1 - rand(), a.i) = b.i WHERE a.i < 150;
--> 150	100

-- An item that is spelled as a key is that key.
SELECT count(*), count(DISTINCT k) FROM (SELECT floor(rand() * 3) AS k FROM n GROUP BY floor(rand() * 3)) s;
--> 3	3
SELECT i % 1 + floor(rand() * 2) FROM n GROUP BY 1;
--> 0
--> 1
SELECT CASE floor(rand() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END FROM n
GROUP BY CASE floor(rand() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END;
--> a
--> b

-- A correlated subquery sees the same outer rows as the query around it.
SELECT count(m) FROM (SELECT (SELECT max(i) FROM n WHERE i <= s.r * 200) AS m FROM (SELECT rand() AS r FROM n) s) z;
--> 200
SELECT count(*) - count(m) FROM (SELECT (SELECT max(i) FROM n WHERE i <= s.i) AS m FROM n s WHERE rand() < 0.5) z;
--> 0

-- Both uses of a CTE see the same sample.
WITH s AS (SELECT i FROM n DISTRIBUTE BY rand() SORT BY rand() LIMIT 10) SELECT count(*) FROM s a JOIN s b ON a.i = b.i;
--> 10

-- In an outer join's ON, an operand may read both sides.
SELECT count(b.i) FROM n a LEFT JOIN n b ON floor(rand() + a.i + b.i) IN (1, 5000);
--> 2
