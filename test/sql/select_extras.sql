-- Macros, variables, column patterns and repeated column names.
CREATE TABLE t (id INT, x1 INT, x2 INT);
INSERT INTO t VALUES (1, 10, 20), (2, NULL, 40);

CREATE TEMPORARY MACRO twice(id INT) id * 2;
CREATE TEMPORARY MACRO quad(n INT) twice(twice(n));
SELECT twice(x1 + 1), quad(id) FROM t;
--> 22	4
--> NULL	8
DROP TEMPORARY MACRO quad;
SELECT quad(1);
--! quad

SET hivevar:column = x2;
SET my.limit = 30;
SELECT ${column} FROM t WHERE ${hivevar:column} > ${hiveconf:my.limit};
--> 40
SET my.limit;
--> my.limit=30

SELECT id, *, t.* FROM t WHERE id = 1;
--> 1	1	10	20	1	10	20
SET hive.support.quoted.identifiers = none;
SELECT `x.*` FROM t;
--> 10	20
--> NULL	40
SELECT `(x1)?+.+` FROM t;
--> 1	20
--> 2	40
