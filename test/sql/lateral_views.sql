-- Table functions, alone and in lateral views.
CREATE TABLE t (id INT, xs ARRAY<INT>, m MAP<STRING, INT>);
INSERT INTO t SELECT 1, array(7, NULL, 9), map('a', 1, 'b', 2);
INSERT INTO t (id) VALUES (2);

SELECT explode(xs) FROM t;
--> 7
--> NULL
--> 9
SELECT id, p, x FROM t LATERAL VIEW posexplode(xs) e AS p, x;
--> 1	0	7
--> 1	1	NULL
--> 1	2	9
SELECT id, e.key, e.value FROM t LATERAL VIEW OUTER explode(m) e;
--> 1	a	1
--> 1	b	2
--> 2	NULL	NULL
SELECT id FROM t LATERAL VIEW OUTER explode(xs) e AS x WHERE x IS NULL;
--> 1
--> 2
SELECT x, k FROM t LATERAL VIEW explode(xs) e AS x LATERAL VIEW explode(m) f AS k, v WHERE x > 7 * v - 1;
--> 7	a
--> 9	a
SELECT inline(array(struct(1, 'a'), struct(2, 'b')));
--> 1	a
--> 2	b
SELECT stack(2, 'a', 1, 'b');
--> a	1
--> b	NULL
SELECT json_tuple('{"a": 1, "b": {"c": [2]}}', 'a', 'b', 'z');
--> 1	{"c":[2]}	NULL
SELECT parse_url_tuple('http://example.com/p?q=1', 'HOST', 'PATH', 'QUERY:q');
--> example.com	/p	1
