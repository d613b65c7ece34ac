-- Forms that old scripts use.
CREATE TABLE t (a INT, b STRING, c BOOLEAN);
INSERT INTO t VALUES (1, 'x', true), (1, 'x', true), (7, 'abcd', false), (NULL, 'yy', NULL);

-- The offset tells equal rows apart, also after a filter.
SELECT count(DISTINCT INPUT__FILE__NAME, BLOCK__OFFSET__INSIDE__FILE) FROM t WHERE b = 'x';
--> 2
CREATE TABLE n AS SELECT pos AS i FROM (SELECT posexplode(split(space(9999), ' '))) s;
SELECT count(DISTINCT INPUT__FILE__NAME, BLOCK__OFFSET__INSIDE__FILE) FROM n WHERE i % 2 = 0;
--> 5000

-- A script can be passed whole lines.
SELECT TRANSFORM (concat(a, '\t', b)) USING 'cat' AS x, y FROM t WHERE a = 7;
--> 7	abcd
SELECT TRANSFORM (concat(a, '\t'), b) USING 'cat' AS x, y FROM t;
--! read back as a delimiter

SET TIME ZONE 'GMT+8';
SELECT printf('%tF %<tR', 0L);
--> 1970-01-01 08:00
SELECT printf('%1$tF %1$tT|%1$tb %1$te %1$tj %1$tD %1$tr %1$tL %1$ta %1$TB %1$ty %1$tl %1$tp %1$tN', TIMESTAMP '2020-03-05 14:07:09.123');
--> 2020-03-05 14:07:09|Mar 5 065 03/05/20 02:07:09 PM 123 Thu MARCH 20 2 pm 123000000
SELECT printf('%tA %tY', DATE '2020-03-05', NULL);
--> Thursday null
SELECT printf('%tY', 'x');
--! needs a TIMESTAMP

FROM t INSERT INTO t SELECT * SELECT a;
--! give the SELECT its own FROM

DESCRIBE FORMATTED t a;
--> col_name            	a                   
--> data_type           	int                 
--> min                 	1                   
--> max                 	7                   
--> num_nulls           	1                   
--> distinct_count      	2                   
--> avg_col_len         	                    
--> max_col_len         	                    
--> num_trues           	                    
--> num_falses          	                    
--> comment             	from deserializer   
DESCRIBE FORMATTED t b;
--> col_name            	b                   
--> data_type           	string              
--> min                 	                    
--> max                 	                    
--> num_nulls           	0                   
--> distinct_count      	3                   
--> avg_col_len         	2.0                 
--> max_col_len         	4                   
--> num_trues           	                    
--> num_falses          	                    
--> comment             	from deserializer   
DESCRIBE FORMATTED t c;
--> col_name            	c                   
--> data_type           	boolean             
--> min                 	                    
--> max                 	                    
--> num_nulls           	1                   
--> distinct_count      	                    
--> avg_col_len         	                    
--> max_col_len         	                    
--> num_trues           	2                   
--> num_falses          	1                   
--> comment             	from deserializer   

-- Habits from other dialects.
SELECT ifnull(a, 0) FROM t;
--! write nvl(value, default)
SELECT a + 1 AS x FROM t WHERE x > 1;
--! cannot stand in its WHERE
