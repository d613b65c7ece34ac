package native

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
)

// FuzzRead repairs the checksums, or else nothing would get past them.
func FuzzRead(f *testing.F) {
	for seed := range int64(8) {
		f.Add(smallFile(f, seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = evolvetest.ReadDamaged(t, Format, Schema, withChecksums(data))
	})
}

func withChecksums(data []byte) []byte {
	end := len(data) - trailerSize
	if end < 0 || binary.LittleEndian.Uint64(data[end:]) > uint64(end) {
		return data
	}
	start := end - int(binary.LittleEndian.Uint64(data[end:]))
	in := input{rest: data[start:end]}
	var f *footer
	if fault.Catch(func() { f = in.footer(start) }) != nil {
		return data
	}
	repair := func(extents []extent) {
		for i, e := range extents {
			extents[i].checksum = checksum(data[e.offset:][:e.size])
		}
	}
	repair(f.dictionaries)
	for _, g := range f.groups {
		repair(g.chunks)
	}
	stored := f.append(nil)
	return appendTrailer(slices.Concat(data[:start], stored), extent{size: int64(len(stored)), checksum: checksum(stored)})
}
