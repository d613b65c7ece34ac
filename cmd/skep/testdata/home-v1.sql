-- What made home-v1, which every later version must open.
CREATE TABLE items (id INT, name STRING, price DECIMAL(6,2), tags ARRAY<STRING>);
INSERT INTO items VALUES (1, 'fig', 1.5, array('sweet')), (2, 'nut', NULL, array());
CREATE TABLE notes (line STRING) STORED AS TEXTFILE;
INSERT INTO notes VALUES ('one two'), ('two');
CREATE DATABASE shop;
CREATE TABLE shop.sales (id INT, n INT) PARTITIONED BY (day DATE);
INSERT INTO shop.sales VALUES (1, 3, '2026-01-01'), (2, 4, '2026-01-02'), (1, 5, '2026-01-02');
CREATE VIEW sold AS SELECT name, sum(n) AS n FROM shop.sales JOIN items USING (id) GROUP BY name;
CREATE MATERIALIZED VIEW words AS SELECT word, count(*) AS n FROM notes LATERAL VIEW explode(split(line, ' ')) w AS word GROUP BY word;
