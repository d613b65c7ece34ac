package native

import (
	"math/rand"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func BenchmarkWarmScan(b *testing.B) {
	v := vector.New(types.Int, 16*groupRows)
	for i := range v.Ints() {
		v.Ints()[i] = rand.Int63n(3000)
	}
	spec, file := single(b, v)
	file.Identity = b.Name()
	var tenth []int32
	for row := int32(0); row < vector.BatchRows; row += 10 {
		tenth = append(tenth, row)
	}
	var into vector.Vector
	run := func(name string, length int64, rows []int32) {
		scan := evolvetest.Whole(spec, file)
		scan.Length = length
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r := fault.Must(Format.Open(spec, file, scan))
				for batch, err := r.Next(); err == nil; batch, err = r.Next() {
					batch.Load(0, rows, &into)
				}
				r.Close()
			}
		})
	}
	run("open", 0, nil)
	run("all", file.Size, nil)
	run("tenth", file.Size, tenth)
}
