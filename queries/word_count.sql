-- Word count. Map: split each line into words. Combine and reduce: count each word.

CREATE TABLE IF NOT EXISTS docs (line STRING);
LOAD DATA LOCAL INPATH 'queries/data/bees.txt' OVERWRITE INTO TABLE docs;

SELECT word, count(*) AS n
FROM docs LATERAL VIEW explode(split(lower(line), ' ')) w AS word
GROUP BY word
ORDER BY n DESC, word
LIMIT 5;
--> the	6
--> is	4
--> a	3
--> in	3
--> and	2
