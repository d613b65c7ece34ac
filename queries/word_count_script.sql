-- Word count with your own mapper and reducer. Any executable will do: rows go in and
-- come out as tab-separated lines.

CREATE TABLE IF NOT EXISTS docs (line STRING);
LOAD DATA LOCAL INPATH 'queries/data/bees.txt' OVERWRITE INTO TABLE docs;

ADD FILE queries/scripts/mapper.awk;
ADD FILE queries/scripts/reducer.awk;

-- CLUSTER BY sends each word to one reducer, and sorts there, so the reducer sees a word's rows together.
FROM (
  FROM docs
  MAP line USING 'awk -f mapper.awk' AS word, n
  CLUSTER BY word
) mapped
REDUCE word, n USING 'awk -f reducer.awk' AS (word STRING, n INT)
ORDER BY n DESC, word
LIMIT 5;
--> the	6
--> is	4
--> a	3
--> in	3
--> and	2
