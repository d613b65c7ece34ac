-- A record that crosses a split or a block belongs to one task. The lines hold 0 to 199 letters.
SET dfs.blocksize = 512;
SET mapreduce.input.fileinputformat.split.maxsize = 97;
CREATE VIEW source AS SELECT n, repeat('x', n) AS s FROM (SELECT posexplode(split(space(199), ' ')) AS (n, blank)) x;

CREATE TABLE plain (n INT, s STRING) STORED AS TEXTFILE;
INSERT INTO plain SELECT * FROM source;
SELECT count(*), count(DISTINCT n), sum(length(s)), max(abs(n - length(s))) FROM plain;
--> 200	200	19900	0
SELECT n FROM plain LIMIT 150, 2;
--> 150
--> 151

ALTER TABLE plain SET TBLPROPERTIES ('skep.splittable' = 'false');
-- A script runs once for each task.
SELECT TRANSFORM (n) USING 'grep -c .' AS (lines INT) FROM plain;
--> 200

SET hive.exec.compress.output = true;
SET mapreduce.output.fileoutputformat.compress.codec = org.apache.hadoop.io.compress.GzipCodec;
CREATE TABLE zipped (n INT, s STRING) STORED AS TEXTFILE;
INSERT INTO zipped SELECT * FROM source;
SELECT DISTINCT substr(INPUT__FILE__NAME, -3) FROM zipped;
--> .gz
SELECT TRANSFORM (n) USING 'grep -c .' AS (lines INT) FROM zipped;
--> 200

CREATE TABLE native AS SELECT * FROM zipped;
SELECT count(*), sum(length(s)) FROM native;
--> 200	19900
