package text

import (
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var salesColumns = serdetest.Columns("id customer day region product quantity amount",
	types.BigInt, types.Int, types.Date, types.String, types.String, types.Int, types.Decimal(10, 2))

func sales(rows int) (data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	regions := []string{"east", "west", "Île-de-France", "north"}
	for i := range rows {
		data = fmt.Appendf(data, "%d\x01%d\x012026-%02d-%02d\x01%s\x01sku-%x\x01%d\x01%d.%02d\n", i, random.IntN(1e6), 1+random.IntN(12),
			1+random.IntN(28), regions[random.IntN(4)], random.Uint64()>>random.IntN(32), random.IntN(20), random.IntN(500), random.IntN(100))
	}
	return data
}

var benchmarked = map[string]*serdetest.Table{
	"delimited": table("", salesColumns),
	"escaped":   table("", salesColumns, "escape.delim", `\`),
	"multi":     table("multidelimit", salesColumns, "field.delim", "|~|"),
	"quoted":    table("csv", salesColumns),
	"rfc4180":   table("csv", salesColumns, "skep.csv.rfc4180", "true"),
	"json":      table("json", salesColumns),
}

func BenchmarkRead(b *testing.B) {
	for name, t := range benchmarked {
		data := fault.Must(t.Convert(benchmarked["delimited"], sales(200_000)))
		for _, columns := range [][]int{{2, 3, 6}, {0, 1, 2, 3, 4, 5, 6}} {
			b.Run(fmt.Sprintf("%s/%d columns", name, len(columns)), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					fault.Check(t.Scan(data, 0, func(batch *vector.Batch) {
						for _, i := range columns {
							batch.Column(i)
						}
					}))
				}
			})
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	var columns []*vector.Vector
	fault.Check(benchmarked["delimited"].Scan(sales(vector.BatchRows), 0, func(batch *vector.Batch) {
		for i := len(columns); i < batch.Width(); i++ {
			columns = append(columns, batch.Column(i).Clone())
		}
	}))
	batch := vector.NewBatch(columns[0].Len(), columns...)
	for name, t := range benchmarked {
		b.Run(name, func(b *testing.B) {
			w := fault.Must(Format.Create(&t.Spec, io.Discard))
			for b.Loop() {
				fault.Check(w.Write(batch))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch.Len()), "ns/row")
		})
	}
}
