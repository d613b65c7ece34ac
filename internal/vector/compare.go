package vector

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/types"
)

// Compare orders row i of a against row j of b, which are flat and of one type. NULL comes first and equals NULL.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if an, bn := a.IsNull(i), b.IsNull(j); an || bn {
		return int(Bit(bn) - Bit(an))
	}
	switch t := a.Type; {
	case t.IsBytes():
		return bytes.Compare(a.String(i), b.String(j))
	case t.IsFloating():
		return cmp.Compare(FloatOrder(a.words[i]), FloatOrder(b.words[j]))
	case t.Kind == types.KindArray:
		x, y := Span(a.words[i]), Span(b.words[j])
		for k := range min(x.Len(), y.Len()) {
			if order := Compare(a.children[0], x.Start()+k, b.children[0], y.Start()+k); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Len(), y.Len())
	case t.Kind == types.KindMap:
		return bytes.Compare(AppendKey(nil, a, i), AppendKey(nil, b, j))
	case t.Kind == types.KindStruct:
		for c, child := range a.children {
			if order := Compare(child, i, b.children[c], j); order != 0 {
				return order
			}
		}
		return 0
	case t.Kind == types.KindUnion && a.words[i] == b.words[j]:
		return Compare(a.children[a.words[i]], i, b.children[b.words[j]], j)
	}
	return a.Wide(i).Compare(b.Wide(j))
}

// FloatOrder maps the bits of a float64 to an integer in the same order. Both zeros are equal,
// and every NaN is one value above all others.
func FloatOrder(word int64) int64 {
	const infinity = 0x7ff0000000000000
	magnitude := word & math.MaxInt64
	switch {
	case magnitude > infinity:
		return infinity + 1
	case word < 0:
		return -magnitude
	}
	return magnitude
}

// AppendKey appends bytes for row i of a flat vector that are equal exactly when the values are, and
// sort as Compare does. No key is a prefix of another.
func AppendKey(key []byte, v *Vector, i int) []byte {
	if v.IsNull(i) {
		return append(key, 0)
	}
	key = append(key, 1)
	switch t := v.Type; {
	case t.IsBytes():
		for _, b := range v.String(i) {
			if key = append(key, b); b == 0 {
				key = append(key, 1)
			}
		}
		return append(key, 0, 0)
	case t.IsFloating():
		return appendSigned(key, FloatOrder(v.words[i]))
	case t.IsList():
		return appendListKey(key, v, Span(v.words[i]))
	case t.Kind == types.KindStruct:
		for _, child := range v.children {
			key = AppendKey(key, child, i)
		}
		return key
	case t.Kind == types.KindUnion:
		return AppendKey(appendSigned(key, v.words[i]), v.children[v.words[i]], i)
	case t.MayBeWide():
		x := v.Wide(i)
		return binary.BigEndian.AppendUint64(appendSigned(key, x.Hi), x.Lo)
	}
	return appendSigned(key, v.words[i])
}

func appendSigned(key []byte, x int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(x)^1<<63)
}

func appendListKey(key []byte, v *Vector, elements Span) []byte {
	rows := Sequence(nil, elements.Start(), elements.End())
	if keys := v.children[0]; v.Type.Kind == types.KindMap {
		slices.SortFunc(rows, func(a, b int32) int { return Compare(keys, int(a), keys, int(b)) })
	}
	for _, row := range rows {
		key = append(key, 1)
		for _, child := range v.children {
			key = AppendKey(key, child, int(row))
		}
	}
	return append(key, 0)
}
