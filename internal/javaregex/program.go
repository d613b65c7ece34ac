package javaregex

import (
	"slices"
	"unicode/utf8"
)

// maxSteps bounds a program, in which counted repeats of groups are written out.
const maxSteps = 4000

type action uint8

const (
	accept  action = iota
	literal        // the bytes of text
	run            // a repeat of one character
	save           // note the position in slot
	branch         // try next, then other
	check          // test an anchor
)

// step is one instruction of the quick matcher.
type step struct {
	action      action
	next, other *step
	text        []byte
	ascii       *[256]bool // the ASCII members of set
	set         charSet
	least, most int
	lazy        bool
	givesBack   bool // whether a shorter run could let the next step match
	slot        int
	optional    bool // whether a match can leave slot unset
	anchor      anchor
	// firsts holds every byte at which a match from this step can begin. It says nothing about the text's end.
	firsts    byteSet
	hasFirsts bool
	filtered  [lookahead]uint8 // the alternatives for which the startFilter has had this step
}

type byteSet [4]uint64

func (s *byteSet) add(b byte)      { s[b>>6] |= 1 << (b & 63) }
func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s byteSet) or(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) meets(t byteSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

// leadBytes returns the bytes that the set's characters may start with.
func (s charSet) leadBytes() (leads byteSet) {
	for _, r := range s {
		for c := r.first; c <= min(r.last, utf8.RuneSelf-1); c++ {
			leads.add(byte(c))
		}
		if r.last >= utf8.RuneSelf {
			leads[2], leads[3] = ^uint64(0), ^uint64(0)
		}
	}
	return leads
}

// program is a regular pattern as linked steps, with what is known about where it can match.
type program struct {
	entry    *step
	lead     *step  // the first step that is not a save
	required []byte // text that every match contains, beyond its lead
	starts   startFilter
}

// newProgram returns nil if the pattern is too large.
func newProgram(tree *node) *program {
	var c compiler
	p := &program{entry: c.compile(tree, c.add(step{action: accept}), false)}
	if len(c.steps) > maxSteps {
		return nil
	}
	for _, s := range c.steps {
		s.findFirsts()
		s.givesBack = s.action == run && s.least < s.most && s.set.leadBytes().meets(s.next.findFirsts())
	}
	for p.lead = p.entry; p.lead.action == save; {
		p.lead = p.lead.next
	}
	p.starts.add(p.entry, 0, 1)
	for s := p.lead; p.lead.action != literal && p.lead.action != check && s.action != accept && s.action != branch; s = s.next {
		if len(s.text) > len(p.required) {
			p.required = s.text
		}
	}
	return p
}

type compiler struct{ steps []*step }

func (c *compiler) add(s step) *step {
	c.steps = append(c.steps, &s)
	return &s
}

// compile returns the steps that match n and go on to next. optional says whether a match can bypass n.
func (c *compiler) compile(n *node, next *step, optional bool) *step {
	if len(c.steps) > maxSteps {
		return next
	}
	switch n.op {
	case opChar:
		text := n.literal()
		if text == nil {
			return c.run(n.set, &node{least: 1, most: 1}, next)
		}
		if next.action == literal {
			text, next = append(text, next.text...), next.next
		}
		return c.add(step{action: literal, text: text, next: next})
	case opChoice:
		entry := c.compile(n.parts[len(n.parts)-1], next, true)
		for _, part := range slices.Backward(n.parts[:len(n.parts)-1]) {
			entry = c.add(step{action: branch, next: c.compile(part, next, true), other: entry})
		}
		return entry
	case opGroup:
		end := c.add(step{action: save, slot: 2*n.group + 1, optional: optional, next: next})
		return c.add(step{action: save, slot: 2 * n.group, optional: optional, next: c.compile(n.parts[0], end, optional)})
	case opRepeat:
		return c.repeat(n, next)
	case opAnchor:
		return c.add(step{action: check, anchor: n.anchor, next: next})
	}
	for _, part := range slices.Backward(n.parts) {
		next = c.compile(part, next, optional)
	}
	return next
}

func (c *compiler) run(set charSet, counts *node, next *step) *step {
	ascii, leads := new([256]bool), set.leadBytes()
	for b := range byte(utf8.RuneSelf) {
		ascii[b] = leads.has(b)
	}
	return c.add(step{action: run, set: set, ascii: ascii, least: counts.least, most: counts.most, lazy: counts.lazy, next: next})
}

func (c *compiler) repeat(n *node, exit *step) *step {
	part, entry := n.parts[0], exit
	if part.op == opChar {
		return c.run(part.set, n, exit)
	}
	for spare := n.most - n.least; spare > 0 && len(c.steps) <= maxSteps; spare-- {
		fork := c.add(step{action: branch, other: exit})
		if n.most == unbounded {
			entry, spare = fork, 0
		}
		if fork.next = c.compile(part, entry, true); n.lazy {
			fork.next, fork.other = fork.other, fork.next
		}
		entry = fork
	}
	for range min(n.least, maxSteps) {
		entry = c.compile(part, entry, true)
	}
	return entry
}

// findFirsts ends because every loop consumes a character.
func (s *step) findFirsts() byteSet {
	if s.hasFirsts {
		return s.firsts
	}
	switch {
	case s.action == accept:
		s.firsts = charSet{}.complement().leadBytes()
	case s.action == literal:
		s.firsts.add(s.text[0])
	case s.action == run && s.least > 0:
		s.firsts = s.set.leadBytes()
	case s.action == run:
		s.firsts = s.set.leadBytes().or(s.next.findFirsts())
	case s.action == branch:
		s.firsts = s.next.findFirsts().or(s.other.findFirsts())
	case s.action == check && s.anchor == textEnd:
	case s.action == check && s.anchor == lastLineEnd:
		s.firsts = setOf(lineBreaks).leadBytes()
	default:
		s.firsts = s.next.findFirsts()
	}
	s.hasFirsts = true
	return s.firsts
}
