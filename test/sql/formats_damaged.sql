-- A file that is cut short gives an error with its path and position, and no rows.
CREATE TABLE cut_orc (id INT) STORED AS ORC;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.orc' INTO TABLE cut_orc;
SELECT sum(id) FROM cut_orc;
--! cut.orc: corrupt ORC file at byte 699
CREATE TABLE cut_parquet (id INT) STORED AS PARQUET;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.parquet' INTO TABLE cut_parquet;
SELECT sum(id) FROM cut_parquet;
--! cut.parquet: Parquet footer at byte 692
CREATE TABLE cut_rc (id INT) STORED AS RCFILE;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.rc' INTO TABLE cut_rc;
SELECT sum(id) FROM cut_rc;
--! cut.rc, byte 57: the file is corrupt or cut short
CREATE TABLE cut_seq (id INT) STORED AS SEQUENCEFILE;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.seq' INTO TABLE cut_seq;
SELECT sum(id) FROM cut_seq;
--! cut.seq, byte 150: the file is corrupt or cut short
CREATE TABLE cut_avro (id INT) STORED AS AVRO;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.avro' INTO TABLE cut_avro;
SELECT sum(id) FROM cut_avro;
--! cut.avro: Avro block at byte 1978
CREATE TABLE cut_gz (id INT) STORED AS TEXTFILE;
LOAD DATA LOCAL INPATH 'test/testdata/damaged/cut.gz' INTO TABLE cut_gz;
SELECT sum(id) FROM cut_gz;
--! cut.gz, near byte
