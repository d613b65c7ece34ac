// Package javaregex matches Java's regular expressions against UTF-8 text.
//
// A pattern is parsed once. If it is regular, a small backtracking matcher runs it over the bytes, helped by the
// literals that a match must contain. A text on which that takes too long goes to Go's regexp. Look-around,
// back-references and atomic groups go to regexp2, under a limit whose breach is raised through package fault.
package javaregex

import (
	"fmt"
	"unicode/utf8"
)

// Pattern is a compiled expression and its latest match. It serves one goroutine.
type Pattern struct {
	source string
	tree   *node
	names  []string

	quick        quickMatcher // holds the text and the match, even if it has no program
	linear       *linearMatcher
	backtracking *backtrackingMatcher
}

// Compile reads a pattern in the syntax of java.util.regex. Flags are written inside it, as in (?is).
func Compile(expr string) (*Pattern, error) { return compile(expr, false) }

// CompileWhole is Compile for a pattern that must match all of a text, as in Java's Matcher.matches.
func CompileWhole(expr string) (*Pattern, error) { return compile(expr, true) }

func compile(expr string, whole bool) (p *Pattern, err error) {
	p = &Pattern{source: expr}
	if p.tree, p.names, err = parse(expr); err == nil {
		if whole {
			p.tree = sequence(anchored(textStart), p.tree, anchored(textEnd))
		}
		if p.tree.isRegular() {
			p.quick.program = newProgram(p.tree)
		} else {
			p.backtracking, err = newBacktrackingMatcher(p.tree)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("bad regular expression '%s': %w", expr, err)
	}
	p.quick.slots = make([]int, 2*len(p.names)+2)
	return p, nil
}

// Groups returns the number of capturing groups.
func (p *Pattern) Groups() int { return len(p.names) }

// Literal returns the only text that the pattern matches, or nil if it is not so plain.
func (p *Pattern) Literal() []byte {
	if q := p.quick.program; q != nil && q.entry.action == literal && q.entry.next.action == accept {
		return q.entry.text
	}
	return nil
}

// Class returns the ASCII members of a pattern that is one character of a class, or with repeats any run of them.
// It returns nil for any other pattern.
func (p *Pattern) Class() (members *[256]bool, repeats bool) {
	if q := p.quick.program; q != nil && q.entry.action == run && q.entry.next.action == accept && q.entry.least == 1 {
		if s := q.entry; s.most == 1 || s.most == unbounded && !s.lazy {
			return s.ascii, s.most > 1
		}
	}
	return nil, false
}

// Find looks for the first match in text, which the pattern keeps until the next Find.
func (p *Pattern) Find(text []byte) bool {
	p.quick.text, p.quick.budget = text, budgetPerText+budgetPerByte*len(text)
	if p.backtracking != nil {
		p.backtracking.offsets = p.backtracking.offsets[:0]
	}
	return p.findFrom(0)
}

// FindNext looks for the match after the one just found.
func (p *Pattern) FindNext() bool {
	start, end := p.Group(0)
	if start < end {
		return p.findFrom(end)
	}
	_, size := utf8.DecodeRune(p.quick.text[end:])
	return size > 0 && p.findFrom(end+size)
}

func (p *Pattern) findFrom(at int) bool {
	if p.quick.program != nil && p.quick.budget >= 0 {
		p.clearGroups()
		if found := p.quick.find(at); p.quick.budget >= 0 {
			return found
		}
	}
	p.clearGroups()
	return p.findGenerally(at)
}

func (p *Pattern) clearGroups() {
	for i := range p.quick.slots {
		p.quick.slots[i] = -1
	}
}

// Group returns where a group of the latest match lies, or -1 twice if it took no part. Group 0 is the whole match.
func (p *Pattern) Group(i int) (start, end int) { return p.quick.slots[2*i], p.quick.slots[2*i+1] }

// Split calls piece with the bounds of each part of text between matches, as Java's String.split does with a
// limit: at most that many parts, or all of them if it is negative.
func (p *Pattern) Split(text []byte, limit int, piece func(start, end int)) {
	at := 0
	for found := p.Find(text); found && limit != 1; found = p.FindNext() {
		if start, end := p.Group(0); end > 0 {
			piece(at, start)
			at, limit = end, limit-1
		}
	}
	piece(at, len(text))
}
