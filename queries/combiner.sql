-- The combiner adds rows up in the map task, so that fewer are shuffled. The answer is the same
-- either way. Compare the rows that reach "partition", and the bytes shuffled, in the two reports.

CREATE TABLE IF NOT EXISTS sales (
  order_id BIGINT, sale_date DATE, region STRING, product STRING, quantity INT, amount DECIMAL(10,2)
)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
TBLPROPERTIES ('skip.header.line.count' = '1');
LOAD DATA LOCAL INPATH 'queries/data/sales.csv' OVERWRITE INTO TABLE sales;

SET hive.map.aggr = true;
SELECT region, sum(amount) FROM sales GROUP BY region;
--> east	136.00
--> north	576.30
--> south	574.40
--> west	518.45
EXPLAIN ANALYZE SELECT region, sum(amount) FROM sales GROUP BY region;
--? output varies

SET hive.map.aggr = false;
SELECT region, sum(amount) FROM sales GROUP BY region;
--> east	136.00
--> north	576.30
--> south	574.40
--> west	518.45
EXPLAIN ANALYZE SELECT region, sum(amount) FROM sales GROUP BY region;
--? output varies
