-- Partial results that pass through a join, with and without a CASE. The rows are 0 to 599, and the sums are arithmetic.
CREATE TABLE facts AS SELECT pos AS amount, pos % 3 AS day, pos % 2 AS shop FROM (SELECT posexplode(split(space(599), ' ')) AS (pos, x)) s;
CREATE TABLE days (day INT, name STRING, week STRING);
INSERT INTO days VALUES (0, 'Mon', 'first'), (1, 'Tue', 'first'), (1, 'Tue', 'second'), (2, NULL, 'second');

SELECT week, sum(CASE WHEN name = 'Mon' THEN amount END), count(CASE WHEN name = 'Tue' THEN amount END),
  avg(if(name = 'Tue', amount, NULL)), max(CASE WHEN name = 'Wed' THEN amount END), count(*)
FROM facts JOIN days ON facts.day = days.day GROUP BY week;
--> first	59700	200	299.5	NULL	400
--> second	NULL	200	299.5	NULL	400
SELECT week, name, sum(amount), count(*) FROM facts JOIN days ON facts.day = days.day GROUP BY week, name WITH ROLLUP;
--> NULL	NULL	239600	800
--> first	NULL	119600	400
--> first	Mon	59700	200
--> first	Tue	59900	200
--> second	NULL	120000	400
--> second	NULL	60100	200
--> second	Tue	59900	200
