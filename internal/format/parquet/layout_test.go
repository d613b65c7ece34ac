package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/evolve/evolvetest"
	"github.com/skepdb/skep/internal/format/serde/serdetest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// TestOldListsAndMaps follows the backward-compatibility rules of the format's LogicalTypes.md.
func TestOldListsAndMaps(t *testing.T) {
	number := func(name string, repetition parquet.Repetition) schema.Node {
		return nodeOf(name, types.Int, repetition)
	}
	entry := func(name string, fields ...schema.Node) schema.Node { return groupNode(name, repeated, nil, fields...) }
	list := func(field schema.Node) schema.Node {
		return groupNode("c", optional, schema.NewListLogicalType(), field)
	}
	pairs := entry("map", number("key", required), number("value", optional))
	for _, c := range []struct {
		stored schema.Node
		table  *types.Type
		want   string
	}{
		{number("c", repeated), nil, "array<int>"},
		{entry("c", number("x", optional)), nil, "array<struct<x:int>>"},
		{list(number("element", repeated)), nil, "array<int>"},
		{list(entry("element", number("x", required), number("y", required))), nil, "array<struct<x:int,y:int>>"},
		{list(entry("array", number("x", required))), nil, "array<struct<x:int>>"},
		{list(entry("c_tuple", number("x", required))), nil, "array<struct<x:int>>"},
		{list(entry("other", number("x", required))), nil, "array<int>"},
		{list(entry("other", number("x", required))), types.Array(types.Struct(serdetest.Columns("X", types.Int)...)), "array<struct<x:int>>"},
		{list(groupNode("array", repeated, schema.NewListLogicalType(), number("array", repeated))), nil, "array<array<int>>"},
		{groupNode("c", optional, nil, entry("bag", number("array_element", optional))), types.Array(types.Int), "array<int>"},
		{fault.Must(schema.NewGroupNodeConverted("c", optional, []schema.Node{pairs}, schema.ConvertedTypes.MapKeyValue, noFieldID)), nil, "map<int,int>"},
		{groupNode("c", optional, schema.MapLogicalType{}, entry("key_value", number("key", required))), nil, "array<int>"},
	} {
		fields, _ := columnsOf(&footer{root: groupNode("root", repeated, nil, c.stored)}, []*types.Type{c.table})
		if got := fields[0].Type.String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// TestDeltaStrings is the example of the format's Encodings.md, packed by hand.
func TestDeltaStrings(t *testing.T) {
	// Blocks of 128 in 4 miniblocks; 4 values; the first; the least delta; the widths; the first miniblock.
	prefixes := append([]byte{0x80, 1, 4, 4, 0, 3, 3, 0, 0, 0, 0x44, 0x01}, make([]byte, 10)...) // 0 2 0 3
	lengths := append([]byte{0x80, 1, 4, 4, 8, 3, 3, 0, 0, 0, 0x70, 0x00}, make([]byte, 10)...)  // 4 2 6 5
	var v values
	v.start(&node{typ: types.String, primitive: primitive{physical: parquet.Types.ByteArray}},
		encodingDeltaBytes, slices.Concat(prefixes, lengths, []byte("axislebabbleyhood")), nil)
	v.skip(1)
	v.stage(3)
	var got vector.Vector
	v.load(nil, &got)
	evolvetest.RequireRows(t, &got, vector.OfStrings(types.String, "axis", "axle", "babble", "babyhood"), []int32{1, 2, 3})
}

func TestBothKindsOfLZ4(t *testing.T) {
	want := bytes.Repeat([]byte("page "), 100)
	block := compressPage(compress.Codecs.Lz4Raw, nil, want)
	framed := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(want))), uint32(len(block))), block...)
	for _, data := range [][]byte{block, framed} {
		if got := decompress(compress.Codecs.Lz4, nil, data, len(want)); !bytes.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAHugePageMustProveItsSize(t *testing.T) {
	zeros := make([]byte, trustedSize+1)
	data := compressPage(compress.Codecs.Zstd, nil, zeros)
	if !bytes.Equal(decompress(compress.Codecs.Zstd, nil, data, len(zeros)), zeros) {
		t.Error("the page changed")
	}
	serdetest.ExpectError(t, fault.Catch(func() { decompress(compress.Codecs.Zstd, nil, data, 1<<40) }), "size is not")
}
