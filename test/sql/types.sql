-- Literals, operators, casts and printing.
SELECT 1Y + 1S, 7 / 2, 7 DIV 2, -7 % 3, 1 / 0, 1e7, 1.0E-4, CAST(0.1 AS FLOAT), 5 & 3, 'a' 'b' || 'c';
--> 2	3.5	3	-1	NULL	1.0E7	1.0E-4	0.1	1	abc
SELECT NULL AND false, NULL OR true, NULL = NULL, NULL <=> NULL, 1 IN (2, NULL), 1 NOT IN (1, NULL), 2 BETWEEN 3 AND NULL;
--> false	true	NULL	true	NULL	false	false
SELECT '2' + 1, '10' > 9, '10' > '9', concat(1, true), if(false, 1, 'x'), CASE 2 WHEN 1 THEN 'a' END;
--> 3.0	true	false	1true	x	NULL
SELECT CAST('12.9' AS INT), CAST('x' AS INT), CAST(-2.9 AS INT), CAST(300 AS TINYINT), CAST('300' AS TINYINT), CAST(2 AS BOOLEAN);
--> 12	NULL	-2	44	NULL	true
SELECT CAST('abcdef' AS VARCHAR(3)), length(CAST('a' AS CHAR(3))), CAST('a' AS CHAR(3)) = CAST('a' AS CHAR(5)), hex(CAST('hi' AS BINARY));
--> abc	1	true	6869
SELECT DATE '2024-02-28' + INTERVAL '1' YEAR, TIMESTAMP '2024-02-28 23:00:00.5' + INTERVAL '2' HOUR, DATE '2024-03-01' - DATE '2024-02-01';
--> 2025-02-28	2024-02-29 01:00:00.5	29 00:00:00.000000000
SELECT CAST(TIMESTAMP '2024-01-02 03:04:05' AS DATE), CAST(DATE '2024-01-02' AS TIMESTAMP), DATE '2024-01-02' < '2024-01-10', INTERVAL '1-2' YEAR TO MONTH;
--> 2024-01-02	2024-01-02 00:00:00	true	1-2

CREATE TABLE n (a ARRAY<STRUCT<x: INT, y: ARRAY<STRING>>>, m MAP<STRING, ARRAY<DOUBLE>>, u UNIONTYPE<INT, STRING>);
INSERT INTO n SELECT array(named_struct('x', 1, 'y', array('p', NULL))), map('k', array(1.5D)), create_union(1, 5, 'five');
SELECT * FROM n;
--> [{"x":1,"y":["p",null]}]	{"k":[1.5]}	{1:"five"}
SELECT a[0].y[0], a.x, a[5], m['k'][0], m['none'], size(a) FROM n;
--> p	[1]	NULL	1.5	NULL	1
