-- DECIMAL is exact, and results have Hive's precision and scale.
CREATE TABLE d (a DECIMAL(10,2), b DECIMAL(5,3), big DECIMAL(38,10));
INSERT INTO d VALUES (1.105, 0.125, '1234567890123456789012345678.0123456789'), (-2.5, 3, '0.0000000001'), (NULL, 0, NULL);

SELECT a, a + b, a * b, a / b, a % b FROM d;
--> 1.11	1.235	0.13875	8.88000000	0.110
--> -2.50	0.500	-7.50000	-0.83333333	-2.500
--> NULL	NULL	NULL	NULL	NULL
SELECT sum(a), avg(a), sum(big), min(b) FROM d;
--> -1.39	-0.695000	1234567890123456789012345678.0123456790	0.000
SELECT round(a, 1), floor(a), ceil(a), CAST(a AS INT), CAST(a AS DOUBLE), CAST(big AS DECIMAL(5,2)) FROM d WHERE b > 0;
--> 1.1	1	2	1	1.11	NULL
--> -2.5	-3	-2	-2	-2.5	0.00
SELECT 0.1 + 0.2 = 0.3, 1BD / 3BD, CAST(2.5 AS DECIMAL);
--> true	0.333333	3
CREATE TABLE r AS SELECT a + b AS plus, a * b AS times, a / b AS ratio, big * big AS square, a + 1 AS next FROM d WHERE b = 0;
DESCRIBE r;
--> plus                	decimal(12,3)
--> times               	decimal(16,5)
--> ratio               	decimal(19,8)
--> square              	decimal(38,6)
--> next                	decimal(11,2)
