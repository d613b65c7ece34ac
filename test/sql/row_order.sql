-- A scan keeps file order, and a sorted subquery's order reaches the aggregate above it.
CREATE TABLE t (g STRING, v INT);
INSERT INTO t VALUES ('a', 3), ('b', 9), ('a', 1), ('b', 7), ('a', 2), ('b', 9), ('a', NULL);

SELECT v FROM t LIMIT 2;
--> 3
--> 9
SELECT collect_list(v) FROM t;
--> [3,9,1,7,2,9]
SELECT collect_list(v), collect_set(v) FROM (SELECT v FROM t ORDER BY v DESC) x;
--> [9,9,7,3,2,1]	[9,7,3,2,1]
SELECT g, collect_list(v) FROM (SELECT * FROM t ORDER BY v) x GROUP BY g;
--> a	[1,2,3]
--> b	[7,9,9]
SELECT g, collect_list(v) FROM (SELECT * FROM t DISTRIBUTE BY g SORT BY g, v DESC) x GROUP BY g;
--> a	[3,2,1]
--> b	[9,9,7]
SELECT collect_list(g) FROM (SELECT g FROM t WHERE v < 9 ORDER BY v DESC LIMIT 3) x;
--> ["b","a","a"]
SELECT v FROM (SELECT v FROM t ORDER BY v DESC) x LIMIT 3;
--> 9
--> 9
--> 7
SELECT v FROM t ORDER BY v LIMIT 2, 2;
--> 2
--> 3
