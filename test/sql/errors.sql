-- Errors give the place and the nearest name, and a statement that fails changes nothing.
CREATE TABLE sales (region STRING, amount INT);
INSERT INTO sales VALUES ('east', 1), ('west', 300);

SELECT region FROM salse;
--! did you mean sales?
SELECT regoin FROM sales;
--! did you mean region?
SELECT uper(region) FROM sales;
--! did you mean upper?
SELECT region,
  amuont FROM sales;
--! line 12, column 3
SELECT region FROM sales WHERE;
--! line 14
SELECT region FROM sales a JOIN sales b ON a.amount = b.amount;
--! ambiguous
SELECT region FROM sales UNION SELECT * FROM sales;
--! columns
SELECT sum(max(amount)) FROM sales;
--! aggregate
INSERT INTO sales VALUES ('north');
--! columns
SET skep.wokers = 2;
--! skep.workers

UPDATE sales SET amount = 0;
--! INSERT OVERWRITE
DELETE FROM sales;
--! INSERT OVERWRITE
MERGE INTO sales USING sales s ON true WHEN MATCHED THEN DELETE;
--! FULL JOIN
GRANT SELECT ON sales TO USER ann;
--! grants
ADD JAR /lib/udfs.jar;
CREATE TEMPORARY FUNCTION mine AS 'com.example.Mine';
SELECT mine(1);
--! com.example.Mine

CREATE TABLE small (n TINYINT) PARTITIONED BY (region STRING);
FROM sales
INSERT OVERWRITE TABLE sales SELECT region, 0
INSERT INTO small PARTITION (region) SELECT amount, region;
--! 300
CREATE TABLE never AS SELECT assert_true(amount < 2) IS NULL AS ok FROM sales;
--! assert_true
SELECT * FROM sales;
--> east	1
--> west	300
SHOW PARTITIONS small;
SHOW TABLES;
--> sales
--> small
