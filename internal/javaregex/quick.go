package javaregex

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/simd"
)

// The quick matcher backtracks, so it has a budget for each text, beyond which a general engine is the faster.
const (
	budgetPerByte = 64
	budgetPerText = 2048
	maxRecursion  = 10_000
)

// quickMatcher runs a program over bytes without allocating.
type quickMatcher struct {
	*program
	text   []byte
	slots  []int // the start and end of each group
	budget int   // negative once the matcher has given up on the text
}

func (m *quickMatcher) find(at int) bool {
	text, lead := m.text, m.lead
	if m.required != nil && simd.Find(text[at:], m.required) < 0 {
		return false
	}
	for m.budget >= 0 {
		from, matched := m.entry, 0
		switch {
		case lead.action == literal:
			i := simd.Find(text[at:], lead.text)
			if i < 0 {
				return false
			}
			// The literal need not be compared again, unless a group opens before it.
			if at += i; lead == m.entry {
				from, matched = lead.next, len(lead.text)
			}
		case lead.action == check && lead.anchor == textStart:
			m.slots[0] = 0
			return at == 0 && m.match(from, 0, 0)
		default:
			at = m.starts.skip(text, at)
		}
		if m.slots[0] = at; m.match(from, at+matched, 0) {
			return true
		}
		// A later start within the leading run could only reach the positions that have just failed.
		if lead.action == run && lead.most == unbounded {
			at, _ = lead.advance(text, at, unbounded)
		}
		if at == len(text) {
			break
		}
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return false
}

func (s *step) mayStart(text []byte, at int) bool { return at >= len(text) || s.firsts.has(text[at]) }

func (m *quickMatcher) match(s *step, at, depth int) bool {
	if m.budget--; m.budget < 0 || depth > maxRecursion {
		m.budget = -1
		return false
	}
	for text := m.text; ; s = s.next {
		switch s.action {
		case accept:
			m.slots[1] = at
			return m.budget >= 0
		case literal:
			if n := len(s.text); len(text)-at < n || text[at] != s.text[0] || n > 1 && string(text[at:at+n]) != string(s.text) {
				return false
			}
			at += len(s.text)
		case run:
			if s.lazy && s.givesBack {
				return m.matchLazily(s, at, depth)
			}
			end, count := s.advance(text, at, s.most)
			if m.budget -= count; count < s.least {
				return false
			}
			for ; s.givesBack && count > s.least && m.budget >= 0; count-- {
				if s.next.mayStart(text, end) && m.match(s.next, end, depth+1) {
					return true
				}
				_, size := utf8.DecodeLastRune(text[at:end])
				end -= size
			}
			at = end
		case save:
			before := m.slots[s.slot]
			if m.slots[s.slot] = at; s.optional {
				if m.match(s.next, at, depth+1) {
					return true
				}
				m.slots[s.slot] = before
				return false
			}
		case branch:
			for ; s.action == branch; s = s.other {
				if s.next.mayStart(text, at) && m.match(s.next, at, depth+1) {
					return true
				}
			}
			return s.mayStart(text, at) && m.match(s, at, depth+1)
		case check:
			if !s.anchor.holds(text, at) {
				return false
			}
		}
	}
}

func (m *quickMatcher) matchLazily(s *step, at, depth int) bool {
	at, count := s.advance(m.text, at, s.least)
	for ; count >= s.least && m.budget >= 0; count++ {
		if s.next.mayStart(m.text, at) && m.match(s.next, at, depth+1) {
			return true
		}
		if count == s.most || at == len(m.text) {
			break
		}
		if m.budget--; s.ascii[m.text[at]] {
			at++
		} else if end, moved := s.advance(m.text, at, 1); moved > 0 {
			at = end
		} else {
			break
		}
	}
	return false
}

// advance passes up to most characters of a run's set.
func (s *step) advance(text []byte, at, most int) (end, count int) {
	for ascii := s.ascii; ; count++ {
		window, n := text[at:min(len(text), at+most-count)], 0
		for n < len(window) && ascii[window[n]] {
			n++
		}
		if at, count = at+n, count+n; n == len(window) || window[n] < utf8.RuneSelf {
			return at, count
		}
		c, size := utf8.DecodeRune(text[at:])
		if !s.set.contains(c) {
			return at, count
		}
		at += size
	}
}

func (a anchor) holds(text []byte, at int) bool {
	switch a {
	case textStart:
		return at == 0
	case textEnd:
		return at == len(text)
	case lastLineEnd:
		return at == len(text) || at == len(text)-finalBreak(text)
	}
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	return (isWordChar(before) != isWordChar(after)) == (a == wordEdge)
}

func isWordChar(c rune) bool {
	return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) || c >= utf8.RuneSelf && unicode.Is(unicode.Mn, c)
}

// finalBreak returns the length of the line break that ends text, or 0.
func finalBreak(text []byte) int {
	if bytes.HasSuffix(text, []byte("\r\n")) {
		return 2
	}
	switch c, size := utf8.DecodeLastRune(text); c {
	case '\n', '\r', '\u0085', '\u2028', '\u2029':
		return size
	}
	return 0
}
