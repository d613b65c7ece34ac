package hashtable

import (
	"math"

	"github.com/skepdb/skep/internal/vector"
)

// codeCache remembers a number for each dictionary entry, so that a string is hashed once and not once a row.
type codeCache struct {
	byDictionary map[*vector.Vector][]int32
	entries      int
	unknown      []int32
	found        []int32
	picked, flat vector.Vector
}

const (
	unknownCode = math.MinInt32
	// maxCachedCodes bounds the memory, and the dictionaries kept alive, over a long run of dictionaries.
	maxCachedCodes = 1 << 22
)

// translate sets out[i] to what lookup gives for row i of an encoded vector.
func (c *codeCache) translate(v *vector.Vector, out []int32, lookup func(flat *vector.Vector, out []int32)) {
	// The extra entry is NULL's.
	known := c.numbers(v.Dictionary())
	codes, nulls, null := v.Ints(), v.Nulls(), int64(len(known)-1)
	out = out[:len(codes)]
	least := int32(0)
	if nulls == nil {
		for i, code := range codes {
			out[i] = known[code]
			least = min(least, out[i])
		}
	} else {
		for i, code := range codes {
			if nulls[i] {
				code = null
			}
			out[i] = known[code]
			least = min(least, out[i])
		}
	}
	if least != unknownCode {
		return
	}
	c.unknown = c.unknown[:0]
	for i, number := range out {
		if number == unknownCode {
			c.unknown = append(c.unknown, int32(i))
		}
	}
	vector.Take(&c.picked, v, c.unknown)
	c.found = vector.Resize(c.found, len(c.unknown))
	lookup(c.picked.Flat(&c.flat), c.found)
	for i, row := range c.unknown {
		code := codes[row]
		if nulls != nil && nulls[row] {
			code = null
		}
		out[row], known[code] = c.found[i], c.found[i]
	}
}

func (c *codeCache) numbers(dictionary *vector.Vector) []int32 {
	known := c.byDictionary[dictionary]
	if known == nil {
		if c.byDictionary == nil || c.entries > maxCachedCodes {
			c.byDictionary, c.entries = map[*vector.Vector][]int32{}, 0
		}
		known = make([]int32, dictionary.Len()+1)
		vector.Fill(known, unknownCode)
		c.byDictionary[dictionary] = known
		c.entries += len(known)
	}
	return known
}
