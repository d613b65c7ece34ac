package skep_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const warehouse = "/user/hive/warehouse"

func writeFile(t *testing.T, folder, name, contents string) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFailedStatementChangesNothing(t *testing.T) {
	u := newUser(t)
	u.run(`CREATE TABLE src AS SELECT explode(array(1, 2, 300)) n; CREATE TABLE small (n TINYINT); INSERT INTO small VALUES (7);
		CREATE TABLE parts (n INT NOT NULL) PARTITIONED BY (p INT); INSERT INTO parts PARTITION (p=1) VALUES (7)`)
	before := u.files("/user")
	for statement, cause := range map[string]string{
		"INSERT OVERWRITE TABLE small SELECT n FROM src":                                                          "300",
		"FROM src INSERT OVERWRITE TABLE parts PARTITION (p) SELECT n, n INSERT INTO small SELECT n":              "300",
		"INSERT OVERWRITE TABLE parts PARTITION (p=1) VALUES (NULL)":                                              "NOT NULL",
		"CREATE TABLE made AS SELECT assert_true(n < 3) IS NULL a FROM src":                                       "",
		"FROM src INSERT OVERWRITE TABLE small SELECT 1 INSERT OVERWRITE TABLE small SELECT 2":                    "would overwrite",
		"FROM src INSERT OVERWRITE DIRECTORY '/user/o/in' SELECT 1 INSERT OVERWRITE DIRECTORY '/user/o' SELECT 2": "would overwrite",
		"ALTER TABLE parts ADD PARTITION (p=5) PARTITION (p=1)":                                                   "already exists",
		"INSERT OVERWRITE DIRECTORY '/user' SELECT 1":                                                             "holds the warehouse",
	} {
		u.wantError(statement, cause)
	}
	u.run("EXPLAIN ANALYZE INSERT INTO small VALUES (1)")
	u.wantFiles("/user", before)
	u.want("SHOW TABLES", "parts|small|src")
	u.want("SHOW PARTITIONS parts", "p=1")
	u.want("SELECT * FROM small, parts", "7,7,1")
}

// during runs a statement whose script waits for interfere to end.
func during(u *user, statement string, interfere func()) error {
	folder := u.t.TempDir()
	started, resumed := filepath.Join(folder, "started"), filepath.Join(folder, "resumed")
	u.run(fmt.Sprintf("!mkfifo %s %s", started, resumed))
	var wait sync.WaitGroup
	defer wait.Wait()
	wait.Go(func() {
		_, _ = os.ReadFile(started)
		interfere()
		_ = os.WriteFile(resumed, nil, 0o600)
	})
	_, err := u.try(fmt.Sprintf(statement, fmt.Sprintf(`TRANSFORM (a) USING 'sh -c ": > %s && cat %s -"' AS a`, started, resumed)))
	_ = os.Remove(started)
	return err
}

func TestAnInsertNoticesWhatHappenedMeanwhile(t *testing.T) {
	for _, c := range []struct{ statement, meanwhile, cause, rows string }{
		{"INSERT INTO t SELECT %s FROM t", "DROP TABLE t; CREATE TABLE t (a INT)", "dropped", ""},
		{"INSERT INTO t SELECT %s FROM t", "ALTER TABLE t ADD COLUMNS (b INT)", "altered", "1,NULL"},
		{"INSERT OVERWRITE TABLE t SELECT %s FROM t", "INSERT INTO t VALUES (2)", "changed while", "1|2"},
		{"INSERT INTO t SELECT %s FROM t", "INSERT INTO t VALUES (2)", "<nil>", "1|2|1"},
	} {
		u := newUser(t)
		other := u.another()
		u.run("CREATE TABLE t AS SELECT 1 a")
		err := during(u, c.statement, func() { other.want(c.meanwhile, "") })
		if !strings.Contains(fmt.Sprint(err), c.cause) {
			t.Errorf("after %s: %v", c.meanwhile, err)
		}
		u.want("SELECT * FROM t", c.rows)
	}
}

func TestInsertsAreReadInTheirOrder(t *testing.T) {
	u := newUser(t)
	u.run("CREATE TABLE t (a INT)")
	var want []string
	for i := range 12 {
		u.run(fmt.Sprintf("INSERT INTO t VALUES (%d)", i))
		want = append(want, fmt.Sprint(i))
	}
	u.want("SELECT * FROM t", strings.Join(want, "|"))
	u.want("ALTER TABLE t CONCATENATE; SELECT * FROM t", strings.Join(want, "|"))
	u.wantFiles(warehouse+"/t", "000000_0")
	u.want("SHOW TBLPROPERTIES t('numRows')", "12, ")
}

func TestFileNames(t *testing.T) {
	u := newUser(t)
	u.run(`CREATE TABLE b (a INT) PARTITIONED BY (p STRING) CLUSTERED BY (a) INTO 2 BUCKETS;
		INSERT INTO b PARTITION (p) VALUES (1, 'x/y'); INSERT INTO b PARTITION (p) VALUES (1, 'x/y')`)
	u.wantFiles(warehouse+"/b", "p=x%2Fy/000000_0 p=x%2Fy/000000_0_copy_1 p=x%2Fy/000001_0 p=x%2Fy/000001_0_copy_1")
	u.run("INSERT OVERWRITE DIRECTORY '/out' SELECT a FROM b WHERE a > 1")
	u.wantFiles("/out", "_SUCCESS part-m-00000")
	u.run("SET mapred.reduce.tasks=3; INSERT OVERWRITE DIRECTORY '/out' SELECT a FROM b DISTRIBUTE BY a")
	u.wantFiles("/out", "_SUCCESS part-r-00000 part-r-00001 part-r-00002")
	u.run("INSERT OVERWRITE DIRECTORY '/out' SELECT a FROM b WHERE p = 'none' DISTRIBUTE BY a")
	u.wantFiles("/out", "_SUCCESS part-r-00000 part-r-00001 part-r-00002")
	u.run("SET hive.exec.compress.output=true; SET mapred.output.compression.codec=gzip; INSERT OVERWRITE DIRECTORY '/out' SELECT a FROM b ORDER BY a")
	u.wantFiles("/out", "_SUCCESS part-r-00000.gz")
	u.output.Reset()
	if u.run("dfs -text /out/part*"); u.output.String() != "1\n1\n" {
		t.Errorf("dfs -text: %q", &u.output)
	}
}

func TestOverwriteTouchesOnlyItsPartitions(t *testing.T) {
	u := newUser(t)
	u.run("CREATE TABLE t (a INT) PARTITIONED BY (p STRING); INSERT INTO t VALUES (1, 'x'), (2, 'y'), (3, 'z'), (4, ''), (5, NULL)")
	u.run(`INSERT OVERWRITE TABLE t PARTITION (p) VALUES (6, 'x'); INSERT OVERWRITE TABLE t PARTITION (p='y') SELECT 1 WHERE false;
		INSERT OVERWRITE TABLE t PARTITION (p='z') IF NOT EXISTS SELECT 7`)
	u.want("SELECT a, substr(p, 1, 6) FROM t ORDER BY a", "3,z|4,__HIVE|5,__HIVE|6,x")
}

func TestLocalFilesOfOthersAreNeverWiped(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	writeFile(t, folder, "mine.txt", "1\n")
	u.run("CREATE TABLE t (a INT) LOCATION 'file://" + folder + "'; INSERT INTO t VALUES (2)")
	for _, statement := range []string{
		"INSERT OVERWRITE TABLE t VALUES (3)", "TRUNCATE TABLE t", "DROP TABLE t", "ALTER TABLE t CONCATENATE",
		"INSERT OVERWRITE LOCAL DIRECTORY '" + folder + "' SELECT 1",
		"LOAD DATA LOCAL INPATH '" + writeFile(t, t.TempDir(), "new.txt", "4\n") + "' OVERWRITE INTO TABLE t",
	} {
		u.wantError(statement, "mine.txt")
	}
	u.want("SELECT * FROM t", "2|1")
}

func TestLoad(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	path := writeFile(t, folder, "a.txt", "1\n")
	writeFile(t, folder, "b.txt", "2\n")
	writeFile(t, folder, "_SUCCESS", "")
	u.run(fmt.Sprintf(`CREATE TABLE t (a INT); LOAD DATA LOCAL INPATH '%s/*' INTO TABLE t;
		dfs -mkdir /in; dfs -put %s /in; LOAD DATA INPATH '/in' INTO TABLE t`, folder, path))
	u.wantFiles(warehouse+"/t", "a.txt a_copy_1.txt b.txt")
	u.wantFiles("/in", "")
	u.want("LOAD DATA INPATH '"+warehouse+"/t/b.txt' OVERWRITE INTO TABLE t; SELECT * FROM t", "2")
	u.wantError("LOAD DATA INPATH '"+path+"' INTO TABLE t", "local")
	u.wantError("CREATE TABLE p (a INT) STORED AS PARQUET; LOAD DATA LOCAL INPATH '"+path+"' INTO TABLE p", "is a text file")
	u.wantError("INSERT INTO p VALUES (1); LOAD DATA INPATH '"+warehouse+"/p' INTO TABLE t", "is a parquet file")
}

func TestOldFilesStayReadable(t *testing.T) {
	for _, storage := range []string{"", "STORED AS TEXTFILE", "STORED AS SEQUENCEFILE", "STORED AS PARQUET", "STORED AS ORC", "STORED AS RCFILE", "STORED AS AVRO"} {
		u := newUser(t)
		u.run("CREATE TABLE t (a INT, b INT) " + storage + "; INSERT INTO t VALUES (1, 2)")
		u.want("ALTER TABLE t ADD COLUMNS (c INT); INSERT INTO t VALUES (3, 4, 5); SELECT * FROM t", "1,2,NULL|3,4,5")
		u.want("ALTER TABLE t REPLACE COLUMNS (a BIGINT); ALTER TABLE t RENAME TO u; SELECT * FROM u", "1|3")
		u.wantFiles(warehouse, "u/000000_0 u/000000_0_copy_1")
	}
	newUser(t).want(`CREATE TABLE t AS SELECT 1 a; ALTER TABLE t SET FILEFORMAT TEXTFILE; INSERT INTO t VALUES (2); SELECT * FROM t`, "1|2")
}

func TestPartitionsKeepTheirSpellingAndPlace(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	u.run(fmt.Sprintf(`CREATE EXTERNAL TABLE t (a INT) PARTITIONED BY (m INT) LOCATION '/t'; dfs -mkdir /t/m=01; MSCK REPAIR TABLE t;
		ALTER TABLE t ADD PARTITION (m=2) LOCATION 'file://%s'; INSERT INTO t VALUES (10, 1), (20, 2); INSERT INTO t PARTITION (m=1) VALUES (11);
		ALTER TABLE t CONCATENATE; ANALYZE TABLE t PARTITION (m) COMPUTE STATISTICS`, folder))
	u.want("SHOW PARTITIONS t", "m=01|m=2")
	u.want("SELECT * FROM t", "10,1|11,1|20,2")
	u.wantFiles("file://"+folder, "000000_0")
	u.wantError("dfs -mkdir /t/m=01/delta_0000001_0000001; dfs -cp /t/m=01/000000_0 /t/m=01/delta_0000001_0000001; SELECT * FROM t", "transactional")
	u.wantError("CREATE EXTERNAL TABLE e (a INT) LOCATION '"+folder+"'; SELECT * FROM e", "file://")
}

func TestColumnsFromAnAvroSchema(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	const record = `{"type":"record","name":"r","fields":[{"name":"a","type":"int"}%s]}`
	path := writeFile(t, folder, "r.avsc", fmt.Sprintf(record, ""))
	u.run("CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='file://" + path + "'); INSERT INTO t VALUES (1)")
	u.want("SELECT * FROM t", "1")
	writeFile(t, folder, "r.avsc", fmt.Sprintf(record, `,{"name":"b","type":"string","default":"x"}`))
	u.want("SELECT * FROM t", "1,x")
}

func TestAPartitionKeepsItsColumnsAsInHive(t *testing.T) {
	for storage, rows := range map[string]string{"TEXTFILE": "NULL|NULL", "ORC": "NULL|3"} {
		u := newUser(t)
		u.want("CREATE TABLE t (a INT) PARTITIONED BY (p INT) STORED AS "+storage+`; INSERT INTO t VALUES (1, 1);
			ALTER TABLE t ADD COLUMNS (b INT); INSERT INTO t VALUES (2, 3, 1); SELECT b FROM t`, rows)
		if warned := strings.Contains(u.output.String(), "CASCADE"); warned != (storage == "TEXTFILE") {
			t.Errorf("%s: the notices are %q", storage, &u.output)
		}
		u.want("ALTER TABLE t REPLACE COLUMNS (a INT, b INT) CASCADE; SELECT b FROM t", "NULL|3")
	}
}
