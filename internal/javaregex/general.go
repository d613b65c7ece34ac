package javaregex

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/skepdb/skep/internal/fault"
)

// The backtracking engine's limits for one search. Only a pattern that takes exponential time meets them on ordinary text.
const (
	backtrackingTime  = 5 * time.Second
	backtrackingSlots = 8 << 20
)

// linearMatcher is Go's regexp, whose time is linear in the text.
type linearMatcher struct {
	re                          *regexp.Regexp // nil if the pattern is beyond it
	hasStart, hasEnd, hasBorder bool
}

func newLinearMatcher(tree *node) *linearMatcher {
	m := &linearMatcher{hasStart: tree.hasAnchor(textStart), hasEnd: tree.hasAnchor(lastLineEnd), hasBorder: tree.hasAnchor(wordEdge, notWordEdge)}
	if tree.isRegular() {
		// A repeat count that is too large for it leaves the pattern to the other engine.
		m.re, _ = regexp.Compile(translate(tree, &linearAnchors))
	}
	return m
}

// agrees reports whether Go's anchors mean what Java's do in a search of text from at.
func (m *linearMatcher) agrees(text []byte, at int) bool {
	differs := m.hasStart && at > 0 || m.hasEnd && finalBreak(text) > 0 ||
		m.hasBorder && (at > 0 || utf8.RuneCount(text) < len(text))
	return m.re != nil && !differs
}

func (m *linearMatcher) find(text []byte, at int, slots []int) bool {
	found := m.re.FindSubmatchIndex(text[at:])
	for i, position := range found {
		if position >= 0 {
			slots[i] = at + position
		}
	}
	return found != nil
}

// backtrackingMatcher is regexp2, which has all of Java's constructs and works on runes.
type backtrackingMatcher struct {
	re      *regexp2.Regexp
	runes   []rune
	offsets []int // of each rune and of the end; empty until a text is loaded
}

func newBacktrackingMatcher(tree *node) (*backtrackingMatcher, error) {
	re, err := regexp2.Compile(translate(tree, &backtrackingAnchors), regexp2.OptionMaxBacktrackingStackSize(backtrackingSlots))
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = backtrackingTime
	return &backtrackingMatcher{re: re}, nil
}

func (m *backtrackingMatcher) find(text []byte, at int, slots []int) (bool, error) {
	if len(m.offsets) == 0 {
		m.runes = m.runes[:0]
		for offset, c := range string(text) {
			m.runes, m.offsets = append(m.runes, c), append(m.offsets, offset)
		}
		m.offsets = append(m.offsets, len(text))
	}
	start, _ := slices.BinarySearch(m.offsets, at)
	match, err := m.re.FindRunesMatchStartingAt(m.runes, start)
	if match == nil {
		return false, err
	}
	for i := range len(slots) / 2 {
		if group := match.GroupByNumber(i); group != nil && len(group.Captures) > 0 {
			slots[2*i], slots[2*i+1] = m.offsets[group.RuneIndex], m.offsets[group.RuneIndex+group.RuneLength]
		}
	}
	return true, nil
}

// findGenerally searches with whichever library gives Java's answer sooner.
func (p *Pattern) findGenerally(at int) bool {
	if p.linear == nil {
		p.linear = newLinearMatcher(p.tree)
	}
	if p.linear.agrees(p.quick.text, at) {
		return p.linear.find(p.quick.text, at, p.quick.slots)
	}
	if p.backtracking == nil {
		p.backtracking = fault.Must(newBacktrackingMatcher(p.tree))
	}
	found, err := p.backtracking.find(p.quick.text, at, p.quick.slots)
	if err != nil {
		fault.Raisef("the regular expression '%s' backtracks too much on a value of %d bytes; avoid repeats of repeats, such as (a*)*", p.source, len(p.quick.text))
	}
	return found
}

const wordChar = `[\p{L}\p{Nd}\p{Mn}_]`

type anchorSyntax [notWordEdge + 1]string

var (
	linearAnchors       = anchorSyntax{`\A`, `\z`, `\z`, `\b`, `\B`}
	backtrackingAnchors = anchorSyntax{`\A`, `\z`,
		`(?=(?:\r\n|[\n\r\u0085\u2028\u2029])?\z)(?!` + insideCRLF + `)`,
		`(?:(?<=` + wordChar + `)(?!` + wordChar + `)|(?<!` + wordChar + `)(?=` + wordChar + `))`,
		`(?:(?<=` + wordChar + `)(?=` + wordChar + `)|(?<!` + wordChar + `)(?!` + wordChar + `))`}
)

// translate spells a pattern in the syntax that both libraries share, but for their anchors.
func translate(tree *node, anchors *anchorSyntax) string {
	var b strings.Builder
	tree.write(&b, anchors)
	return b.String()
}

func (n *node) write(b *strings.Builder, anchors *anchorSyntax) {
	switch n.op {
	case opChar:
		n.set.write(b)
		return
	case opAnchor:
		b.WriteString(anchors[n.anchor])
		return
	case opGroup:
		b.WriteString("(")
	case opIrregular:
		b.WriteString(n.opening)
	default:
		b.WriteString("(?:")
	}
	for i, part := range n.parts {
		if i > 0 && n.op == opChoice {
			b.WriteByte('|')
		}
		part.write(b, anchors)
	}
	if b.WriteByte(')'); n.op != opRepeat {
		return
	}
	if n.most == unbounded {
		fmt.Fprintf(b, "{%d,}", n.least)
	} else {
		fmt.Fprintf(b, "{%d,%d}", n.least, n.most)
	}
	if n.lazy {
		b.WriteByte('?')
	}
}

func (s charSet) write(b *strings.Builder) {
	b.WriteByte('[')
	if len(s) == 0 {
		b.WriteString(`^\s\S`)
	}
	for _, r := range s {
		fmt.Fprintf(b, `\x{%x}-\x{%x}`, r.first, r.last)
	}
	b.WriteByte(']')
}
