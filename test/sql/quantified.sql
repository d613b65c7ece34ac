-- ANY and ALL, in three-valued logic. The expected rows follow from the definitions.
CREATE TABLE n (g INT, x INT);
INSERT INTO n VALUES (1, 1), (1, 3), (2, 2), (2, NULL);
CREATE TABLE probe (g INT, v INT);
INSERT INTO probe VALUES (1, 0), (1, 2), (1, 4), (1, NULL), (2, 1), (2, 5), (3, 7), (3, NULL);

SELECT g, v, v > ALL (SELECT x FROM n WHERE n.g = probe.g), v > ANY (SELECT x FROM n WHERE n.g = probe.g) FROM probe;
--> 1	0	false	false
--> 1	2	false	true
--> 1	4	true	true
--> 1	NULL	NULL	NULL
--> 2	1	false	NULL
--> 2	5	NULL	true
--> 3	7	true	false
--> 3	NULL	true	false
SELECT v FROM probe WHERE v <= ALL (SELECT x FROM n WHERE g = 1);
--> 0
--> 1
SELECT 2 = ALL (SELECT x FROM n WHERE x = 2), 1 = ALL (SELECT x FROM n WHERE g = 1), 1 <> ANY (SELECT x FROM n WHERE g = 1);
--> true	false	true
