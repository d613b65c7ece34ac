-- Sales by month, three ways.

CREATE TABLE IF NOT EXISTS sales (
  order_id BIGINT, sale_date DATE, region STRING, product STRING, quantity INT, amount DECIMAL(10,2)
)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
TBLPROPERTIES ('skip.header.line.count' = '1');
LOAD DATA LOCAL INPATH 'queries/data/sales.csv' OVERWRITE INTO TABLE sales;

-- 1. A report.
SELECT date_format(sale_date, 'yyyy-MM') AS month, count(*) AS orders, sum(quantity) AS units, sum(amount) AS revenue
FROM sales
GROUP BY date_format(sale_date, 'yyyy-MM')
ORDER BY month;
--> 2026-01	3	19	205.95
--> 2026-02	3	9	72.25
--> 2026-03	2	15	157.65
--> 2026-04	4	24	331.10
--> 2026-05	4	16	236.05
--> 2026-06	2	10	63.75
--> 2026-07	2	4	34.00
--> 2026-08	3	22	123.25
--> 2026-09	2	8	41.75
--> 2026-10	2	10	159.50
--> 2026-11	2	9	100.25
--> 2026-12	4	18	279.65

-- 2. A table partitioned by month. A query for one month reads only that month's folder.
CREATE TABLE IF NOT EXISTS monthly_sales (order_id BIGINT, region STRING, amount DECIMAL(10,2)) PARTITIONED BY (month INT);
INSERT OVERWRITE TABLE monthly_sales PARTITION (month)
SELECT order_id, region, amount, month(sale_date) FROM sales;

SELECT order_id, region, amount FROM monthly_sales WHERE month = 3 ORDER BY order_id;
--> 1007	west	119.40
--> 1008	south	38.25

-- 3. An export with one file for each month. DISTRIBUTE BY an INT k sends a row to
-- reducer k mod 12, so January is part-r-00000 and December is part-r-00011.
SET mapreduce.job.reduces = 12;
INSERT OVERWRITE DIRECTORY '/exports/sales' ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
SELECT sale_date, order_id, amount FROM sales
DISTRIBUTE BY month(sale_date) - 1
SORT BY sale_date;

-- Read the export back to see which months each file holds.
CREATE EXTERNAL TABLE IF NOT EXISTS exported (sale_date DATE, order_id BIGINT, amount DECIMAL(10,2))
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '/exports/sales';

SELECT substring_index(INPUT__FILE__NAME, '/', -1) AS file, collect_set(month(sale_date)) AS months, count(*) AS orders
FROM exported
GROUP BY substring_index(INPUT__FILE__NAME, '/', -1)
ORDER BY file;
--> part-r-00000	[1]	3
--> part-r-00001	[2]	3
--> part-r-00002	[3]	2
--> part-r-00003	[4]	4
--> part-r-00004	[5]	4
--> part-r-00005	[6]	2
--> part-r-00006	[7]	2
--> part-r-00007	[8]	3
--> part-r-00008	[9]	2
--> part-r-00009	[10]	2
--> part-r-00010	[11]	2
--> part-r-00011	[12]	4
