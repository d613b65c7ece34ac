-- Makes the duckdb_*.parquet files: duckdb -f duckdb.sql
CREATE TABLE t AS SELECT (i * i * 1000003 - 5000)::BIGINT AS big, CASE WHEN i % 7 <> 0 THEN (1000 - 3 * i)::INT END AS small,
  (i / 4)::DOUBLE AS d, 'row ' || i AS s, i % 3 = 0 AS b, i % 5 AS few FROM range(3000) r(i);
COPY t TO 'duckdb_v2.parquet' (PARQUET_VERSION v2, COMPRESSION zstd);
COPY (SELECT 255::UTINYINT AS u8, 65535::USMALLINT AS u16, 4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64,
  -12.5::DECIMAL(4,1) AS d4, TIME '01:02:03.25' AS t, TIMESTAMP_MS '1969-12-31 23:59:59.5' AS ms,
  TIMESTAMP '9999-12-31 23:59:59.999999' AS us, TIMESTAMP_NS '2020-01-01 00:00:00.000000001' AS ns,
  '00112233-4455-6677-8899-aabbccddeeff'::UUID AS id, INTERVAL '1 month 2 days 3.5 seconds' AS span, 'b'::ENUM('a', 'b') AS e)
  TO 'duckdb_types.parquet' (COMPRESSION lz4_raw);
