package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/hivebinary"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize covers the footer's length and the magic number.
	trailerSize = 8
	// maxDepth bounds recursion over a schema, and keeps levels within 16 bits.
	maxDepth = 1000
	// footerCacheBytes is the most footer bytes whose parsed form is kept.
	footerCacheBytes = 32 << 20
)

// footer is a file's metadata. It never changes once read. The field ids in this file are parquet.thrift's.
type footer struct {
	root   *schema.GroupNode
	groups []rowGroup
	zone   string
	// misorderedDecimals marks parquet-cpp before Arrow 4, whose bounds of decimals are wrong.
	misorderedDecimals bool
}

type rowGroup struct {
	rows   int64
	chunks []chunk // one for each primitive of the schema
}

// chunk is one primitive column of a row group.
type chunk struct {
	codec                        int64
	entries                      int64 // values and NULLs
	size, compressedSize         int64
	dictionaryOffset, dataOffset int64
	nulls, distinct              int64 // nulls is negative if unknown
	least, greatest              []byte
	// signedLeast and signedGreatest are the bounds that old writers found by comparing everything as signed.
	signedLeast, signedGreatest []byte
}

// offset returns where the first page starts. Writers mark a missing page with 0.
func (c *chunk) offset() int64 {
	if c.dictionaryOffset > 0 && (c.dictionaryOffset < c.dataOffset || c.dataOffset == 0) {
		return c.dictionaryOffset
	}
	return c.dataOffset
}

// footers spares every split of a file from parsing its footer again. The key is the footer's own bytes.
var footers struct {
	sync.Mutex
	parsed map[string]*footer
	bytes  int
}

func readFooter(file format.File) (*footer, error) {
	if file.Size == 0 { // Hive leaves empty files for empty buckets
		return &footer{root: emptySchema()}, nil
	}
	var f *footer
	at := max(file.Size-trailerSize, 0)
	err := fault.Catch(func() {
		trailer := make([]byte, trailerSize)
		hivebinary.ReadAt(file, trailer[:file.Size-at], at)
		length := int64(binary.LittleEndian.Uint32(trailer))
		switch {
		case string(trailer[4:]) == encryptedMagic:
			fault.Raisef("the file is encrypted, which is not supported")
		case string(trailer[4:]) != magic:
			fault.Raisef("the file does not end in %s: it is cut short, or is not Parquet", magic)
		case length > at-int64(len(magic)):
			fault.Raisef("the footer's length, %d, is more than the file holds", length)
		}
		at -= length
		data := make([]byte, length)
		hivebinary.ReadAt(file, data, at)
		f = cachedFooter(data)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: Parquet footer at byte %d: %w", file.Path, at, err)
	}
	return f, nil
}

func cachedFooter(data []byte) *footer {
	footers.Lock()
	f := footers.parsed[string(data)]
	footers.Unlock()
	if f != nil {
		return f
	}
	f = parseFooter(newMessage(data))
	footers.Lock()
	defer footers.Unlock()
	if footers.bytes += len(data); footers.parsed == nil || footers.bytes > footerCacheBytes {
		footers.parsed, footers.bytes = map[string]*footer{}, len(data)
	}
	footers.parsed[string(data)] = f
	return f
}

func parseFooter(m message) *footer {
	f := new(footer)
	m.readStruct(func(id int16, kind thrift.TType) bool {
		switch {
		case id == 6 && kind == thrift.STRING:
			f.misorderedDecimals = bytes.HasPrefix(m.readBytes(), []byte("parquet-cpp version"))
		case kind != thrift.LIST:
			return false
		case id == 2:
			f.root = parseSchema(m)
		case id == 4:
			m.readList(func() { f.groups = append(f.groups, parseRowGroup(m)) })
		case id == 5:
			m.readList(func() {
				if key, value := parseProperty(m); key == hivebinary.ZoneKey {
					f.zone = value
				}
			})
		default:
			return false
		}
		return true
	})
	if f.root == nil {
		fault.Raisef("there is no schema")
	}
	f.check()
	return f
}

// check holds each row count against the columns' own counts, as a query may read nothing else.
func (f *footer) check() {
	columns := schema.NewSchema(f.root)
	for g, group := range f.groups {
		if len(group.chunks) != columns.NumColumns() || len(group.chunks) == 0 && group.rows != 0 {
			fault.Raisef("row group %d has %d columns, and the schema %d", g, len(group.chunks), columns.NumColumns())
		}
		for i, c := range group.chunks {
			column := columns.Column(i)
			if group.rows < 0 || c.entries < group.rows || c.entries > group.rows && column.MaxRepetitionLevel() == 0 {
				fault.Raisef("row group %d has %d rows, but its column %s has %d values", g, group.rows, column.Path(), c.entries)
			}
		}
	}
}

func emptySchema() *schema.GroupNode { return groupNode("schema", repeated, nil) }

// appendNew adds a new element to a list of a type that Arrow does not let others name.
func appendNew[T any](list []*T) []*T { return append(list, new(T)) }

func parseSchema(m message) *schema.GroupNode {
	elements := schema.ToThrift(emptySchema())[:0]
	var open []int32 // the children still to come, for each group around the next element
	m.readList(func() {
		elements = appendNew(elements)
		e := elements[len(elements)-1]
		fault.Check(e.Read(background, m.protocol))
		if e.LogicalType != nil && e.LogicalType.CountSetFieldsLogicalType() == 0 {
			e.LogicalType = nil // newer than we know
		}
		if len(open) > 0 {
			open[len(open)-1]--
		}
		if open = append(open, e.GetNumChildren()); len(open) > maxDepth {
			fault.Raisef("the schema is nested more than %d deep", maxDepth)
		}
		for len(open) > 0 && open[len(open)-1] == 0 {
			open = open[:len(open)-1]
		}
	})
	if len(open) > 0 {
		fault.Raisef("a group of the schema lacks some of its fields")
	}
	return fault.Contain(func() (schema.Node, error) { return schema.FromParquet(elements) }).(*schema.GroupNode)
}

func parseProperty(m message) (key, value string) {
	m.readStruct(func(id int16, kind thrift.TType) bool {
		switch {
		case kind != thrift.STRING:
			return false
		case id == 1:
			key = string(m.readBytes())
		default:
			value = string(m.readBytes())
		}
		return true
	})
	return key, value
}

func parseRowGroup(m message) (g rowGroup) {
	m.readStruct(func(id int16, kind thrift.TType) bool {
		if id == 1 && kind == thrift.LIST {
			m.readList(func() { g.chunks = append(g.chunks, parseChunk(m)) })
			return true
		}
		return integers{3: &g.rows}.read(m, id, kind)
	})
	return g
}

func parseChunk(m message) chunk {
	c := chunk{nulls: -1}
	m.readStruct(func(id int16, kind thrift.TType) bool {
		switch {
		case id == 1 && kind == thrift.STRING:
			if path := m.readBytes(); len(path) > 0 {
				fault.Raisef("the file only lists the columns of others, such as %q; read those instead", path)
			}
		case id == 3 && kind == thrift.STRUCT:
			c.parseMetadata(m)
		case id == 8 && kind == thrift.STRUCT:
			fault.Raisef("the file has encrypted columns, which are not supported")
		default:
			return false
		}
		return true
	})
	return c
}

func (c *chunk) parseMetadata(m message) {
	counts := integers{4: &c.codec, 5: &c.entries, 6: &c.size, 7: &c.compressedSize, 9: &c.dataOffset, 11: &c.dictionaryOffset}
	bounds := map[int16]*[]byte{1: &c.signedGreatest, 2: &c.signedLeast, 5: &c.greatest, 6: &c.least}
	m.readStruct(func(id int16, kind thrift.TType) bool {
		if id != 12 || kind != thrift.STRUCT {
			return counts.read(m, id, kind)
		}
		m.readStruct(func(id int16, kind thrift.TType) bool {
			if bound := bounds[id]; bound != nil && kind == thrift.STRING {
				*bound = m.readBytes()
				return true
			}
			return integers{3: &c.nulls, 4: &c.distinct}.read(m, id, kind)
		})
		return true
	})
}
