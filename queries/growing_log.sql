-- Word count over a log that keeps growing. Each REBUILD maps only the bytes that are new, and merges their
-- counts with those it has kept. With --watch, skep runs a script again whenever its input grows.

dfs -put -f queries/data/bees.txt /logs/bees.log;
CREATE EXTERNAL TABLE IF NOT EXISTS log (line STRING) LOCATION '/logs';

DROP MATERIALIZED VIEW IF EXISTS word_counts;
CREATE MATERIALIZED VIEW word_counts AS
SELECT word, count(*) AS n
FROM log LATERAL VIEW explode(split(lower(line), ' ')) w AS word
GROUP BY word;

SELECT * FROM word_counts ORDER BY n DESC, word LIMIT 2;
--> the	6
--> is	4

dfs -appendToFile queries/data/bees.txt /logs/bees.log;
ALTER MATERIALIZED VIEW word_counts REBUILD;

SELECT * FROM word_counts ORDER BY n DESC, word LIMIT 2;
--> the	12
--> is	8
