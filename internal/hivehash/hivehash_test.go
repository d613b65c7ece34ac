package hivehash_test

import (
	"testing"

	"github.com/skepdb/skep/internal/function/collection"
	"github.com/skepdb/skep/internal/function/misc"

	"github.com/skepdb/skep/internal/function/calltest"
	"github.com/skepdb/skep/internal/hivehash"
)

var calls = calltest.New(misc.Families(), collection.Families())

// In Hive 3.1, TABLESAMPLE (BUCKET 1 OUT OF 5) keeps the keys 1 and 103.
func TestMurmurBuckets(t *testing.T) {
	for _, hash := range calls.Evaluate("murmur_hash(column(1, 103))").Ints() {
		if bucket := hivehash.Bucket(hash, 5); bucket != 0 {
			t.Errorf("the hash %d is in bucket %d", hash, bucket)
		}
	}
}

// The expected values are Hive's.
func TestJava(t *testing.T) {
	calls.Check(t, `
		hash(column(1, null), 2, true) => 1024 | 63
		hash(column(2147483647, -1), 7) => 2147483624 | -24
		hash(bigint("4294967298")) => 3
		array(hash(float(1.0)), hash(1.0), hash("é")) => [1065353216,1072693248,-1978]
		array(hash(varchar("ab", 5)), hash(char("ab", 5)), hash(binary("ab"))) => [4066,4066,4066]
		hash(decimal(column("-1.50", "12345678901234567890123.450", "100", "0"), 38, 5)) => -464 | 292950207 | 3100 | 0
		hash(date("2020-01-02")) => 18263
		hash(timestamp(column("2020-01-02 03:04:05.678", "1960-01-02 03:04:05.678"))) => 2146050793 | -1826286391
		array(hash(interval_day_time("-1 2:3:4.5")), hash(interval_year_month("1-2"))) => [-496506756,14]
		array(hash(array(1, 2)), hash(map_("a", 1, "b", 2)), hash(struct_(1, "a")), hash(create_union(1, 5, 6))) => [33,192,128,6]`)
}
