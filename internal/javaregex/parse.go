package javaregex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/fault"
)

// maxDepth bounds the recursion over a pattern's brackets.
const maxDepth = 250

// flags has a bit for each of flagLetters.
type flags uint8

const flagLetters = "idmsuxU"

const (
	ignoreCase flags = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments
	unicodeClasses
)

const lineBreaks = "\n\n\r\r\u0085\u0085\u2028\u2029"

// parser reads the syntax of java.util.regex.Pattern, and raises its errors.
type parser struct {
	rest  string
	flags flags
	names []string // of the groups so far, from group 1
	depth int
}

func parse(expr string) (tree *node, names []string, err error) {
	p := parser{rest: expandQuotes(expr)}
	err = fault.Catch(func() {
		if tree = p.choice(); p.rest != "" {
			fault.Raisef(`a ) has no (; write \\) in SQL to match one`)
		}
	})
	return tree, p.names, err
}

// expandQuotes rewrites what stands between \Q and \E as escapes.
func expandQuotes(expr string) string {
	var b strings.Builder
	for {
		i := strings.IndexByte(expr, '\\')
		if i < 0 || i == len(expr)-1 {
			return b.String() + expr
		}
		if expr[i+1] != 'Q' {
			b.WriteString(expr[:i+2])
			expr = expr[i+2:]
			continue
		}
		b.WriteString(expr[:i])
		var quoted string
		quoted, expr, _ = strings.Cut(expr[i+2:], `\E`)
		for _, c := range quoted {
			fmt.Fprintf(&b, `\x{%x}`, c)
		}
	}
}

// more skips what the comments flag ignores, and reports whether anything is left.
func (p *parser) more() bool {
	for p.flags&comments != 0 {
		if p.rest = strings.TrimLeft(p.rest, " \t\n\v\f\r"); !strings.HasPrefix(p.rest, "#") {
			break
		}
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	return p.rest != ""
}

func (p *parser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) next() rune {
	if p.rest == "" {
		fault.Raisef("it ends too soon")
	}
	c, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return c
}

func (p *parser) until(closing string) string {
	text, rest, found := strings.Cut(p.rest, closing)
	if !found {
		fault.Raisef("a %s is missing", closing)
	}
	p.rest = rest
	return text
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		fault.Raisef("its brackets are nested over %d deep", maxDepth)
	}
}

func (p *parser) choice() *node {
	choice := &node{op: opChoice, parts: []*node{p.sequence()}}
	for p.accept("|") {
		choice.parts = append(choice.parts, p.sequence())
	}
	if len(choice.parts) == 1 {
		return choice.parts[0]
	}
	return choice
}

func (p *parser) sequence() *node {
	var parts []*node
	for p.more() && p.rest[0] != '|' && p.rest[0] != ')' {
		if atom := p.atom(); atom != nil {
			parts = append(parts, p.repeat(atom))
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return sequence(parts...)
}

func (p *parser) repeat(part *node) *node {
	n := &node{op: opRepeat, parts: []*node{part}, most: unbounded}
	switch p.more(); {
	case p.accept("*"):
	case p.accept("+"):
		n.least = 1
	case p.accept("?"):
		n.most = 1
	case p.accept("{"):
		n.least, n.most = p.counts()
	default:
		return part
	}
	if p.accept("+") {
		return irregular("(?>", n)
	}
	n.lazy = p.accept("?")
	return n
}

func (p *parser) counts() (least, most int) {
	count := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			fault.Raisef(`a { does not start a count such as {2,5}; write \\{ in SQL to match one`)
		}
		return int(n)
	}
	counts, rest, closed := strings.Cut(p.rest, "}")
	if p.rest = rest; !closed {
		counts = ""
	}
	first, second, isRange := strings.Cut(counts, ",")
	switch least = count(first); {
	case !isRange:
		return least, least
	case second == "":
		return least, unbounded
	case count(second) < least:
		fault.Raisef("the counts in {%s} are in the wrong order", counts)
	}
	return least, count(second)
}

// atom returns nil for one that only sets flags.
func (p *parser) atom() *node {
	if p.rest[0] == '{' {
		return sequence() // Java lets a count repeat nothing
	}
	switch c := p.next(); c {
	case '(':
		return p.group()
	case '[':
		return &node{set: p.class()}
	case '.':
		return &node{set: p.dot()}
	case '^':
		return p.lineStart()
	case '$':
		return p.lineEnd(p.flags&multiline != 0)
	case '\\':
		return p.escape()
	case '*', '+', '?':
		fault.Raisef(`a %c has nothing to repeat; write \\%[1]c in SQL to match one`, c)
		return nil
	default:
		return &node{set: p.cased(c, c)}
	}
}

// cased returns a range of characters, in every case that the flags ask for.
func (p *parser) cased(first, last rune) charSet {
	switch set := (charSet{{first, last}}); {
	case p.flags&ignoreCase == 0:
		return set
	case p.flags&(unicodeCase|unicodeClasses) != 0:
		return set.withCases(lastCased)
	default:
		return set.withCases(unicode.MaxASCII)
	}
}

func (p *parser) dot() charSet {
	switch {
	case p.flags&dotAll != 0:
		return charSet{}.complement()
	case p.flags&unixLines != 0:
		return setOf("\n\n").complement()
	}
	return setOf(lineBreaks).complement()
}

const insideCRLF = `(?<=\r)\n`

func (p *parser) lineStart() *node {
	switch {
	case p.flags&multiline == 0:
		return anchored(textStart)
	case p.flags&unixLines != 0:
		return irregular(`(?<![^\n])(?!\z`)
	}
	return irregular(`(?<![^\n\r\u0085\u2028\u2029])(?!\z|` + insideCRLF)
}

func (p *parser) lineEnd(anyLine bool) *node {
	switch unix := p.flags&unixLines != 0; {
	case anyLine && unix:
		return irregular(`(?![^\n]`)
	case anyLine:
		return irregular(`(?![^\n\r\u0085\u2028\u2029]|` + insideCRLF)
	case unix:
		return irregular(`(?=\n?\z`)
	}
	return anchored(lastLineEnd)
}

func (p *parser) group() *node {
	p.descend()
	outer, n := p.flags, sequence()
	if opening := p.irregularOpening(); opening != "" {
		n = irregular(opening)
	} else if p.accept("?<") {
		n = p.capture(p.until(">"))
	} else if !p.accept("?") {
		n = p.capture("")
	} else if p.readFlags(); p.accept(")") {
		p.depth--
		return nil
	} else if !p.accept(":") {
		fault.Raisef("(?%c starts no kind of group that Java has", p.next())
	}
	n.parts = []*node{p.choice()}
	if !p.accept(")") {
		fault.Raisef(`a ( has no ); write \\( in SQL to match one`)
	}
	p.flags = outer
	p.depth--
	return n
}

func (p *parser) irregularOpening() string {
	for _, opening := range []string{"(?=", "(?!", "(?>", "(?<=", "(?<!"} {
		if p.accept(opening[1:]) {
			return opening
		}
	}
	return ""
}

func (p *parser) capture(name string) *node {
	p.names = append(p.names, name)
	return &node{op: opGroup, group: len(p.names)}
}

func (p *parser) readFlags() {
	for on := true; p.rest != ""; p.next() {
		switch bit := strings.IndexByte(flagLetters, p.rest[0]); {
		case p.rest[0] == '-':
			on = false
		case bit < 0:
			return
		case on:
			p.flags |= 1 << bit
		default:
			p.flags &^= 1 << bit
		}
	}
}
