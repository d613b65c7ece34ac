package text

import (
	"bytes"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// likePattern is the segments between a pattern's % signs.
type likePattern struct {
	first, last segment
	middle      []segment
	exact       bool // there is no %, and first is all
}

// segment is literal texts with one _ between each two.
type segment [][]byte

func compileLike(pattern string) (*likePattern, error) {
	segments := []segment{{nil}}
	for i := 0; i < len(pattern); i++ {
		current := &segments[len(segments)-1]
		switch c := pattern[i]; c {
		case '%':
			segments = append(segments, segment{nil})
		case '_':
			*current = append(*current, nil)
		default:
			if c == '\\' && i+1 < len(pattern) && (pattern[i+1] == '%' || pattern[i+1] == '_') {
				i++
			}
			text := &(*current)[len(*current)-1]
			*text = append(*text, pattern[i])
		}
	}
	last := len(segments) - 1
	return &likePattern{first: segments[0], last: segments[last], middle: segments[1:max(1, last)], exact: last == 0}, nil
}

func (p *likePattern) matches(s []byte) bool {
	ok := true
	if !p.first.isEmpty() {
		s, ok = p.first.cutPrefix(s)
	}
	if !ok || p.exact {
		return ok && len(s) == 0
	}
	if !p.last.isEmpty() {
		s, ok = p.last.cutSuffix(s)
	}
	for i := 0; ok && i < len(p.middle); i++ {
		s, ok = p.middle[i].cutThrough(s)
	}
	return ok
}

func (g segment) isEmpty() bool { return len(g) == 1 && len(g[0]) == 0 }

func (g segment) cutPrefix(s []byte) (rest []byte, ok bool) {
	for i, text := range g {
		if i > 0 {
			_, size := utf8.DecodeRune(s)
			if s = s[size:]; size == 0 {
				return nil, false
			}
		}
		if len(text) > 0 && (len(s) < len(text) || s[0] != text[0] || string(s[:len(text)]) != string(text)) {
			return nil, false
		}
		s = s[len(text):]
	}
	return s, true
}

func (g segment) cutSuffix(s []byte) (rest []byte, ok bool) {
	for i := len(g) - 1; ; i-- {
		if len(g[i]) > 0 && !bytes.HasSuffix(s, g[i]) {
			return nil, false
		}
		if s = s[:len(s)-len(g[i])]; i == 0 {
			return s, true
		}
		_, size := utf8.DecodeLastRune(s)
		if s = s[:len(s)-size]; size == 0 {
			return nil, false
		}
	}
}

// cutThrough drops all up to the end of the segment's first occurrence.
func (g segment) cutThrough(s []byte) (rest []byte, ok bool) {
	for {
		i := simd.Find(s, g[0])
		if i < 0 {
			return nil, false
		}
		if len(g) == 1 {
			return s[i+len(g[0]):], true
		}
		if rest, ok = g.cutPrefix(s[i:]); ok || i == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRune(s[i:])
		s = s[i+size:]
	}
}

func bindLike(c *function.Call) (*function.Scalar, error) {
	patterns, _ := function.Compile(c, 1, compileLike)
	return c.Bind(types.Boolean, func(args []*vector.Vector, out *vector.Vector) {
		results := out.Ints()
		for row := range results {
			results[row] = vector.Bit(!out.IsNull(row) && patterns.At(args, row).matches(args[0].String(row)))
		}
	}, 0, types.String, types.String)
}

// bindLikeMany binds a test against many patterns, which is over once one of them gives the decisive result.
func bindLikeMany(decisive bool) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		var patterns []*function.Compiled[*likePattern]
		for i := 1; i < len(c.Args); i++ {
			pattern, _ := function.Compile(c, i, compileLike)
			patterns = append(patterns, pattern)
		}
		return c.Bind(types.Boolean, function.Rows(function.Boolean, func(args []*vector.Vector, row int) (bool, bool) {
			for _, pattern := range patterns {
				if pattern.At(args, row).matches(args[0].String(row)) == decisive {
					return decisive, true
				}
			}
			return !decisive, true
		}), 0, allStrings(c, 2)...)
	}
}
