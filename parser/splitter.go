package parser

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

// Statement is the text of one statement of a script, without its semicolon and its -- comments.
type Statement struct {
	Text string
	// Line is where Text starts, counted from 1.
	Line int
	// skipped is how many characters of that line come before Text.
	skipped int
}

// Splitter cuts a script into statements. It never waits for input beyond a statement's semicolon.
//
// A semicolon does not end a statement inside quotes or a comment, or after a backslash. In SET, dfs and the other
// raw commands, a quote counts only if it starts a word and is closed on its line.
type Splitter struct {
	input lookahead
	line  int
	// column counts the characters read of the line, and skipped those before the statement.
	column, skipped int
	text            []byte
	// unfinished is set once the input has ended inside a statement.
	unfinished bool
}

// NewSplitter returns a Splitter that reads script.
func NewSplitter(script io.Reader) *Splitter {
	return &Splitter{input: lookahead{reader: script}, line: 1}
}

// Complete reports whether text leaves no statement, string or comment open, so that a prompt can run it.
func Complete(text string) bool {
	s := NewSplitter(strings.NewReader(text))
	for {
		if _, err := s.Next(); err != nil {
			return !s.unfinished
		}
	}
}

// Next returns the next statement that is not empty, or io.EOF after the last, which needs no semicolon.
// An error ends the script.
func (s *Splitter) Next() (Statement, error) {
	line, found := s.skipToStatement()
	terminated := found && s.readStatement()
	if !terminated && (!found || !errors.Is(s.input.err, io.EOF)) {
		return Statement{}, s.input.err
	}
	s.unfinished = !terminated
	return Statement{Text: string(bytes.TrimRight(s.text, " \t\n")), Line: line, skipped: s.skipped}, nil
}

// skip drops n bytes of input, and keep moves them to the statement.
func (s *Splitter) skip(n int) {
	for ; n > 0 && s.input.has(0); n-- {
		if c := s.input.pop(); c == '\n' {
			s.line, s.column = s.line+1, 0
		} else if utf8.RuneStart(c) {
			s.column++
		}
	}
}

func (s *Splitter) keep(n int) {
	for ; n > 0 && s.input.has(0); n-- {
		s.text = append(s.text, s.input.at(0))
		s.skip(1)
	}
	if len(s.text) > MaxStatementSize {
		s.input.abort(errTooLarge)
	}
}

// skipToStatement drops what comes before a statement, except its indentation, which its columns count.
func (s *Splitter) skipToStatement() (line int, found bool) {
	const byteOrderMark = "\ufeff"
	s.text = s.text[:0]
	for indenting := s.input.previous == 0; s.input.has(0); {
		s.skipped = s.column - len(s.text)
		switch c := s.input.at(0); {
		case c == '\n':
			s.skip(1)
			s.text, indenting = s.text[:0], true
		case isBlank(c) && indenting:
			s.keep(1)
		case isBlank(c) || c == ';':
			s.skip(1)
		case s.input.startsWith(byteOrderMark):
			s.skip(len(byteOrderMark))
			s.column--
		case s.input.startsWith("--"):
			s.skipLineComment()
		case s.input.startsWith("/*"):
			line, start := s.line, len(s.text)
			if !s.keepBlockComment() {
				return line, true // for the parser to refuse
			}
			s.text = s.text[:start]
		default:
			return s.line, true
		}
	}
	return 0, false
}

// readStatement reads up to a semicolon, and reports whether there was one.
func (s *Splitter) readStatement() bool {
	start := len(s.text)
	if s.input.startsWith("!") {
		s.keep(1)
	} else {
		for isWordByte(s.input.at(0)) {
			s.keep(1)
		}
	}
	first := strings.ToLower(string(s.text[start:]))
	raw := isCommand(first)
	for s.input.has(0) {
		switch c := s.input.at(0); {
		case c == ';':
			s.skip(1)
			return true
		case s.input.startsWith(`\;`):
			s.skip(1)
			s.keep(1)
		case raw && first != "!" && s.atRawComment(), !raw && s.input.startsWith("--"):
			s.skipLineComment()
		case raw:
			s.keepRaw()
		case c == '\'' || c == '"' || c == '`':
			s.keepQuoted(c)
		case s.input.startsWith("/*"):
			s.keepBlockComment()
		default:
			s.keep(1)
		}
	}
	return false
}

func (s *Splitter) skipLineComment() {
	for s.input.has(0) && s.input.at(0) != '\n' {
		s.skip(1)
	}
}

func (s *Splitter) keepBlockComment() (closed bool) {
	s.keep(len("/*"))
	for s.input.has(0) {
		if s.input.startsWith("*/") {
			s.keep(len("*/"))
			return true
		}
		s.keep(1)
	}
	return false
}

func (s *Splitter) keepQuoted(quote byte) {
	s.keep(1)
	for s.input.has(0) && s.input.at(0) != quote {
		if s.input.at(0) == '\\' && quote != '`' {
			s.keep(1)
		}
		s.keep(1)
	}
	s.keep(1)
}

// atRawComment tells a comment in a raw command from an --option or a value such as a--b.
func (s *Splitter) atRawComment() bool {
	return isBlank(s.input.previous) && s.input.startsWith("--") && (s.input.previous == '\n' || isBlank(s.input.at(2)))
}

// keepRaw keeps the quoted text that comes next in a raw command, or else one byte.
func (s *Splitter) keepRaw() {
	for size := s.rawQuoteSize(); size > 1; size-- {
		if s.input.startsWith(`\;`) {
			s.skip(1)
		} else {
			s.keep(1)
		}
	}
	s.keep(1)
}

func (s *Splitter) rawQuoteSize() int {
	quote := s.input.at(0)
	if quote != '\'' && quote != '"' || isWordByte(s.input.previous) || s.input.previous == '\\' {
		return 0
	}
	for i := 1; s.input.has(i) && s.input.at(i) != '\n'; i++ {
		if s.input.at(i) == quote && s.input.at(i-1) != '\\' {
			return i + 1
		}
	}
	return 0
}
