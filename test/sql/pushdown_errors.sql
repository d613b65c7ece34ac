-- Testing a condition early must not make it fail on rows that it would never have seen.
CREATE TABLE kv (kind INT, s STRING);
INSERT INTO kv VALUES (1, '7'), (1, '3'), (2, 'seven');
CREATE TABLE kinds (kind INT, name STRING);
INSERT INTO kinds VALUES (1, 'number'), (2, 'word');

SELECT s FROM kv JOIN kinds ON kv.kind = kinds.kind AND name = 'number' WHERE s > 5;
--> 7
SELECT s FROM kv JOIN kinds ON kv.kind = kinds.kind WHERE s > 5;
--! seven

-- As doubles, NaN is above every number, and the infinities are beyond them.
SELECT 'NaN' < 2.0, 'Infinity' > 2L, '-Infinity' < -2.5;
--> false	true	true
