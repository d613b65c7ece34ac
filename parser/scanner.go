package parser

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xwb1989/sqlparser"

	"github.com/skepdb/skep/parser/ast"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a keyword or a name, in lower case
	quotedToken           // a name in backticks, in lower case and without them
	stringToken           // with its quotes and escapes
	numberToken           // in lower case, with its suffix
	symbolToken
)

type token struct {
	kind     tokenKind
	text     string
	pos, end ast.Pos
}

func (t token) Position() ast.Pos { return t.pos }

// is reports whether t is the given keyword or symbol.
func (t token) is(text string) bool {
	return t.text == text && (t.kind == wordToken || t.kind == symbolToken)
}

func (t token) isName() bool { return t.kind == wordToken || t.kind == quotedToken }

// scanner adapts sqlparser's Tokenizer, which is written for MySQL, to HiveQL. The Tokenizer finds where each token
// ends. The token's text comes from the source, because the two dialects escape differently.
type scanner struct {
	text      string
	tokenizer *sqlparser.Tokenizer
	last      token
	offset    int
	// queued is the second half of a token that is two in HiveQL.
	queued token
}

func newScanner(text string) scanner {
	return scanner{text: text, tokenizer: sqlparser.NewStringTokenizer(mask(text))}
}

// mask hides from the Tokenizer what is special only to MySQL, and keeps every offset.
func mask(text string) string {
	masked := []byte(text)
	for i, c := range masked {
		switch {
		case c == ':' || c == '@' || c == '#' || c == '?' || c == 0:
			masked[i] = ',' // any symbol of one byte
		case c == '!' && strings.HasSuffix(text[:i], "/*"):
			masked[i] = ' '
		case c >= utf8.RuneSelf:
			masked[i] = '_' // any letter
		}
	}
	return string(masked)
}

func (s *scanner) next() token {
	if s.queued.kind != endToken {
		s.last, s.queued = s.queued, token{}
	} else {
		s.last = s.scan()
	}
	return s.last
}

// step moves over one of the Tokenizer's tokens, and returns its kind and start.
func (s *scanner) step() (kind, start int) {
	start = s.offset
	for start < len(s.text) && isBlank(s.text[start]) {
		start++
	}
	kind, _ = s.tokenizer.Scan()
	s.offset = min(s.tokenizer.Position-1, len(s.text)) // it reads one byte ahead
	return kind, start
}

func (s *scanner) scan() token {
	kind, start := s.step()
	for kind == sqlparser.COMMENT && !strings.HasPrefix(s.text[start:], "//") {
		kind, start = s.step()
	}
	if start == len(s.text) {
		return token{pos: s.last.end, end: s.last.end}
	}
	t := token{text: s.text[start:s.offset], pos: ast.Pos(start), end: ast.Pos(s.offset)}
	switch first := t.text[0]; {
	case first == '\'' || first == '"':
		if kind == sqlparser.LEX_ERROR {
			fail(t, "this string has no closing %c", first)
		}
		t.kind = stringToken
	case first == '`':
		if kind == sqlparser.LEX_ERROR {
			fail(t, "this name is empty or has no closing `")
		}
		t.kind, t.text = quotedToken, strings.ToLower(unquoteName(t.text))
	case isDigit(first) || first == '.' && len(t.text) > 1:
		return s.number(t, kind == sqlparser.LEX_ERROR)
	case isWordByte(first):
		return word(t)
	case strings.HasPrefix(t.text, "/*"):
		fail(t, "this comment has no closing */")
	case kind == sqlparser.COMMENT || first == '#':
		fail(t, "a comment starts with -- or /*")
	default:
		return s.symbol(t)
	}
	return t
}

// number finishes a token that starts like a number. It may have a suffix (1L), or be a name (2nd_try, t.2nd_try).
func (s *scanner) number(t token, lettersFollow bool) token {
	if lettersFollow {
		s.step()
		t.text, t.end = s.text[t.pos:s.offset], ast.Pos(s.offset)
	}
	if t.text[0] == '.' && s.last.isName() && s.last.end == t.pos && lettersFollow {
		s.queued = word(token{text: t.text[1:], pos: t.pos + 1, end: t.end})
		return token{kind: symbolToken, text: ".", pos: t.pos, end: t.pos + 1}
	}
	lower := strings.ToLower(t.text)
	if _, _, ok := splitNumber(lower); !ok {
		return word(t)
	}
	t.kind, t.text = numberToken, lower
	return t
}

func word(t token) token {
	for i, r := range t.text {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			fail(t.pos+ast.Pos(i), "unexpected character %q; put a name that holds one in backticks", r)
		}
	}
	t.kind, t.text = wordToken, strings.ToLower(t.text)
	return t
}

// symbol gives each operator one spelling.
func (s *scanner) symbol(t token) token {
	t.kind = symbolToken
	switch t.text {
	case "=":
		if strings.HasPrefix(s.text[s.offset:], "=") {
			s.step()
			t.end++
		}
	case "!=":
		t.text = "<>"
	case "!":
		t.text = "not"
	case "&&":
		t.text = "and"
	case ">>": // the end of array<array<int>>
		s.queued = token{kind: symbolToken, text: ">", pos: t.pos + 1, end: t.end}
		t.text, t.end = ">", t.pos+1
	case "$":
		if strings.HasPrefix(s.text[s.offset:], "{") {
			fail(t, "this variable is not defined; define it with SET hivevar:name=value or --hivevar")
		}
	}
	return t
}

func unquoteName(quoted string) string {
	return strings.ReplaceAll(quoted[1:len(quoted)-1], "``", "`")
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || isDigit(c) || c >= utf8.RuneSelf
}
