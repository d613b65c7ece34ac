-- Databases, tables and their descriptions.
CREATE DATABASE shop;
USE shop;
CREATE TABLE items (id INT COMMENT 'the key', name STRING) TBLPROPERTIES ('owner.team' = 'bees');
CREATE TABLE IF NOT EXISTS items (other INT);
CREATE TABLE items (other INT);
--! already exists
INSERT INTO items VALUES (1, 'wax'), (2, 'honey');
DESCRIBE items;
--> id                  	int                 	the key
--> name                	string
SHOW TBLPROPERTIES items ('owner.team');
--> bees
CREATE TABLE twin LIKE items;
CREATE TABLE copied AS SELECT id * 2 AS twice, name FROM items;
ALTER TABLE copied RENAME TO doubled;
SHOW TABLES;
--> doubled
--> items
--> twin
SHOW TABLES LIKE 't*|d*';
--> doubled
--> twin
SELECT * FROM shop.doubled;
--> 2	wax
--> 4	honey
SELECT * FROM twin;
ANALYZE TABLE items COMPUTE STATISTICS;
SHOW TBLPROPERTIES items ('numRows');
--> 2
SHOW CREATE TABLE items;
--? output varies
DESCRIBE FORMATTED items;
--? output varies

-- A temporary table hides a lasting one until it is dropped.
CREATE TEMPORARY TABLE items (id INT);
SELECT * FROM items;
DROP TABLE items;
SELECT name FROM items;
--> wax
--> honey
TRUNCATE TABLE items;
SELECT * FROM items;

CREATE TABLE recorded (k INT, v STRING, PRIMARY KEY (k) DISABLE NOVALIDATE) SKEWED BY (k) ON (1, 2);
USE default;
DROP DATABASE shop;
--! not empty
DROP DATABASE shop CASCADE;
SHOW DATABASES LIKE 'shop';
