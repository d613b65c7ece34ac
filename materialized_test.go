package skep_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skepdb/skep"
	"github.com/skepdb/skep/dfs/disk"
)

// growingLog is the folder of an external table, on the local disk or in the block store.
type growingLog struct {
	*user
	folder string
}

func newLog(u *user, local bool, declaration string) growingLog {
	l := growingLog{u, "/logs"}
	if local {
		l.folder = "file://" + u.t.TempDir()
	}
	u.run(fmt.Sprintf("CREATE EXTERNAL TABLE log %s LOCATION '%s'", declaration, l.folder))
	return l
}

func (l growingLog) local(name string) string {
	return filepath.Join(strings.TrimPrefix(l.folder, "file://"), name)
}

func (l growingLog) append(name string, data []byte) {
	l.t.Helper()
	if !strings.HasPrefix(l.folder, "file:") {
		l.check(l.Dfs(l.t.Context(), []string{"-appendToFile", "-", l.folder + "/" + name}, bytes.NewReader(data)))
		return
	}
	f, err := os.OpenFile(l.local(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	l.check(err)
	_, err = f.Write(data)
	l.check(err)
	l.check(f.Close())
}

func (l growingLog) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// rebuild holds a view equal to its query, or failing as that does, and returns the rebuild's notices.
func (u *user) rebuild(view, query string) string {
	u.t.Helper()
	u.output.Reset()
	_, err := u.try("ALTER MATERIALIZED VIEW " + view + " REBUILD")
	notices := u.output.String()
	want, queryErr := u.try(query)
	if (err == nil) != (queryErr == nil) {
		u.t.Fatalf("%s:\nthe rebuild ended with %v\nand the query with %v", query, err, queryErr)
	} else if err != nil {
		return notices
	}
	got := u.run("SELECT * FROM " + view)
	if !strings.Contains(query, "ORDER BY") {
		got, want = sortedRows(got), sortedRows(want)
	}
	if got != want {
		u.t.Fatalf("%s:\nthe view has   %q\nthe query gives %q", query, got, want)
	}
	return notices
}

func sortedRows(rows string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(rows, "|")), "|")
}

func soaking() bool { return os.Getenv("SKEP_SOAK") != "" }

var mergeableQueries = []string{
	"SELECT a, b FROM log",
	"SELECT upper(c) AS c, block__offset__inside__file AS at FROM log LATERAL VIEW explode(split(b, '')) x AS c WHERE a <> 'x'",
	"SELECT count(*) AS n, max(a) AS a, sum(length(b)) AS b FROM log",
	"SELECT DISTINCT a FROM log",
	"SELECT a, count(*) AS n, avg(length(b)) AS m FROM log GROUP BY a HAVING count(*) > 1 ORDER BY n DESC, a LIMIT 4",
	"SELECT length(a) AS a, count(DISTINCT b) AS d, count(*) AS n, sort_array(collect_list(b)) AS l FROM log GROUP BY length(a)",
	"SELECT a, b, count(*) AS n FROM log GROUP BY a, b WITH ROLLUP",
	"SELECT name, count(*) AS n FROM log LEFT JOIN (VALUES ('x', 'ex'), ('y', 'why')) names (a, name) ON log.a = names.a GROUP BY name",
}

func TestViewsEqualTheirQueriesWhereverAFileIsCut(t *testing.T) {
	const columns, delimited = "(a STRING, b STRING) ", "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
	layouts := []struct{ storage, properties string }{
		{delimited, "'skep.malformed'='null'"},
		{delimited, "'skep.malformed'='skip', 'skip.header.line.count'='2'"},
		{delimited, "'skep.malformed'='null', 'textinputformat.record.delimiter'='x\"'"},
		{"ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", "'skep.malformed'='null'"},
	}
	pieces := []string{"x", "x", "y", "é", ",", ",", "\n", "\n", "\r\n", "\r", ",\"x\ny\"", "x\"\""}
	settings := []string{"", "SET mapred.max.split.size=7; SET mapred.reduce.tasks=3;", "SET hive.map.aggr=false; SET skep.optimize=false;"}
	seeds := 8
	if soaking() {
		seeds = 240
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, layout := rand.New(rand.NewPCG(uint64(seed), 0)), layouts[seed/2%len(layouts)]
			l := newLog(newUser(t), seed%2 == 0, columns+layout.storage)
			l.run(settings[seed%len(settings)] + "ALTER TABLE log SET TBLPROPERTIES (" + layout.properties + ")")
			for i, query := range mergeableQueries {
				l.run(fmt.Sprintf("CREATE MATERIALIZED VIEW v%d AS %s", i, query))
			}
			var texts [2][]byte
			for i := range 2000 {
				texts[i%2] = append(texts[i%2], pieces[random.IntN(len(pieces))]...)
			}
			for range 12 {
				file, n := random.IntN(len(texts)), 1+random.IntN(1<<random.IntN(7))
				l.append(fmt.Sprint(file), texts[file][:n])
				texts[file] = texts[file][n:]
				for i, query := range mergeableQueries {
					if random.IntN(4) > 0 {
						if notices := l.rebuild(fmt.Sprint("v", i), query); strings.Contains(notices, "full") {
							t.Fatal(notices)
						}
					}
				}
			}
		})
	}
}

func TestEveryAggregateMerges(t *testing.T) {
	u := newUser(t)
	u.run("CREATE TABLE t (k INT, x INT, d DECIMAL(38,2), s STRING)")
	const query = `SELECT k, NULL IS NULL AS a, count(x) AS b, sum(x) AS c, sum(d) AS d, avg(d) AS e, avg(x) AS f, min(s) AS g, max(array(x)) AS h,
		any_value(k) AS i, collect_list(s) AS j, size(collect_set(x)) AS l, percentile(x, array(0.5, 0.9)) AS m, percentile_approx(x, 0.5) AS n,
		histogram_numeric(x, 20) AS o, ngrams(array(s), 1, 1) AS p, round(corr(x, d), 6) AS q, round(var_samp(x), 6) AS r, round(sum(x / 8), 6) AS s,
		round(regr_slope(x, d), 6) AS t, max(NULL) IS NULL AS u FROM t GROUP BY k, NULL`
	u.run("CREATE MATERIALIZED VIEW v AS " + query)
	for i := range 4 {
		u.run(fmt.Sprintf("INSERT INTO t VALUES (1, %d, 1%s.25, 'a'), (NULL, NULL, NULL, NULL), (%d, 7, 2, 'a')", i*i, strings.Repeat("0", 10*i), i))
		if notices := u.rebuild("v", query); notices != "" {
			t.Error(notices)
		}
	}
}

func TestFullRebuildsSayWhy(t *testing.T) {
	const counts = "SELECT line, count(*) AS n FROM log GROUP BY line"
	const joined = "SELECT line FROM log JOIN small USING (line)"
	do := func(script string) func(growingLog) { return func(l growingLog) { l.run(script) } }
	overwrite := func(text string) func(growingLog) {
		return func(l growingLog) {
			l.check(os.WriteFile(l.local("a"), []byte(text), 0o600))
			l.check(os.Chtimes(l.local("a"), time.Time{}, time.Now().Add(time.Hour)))
		}
	}
	grow := func(l growingLog) { l.append("a", []byte("more\n")) }
	text := strings.Repeat("one\ntwo\n", 1000)
	for i, c := range []struct {
		query  string
		change func(growingLog)
		reason string
	}{
		{joined, grow, ""},
		{counts, do("SET mapred.reduce.tasks=3; ALTER MATERIALIZED VIEW v RENAME TO w; ALTER MATERIALIZED VIEW w RENAME TO v; ANALYZE TABLE log COMPUTE STATISTICS"), ""},
		{counts, overwrite("one\n"), "shrank"},
		{counts, overwrite("ONE" + text[3:] + "more\n"), "was replaced"},
		{counts, overwrite(text[:len(text)-2] + "O\nmore\n"), "was replaced"},
		{counts, overwrite(text[:4000] + "ONE" + text[4003:]), "was rewritten"},
		{counts, func(l growingLog) { l.check(os.Remove(l.local("a"))) }, "was removed"},
		{counts, func(l growingLog) {
			l.check(os.Rename(l.local("a"), l.local("a.1")))
			l.append("a", []byte(text+text))
		}, "was replaced"},
		{counts, do("ALTER TABLE log SET TBLPROPERTIES ('skip.header.line.count'='1')"), "other columns, properties"},
		{counts, func(l growingLog) {
			l.run("ALTER TABLE log SET TBLPROPERTIES ('skip.footer.line.count'='1'); ALTER MATERIALIZED VIEW v REBUILD")
			grow(l)
		}, "cannot be read from the middle"},
		{counts, do("ALTER TABLE log CHANGE line line VARCHAR(9)"), "plan has changed"},
		{counts, do("SET skep.lenient=true"), "plan has changed"},
		{counts, do("SET hive.materializedview.rebuild.incremental=false"), "incremental is false"},
		{counts, do("dfs -rm /user/hive/warehouse/v/_incremental/000000_0"), "its own files"},
		{"SELECT line FROM plain", do("ALTER VIEW plain AS SELECT upper(line) AS line FROM log"), "plan has changed"},
		{joined, do("INSERT INTO small VALUES ('two')"), "new in a joined table"},
		{joined, do("dfs -put -f queries/data/bees.txt /user/hive/warehouse/small/000000_0"), "was replaced"},
		{"SELECT count(*) AS n FROM log WHERE rand() < 2", grow, "calls rand"},
		{"SELECT line FROM log WHERE line > CAST(current_date AS STRING)", grow, "current time"},
		{"SELECT line FROM log ORDER BY line", grow, "ORDER BY"},
		{"SELECT count(*) AS n FROM (SELECT line FROM log LIMIT 2001) x", grow, "LIMIT"},
		{"SELECT small.line FROM small LEFT JOIN log USING (line)", grow, "outer join"},
		{"SELECT a.line FROM log a LEFT SEMI JOIN log b ON a.line = b.line", grow, "grew in a joined table"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			l := newLog(newUser(t), true, "(line STRING)")
			l.append("a", []byte(text))
			l.run("CREATE TABLE small STORED AS TEXTFILE AS SELECT 'one' AS line; CREATE VIEW plain AS SELECT line FROM log; CREATE MATERIALIZED VIEW v AS " + c.query)
			c.change(l)
			if notices := l.rebuild("v", c.query); !strings.Contains(notices, c.reason) || c.reason == "" && notices != "" {
				t.Errorf("%s: got the notice %q, want %q", c.query, notices, c.reason)
			}
		})
	}
}

func TestConcurrentRebuildsCountEachRecordOnce(t *testing.T) {
	const rebuilders, rounds = 4, 8
	home := t.TempDir()
	l := newLog(newUserAt(t, home), false, "(n INT)")
	l.run("CREATE MATERIALIZED VIEW total AS SELECT count(*) AS n FROM log; CREATE MATERIALIZED VIEW copy AS SELECT n FROM log")
	var running sync.WaitGroup
	for range rebuilders {
		mine := growingLog{newUserAt(t, home), l.folder}
		running.Go(func() {
			for range rounds {
				mine.append("a", []byte("1\n"))
				mine.want("ALTER MATERIALIZED VIEW total REBUILD; ALTER MATERIALIZED VIEW copy REBUILD", "")
			}
		})
	}
	running.Wait()
	l.want("SELECT n, (SELECT sum(n) FROM copy) FROM total", fmt.Sprintf("%d,%[1]d", rebuilders*rounds))
}

// countingDisk counts the bytes read from files.
type countingDisk struct {
	disk.FS
	read *atomic.Int64
}

type countingFile struct {
	disk.File
	read *atomic.Int64
}

func (d countingDisk) OpenFile(name string, flag int) (disk.File, error) {
	f, err := d.FS.OpenFile(name, flag)
	if err != nil {
		return nil, err
	}
	return countingFile{f, d.read}, nil
}

func (f countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, offset)
	f.read.Add(int64(n))
	return n, err
}

func TestRebuildReadsOnlyWhatWasAppended(t *testing.T) {
	percent := 640 << 10
	if soaking() {
		percent = 10 << 20
	}
	var chunk []byte
	lines := 0
	for ; len(chunk) < percent; lines++ {
		chunk = fmt.Appendf(chunk, "host%d\t%s\n", lines%10, strings.Repeat("x", 100+lines%50))
	}
	for _, local := range []bool{true, false} {
		counter := countingDisk{disk.OS{}, new(atomic.Int64)}
		db, err := skep.OpenOn(counter, t.TempDir())
		l := newLog((&user{t: t, db: db}).another(), local, "(host STRING, message STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'")
		l.check(err)
		l.run("SET dfs.replication=1")
		for range 10 {
			l.append("a", bytes.Repeat(chunk, 10))
		}
		l.run("CREATE MATERIALIZED VIEW v AS SELECT host, count(*) AS n FROM log GROUP BY host")
		size, first := int64(101*len(chunk)), counter.read.Load()
		l.append("a", chunk)
		counter.read.Store(0)
		l.run("ALTER MATERIALIZED VIEW v REBUILD")
		again := counter.read.Load()
		t.Logf("%s: CREATE read %d bytes of %d, and REBUILD %d (%.2f%%)", l.folder, first, size, again, 100*float64(again)/float64(size))
		if again < int64(len(chunk)) || again >= size/50 {
			t.Errorf("REBUILD read %d bytes of %d", again, size)
		}
		l.want("SELECT sum(n) FROM v", fmt.Sprint(101*lines))
		l.check(db.Close())
	}
}
