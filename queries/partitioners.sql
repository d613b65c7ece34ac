-- Custom partitioners. With N reducers, DISTRIBUTE BY an INT k sends the row to
-- reducer k mod N, so a CASE expression decides which file each word lands in.

CREATE TABLE IF NOT EXISTS docs (line STRING);
LOAD DATA LOCAL INPATH 'queries/data/bees.txt' OVERWRITE INTO TABLE docs;

CREATE VIEW IF NOT EXISTS words AS
SELECT DISTINCT word FROM docs LATERAL VIEW explode(split(lower(line), ' ')) w AS word;

-- By length: 1, 2, 3, longer.
SET mapreduce.job.reduces = 4;
INSERT OVERWRITE DIRECTORY '/exports/words/by_length'
SELECT word FROM words
DISTRIBUTE BY CASE WHEN length(word) > 3 THEN 3 ELSE length(word) - 1 END
SORT BY word;

-- By first letter: a vowel, j to m, the rest.
SET mapreduce.job.reduces = 3;
INSERT OVERWRITE DIRECTORY '/exports/words/by_letter'
SELECT word FROM words
DISTRIBUTE BY CASE
  WHEN substr(word, 1, 1) IN ('a', 'e', 'i', 'o', 'u') THEN 0
  WHEN substr(word, 1, 1) BETWEEN 'j' AND 'm' THEN 1
  ELSE 2 END
SORT BY word;

-- Read both exports back, a line for each file.
CREATE EXTERNAL TABLE IF NOT EXISTS exported_words (word STRING) LOCATION '/exports/words';

SELECT substring_index(INPUT__FILE__NAME, '/', -2) AS file, concat_ws(' ', collect_list(word))
FROM exported_words
GROUP BY substring_index(INPUT__FILE__NAME, '/', -2)
ORDER BY file;
--> by_length/part-r-00000	a i
--> by_length/part-r-00001	in is it of
--> by_length/part-r-00002	and can one the top
--> by_length/part-r-00003	bees comb fill from hand hive honey june keeper kept know lift loud meadow skep small straw well
--> by_letter/part-r-00000	a and i in is it of one
--> by_letter/part-r-00001	june keeper kept know lift loud meadow
--> by_letter/part-r-00002	bees can comb fill from hand hive honey skep small straw the top well
