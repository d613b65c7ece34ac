-- A folder as Hive and Spark leave it: escaped values, sub-directories, and files that are not data.
INSERT OVERWRITE DIRECTORY '/w/k=a%2Fb' SELECT 1;
INSERT OVERWRITE DIRECTORY '/w/k=c/HIVE_UNION_SUBDIR_1' SELECT 2;
INSERT OVERWRITE DIRECTORY '/w/k=c/HIVE_UNION_SUBDIR_2' SELECT 3;
INSERT OVERWRITE DIRECTORY '/w/k=c/.hive-staging_1' SELECT 100;
INSERT OVERWRITE DIRECTORY '/w/_temporary/k=d' SELECT 200;
dfs -put test/testdata/access.log /w/k=c/.000000_0.crc;
dfs -put test/testdata/access.log /w/k=c/_metadata;
CREATE EXTERNAL TABLE w (n INT) PARTITIONED BY (k STRING) LOCATION '/w';
MSCK REPAIR TABLE w;
--? output varies
SELECT * FROM w;
--> 1	a/b
--> 2	c
--> 3	c
INSERT OVERWRITE DIRECTORY '/w/k=c/delta_0000001_0000001_0000' SELECT 4;
SELECT * FROM w;
--! delta_0000001_0000001_0000 is a folder of Hive's transactional layout

-- Many tasks leave one file for each small table or partition, in the order of the rows.
SET mapreduce.job.reduces = -1;
CREATE TABLE source STORED AS TEXTFILE AS SELECT n FROM (SELECT posexplode(split(space(999), ' ')) AS (n, blank)) x;
SET mapreduce.input.fileinputformat.split.maxsize = 300;
CREATE TABLE whole STORED AS ORC AS SELECT * FROM source;
SELECT count(*), count(DISTINCT INPUT__FILE__NAME) FROM whole;
--> 1000	1
SELECT n FROM whole LIMIT 700, 1;
--> 700
CREATE TABLE parts (n INT) PARTITIONED BY (k INT);
INSERT INTO parts PARTITION (k) SELECT n, n % 20 FROM source;
SELECT count(*), sum(n), count(DISTINCT INPUT__FILE__NAME) FROM parts WHERE k = n % 20;
--> 1000	499500	20

-- A large insert writes its first partitions where it stands, and passes on the rest.
CREATE TABLE large (n INT) PARTITIONED BY (k INT);
INSERT INTO large PARTITION (k) SELECT a.n, if(a.n < 500, 0, a.n % 10) FROM source a JOIN source b;
SELECT count(*), sum(n), count(DISTINCT if(k > 0, INPUT__FILE__NAME, NULL)) FROM large WHERE k = if(n < 500, 0, n % 10);
--> 1000000	499500000	9

-- Small files are read by one task, and can be merged.
INSERT INTO whole VALUES (1000);
INSERT INTO whole VALUES (1001);
SET mapreduce.input.fileinputformat.split.maxsize = 0;
SELECT TRANSFORM (n) USING 'grep -c .' AS (lines INT) FROM whole;
--> 1002
ALTER TABLE whole CONCATENATE;
SELECT count(*), count(DISTINCT INPUT__FILE__NAME) FROM whole;
--> 1002	1
INSERT INTO parts PARTITION (k = 3) VALUES (3);
ALTER TABLE parts PARTITION (k = 3) COMPACT 'major';
SELECT count(*), count(DISTINCT INPUT__FILE__NAME) FROM parts WHERE k = 3;
--> 51	1
