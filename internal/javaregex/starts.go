package javaregex

import (
	"math/bits"
	"unicode/utf8"
)

// lookahead is how many bytes a startFilter tests. Three rule out most false starts.
const lookahead = 3

// startFilter says, for each of a match's first bytes, which of the pattern's alternatives allow each value there.
// Alternatives beyond eight share bits.
type startFilter [lookahead][256]uint8

// skip returns the first position from at on where a match may start.
func (f *startFilter) skip(text []byte, at int) int {
	for rest := text[at:]; len(rest) >= lookahead; rest = rest[1:] {
		if f[0][rest[0]]&f[1][rest[1]]&f[2][rest[2]] != 0 {
			return at
		}
		at++
	}
	for at < len(text) && f[0][text[at]] == 0 {
		at++
	}
	return at
}

// add allows an alternative whatever s can match when it is depth bytes into a match.
func (f *startFilter) add(s *step, depth int, alternative uint8) {
	if depth >= lookahead || s.filtered[depth]&alternative != 0 {
		return
	}
	s.filtered[depth] |= alternative
	switch s.action {
	case accept:
		f.allowAll(depth, alternative)
	case literal:
		for i, b := range s.text[:min(len(s.text), lookahead-depth)] {
			f[depth+i][b] |= alternative
		}
		f.add(s.next, depth+len(s.text), alternative)
	case run:
		f.addRun(s, depth, alternative)
	case branch:
		f.add(s.next, depth, alternative)
		if depth == 0 {
			alternative = bits.RotateLeft8(alternative, 1)
		}
		f.add(s.other, depth, alternative)
	case save, check:
		f.add(s.next, depth, alternative)
	}
}

func (f *startFilter) addRun(s *step, depth int, alternative uint8) {
	leads := s.set.leadBytes()
	for count := 0; depth < lookahead; count, depth = count+1, depth+1 {
		if count >= s.least {
			f.add(s.next, depth, alternative)
		}
		if count == s.most {
			return
		}
		for b := range f[depth] {
			if leads.has(byte(b)) {
				f[depth][b] |= alternative
			}
		}
		if leads.has(utf8.RuneSelf) { // a character may have any length
			f.allowAll(depth+1, alternative)
		}
	}
}

func (f *startFilter) allowAll(depth int, alternative uint8) {
	for ; depth < lookahead; depth++ {
		for b := range f[depth] {
			f[depth][b] |= alternative
		}
	}
}
