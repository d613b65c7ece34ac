package javaregex

import (
	"math"
	"slices"
	"unicode/utf8"
)

type operator uint8

const (
	opChar      operator = iota // one character of set
	opSequence                  // all the parts
	opChoice                    // the first of the parts that leads to a match
	opGroup                     // the part, captured
	opRepeat                    // the part, from least to most times
	opAnchor                    // a test of the position
	opIrregular                 // look-around and the like: the parts, between opening and ")" in regexp2's syntax
)

type anchor uint8

const (
	textStart anchor = iota
	textEnd
	lastLineEnd // the end, or before a final line break
	wordEdge
	notWordEdge
)

const unbounded = math.MaxInt32

// node is a parsed pattern. Flags have been applied, so it means the same to every engine.
type node struct {
	op          operator
	parts       []*node
	set         charSet
	group       int
	least, most int
	lazy        bool
	anchor      anchor
	opening     string
}

func sequence(parts ...*node) *node { return &node{op: opSequence, parts: parts} }
func anchored(a anchor) *node       { return &node{op: opAnchor, anchor: a} }
func irregular(opening string, parts ...*node) *node {
	return &node{op: opIrregular, opening: opening, parts: parts}
}

// has reports whether test holds for n or any node below it.
func (n *node) has(test func(*node) bool) bool {
	return test(n) || slices.ContainsFunc(n.parts, func(part *node) bool { return part.has(test) })
}

func (n *node) hasAnchor(anchors ...anchor) bool {
	return n.has(func(n *node) bool { return n.op == opAnchor && slices.Contains(anchors, n.anchor) })
}

// isRegular reports whether every engine agrees with Java on n. They differ on loops that can go round without moving.
func (n *node) isRegular() bool {
	return !n.has(func(n *node) bool {
		return n.op == opIrregular || n.op == opRepeat && n.most > 1 && n.parts[0].mayBeEmpty()
	})
}

func (n *node) mayBeEmpty() bool {
	switch {
	case n.op == opChar:
		return false
	case n.op == opChoice:
		return slices.ContainsFunc(n.parts, (*node).mayBeEmpty)
	case n.op == opRepeat && n.least == 0:
		return true
	}
	return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.mayBeEmpty() })
}

// literal returns the bytes of the only character that n matches, or nil.
func (n *node) literal() []byte {
	if n.op != opChar || len(n.set) != 1 {
		return nil
	}
	// RuneError also stands for each malformed byte.
	if c := n.set[0].first; c == n.set[0].last && c != utf8.RuneError && utf8.ValidRune(c) {
		return utf8.AppendRune(nil, c)
	}
	return nil
}
