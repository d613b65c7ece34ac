package javaregex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/skepdb/skep/internal/fault"
)

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	switch {
	case p.accept("A"):
		return anchored(textStart)
	case p.accept("z"):
		return anchored(textEnd)
	case p.accept("Z"):
		return p.lineEnd(false)
	case p.accept("b"):
		return anchored(wordEdge)
	case p.accept("B"):
		return anchored(notWordEdge)
	case p.accept("G"):
		return irregular(`(?:\G`)
	case p.accept("R"):
		return irregular(`(?>\r\n|[\n-\r\u0085\u2028\u2029]`)
	case p.accept("k<"):
		return p.reference(fault.Must(groupNamed(p.names, p.until(">"))))
	case p.rest != "" && p.rest[0] >= '1' && p.rest[0] <= '9':
		var group int
		group, p.rest = cutGroupNumber(p.rest, len(p.names))
		return p.reference(group)
	}
	if set := p.escapedSet(); set != nil {
		return &node{set: set}
	}
	c := p.escapedChar()
	return &node{set: p.cased(c, c)}
}

func groupNamed(names []string, name string) (int, error) {
	if i := slices.Index(names, name); i >= 0 && name != "" {
		return i + 1, nil
	}
	return 0, fmt.Errorf("no group is named %s", name)
}

// cutGroupNumber takes one digit, and more for as long as they name one of the groups.
func cutGroupNumber(text string, groups int) (group int, rest string) {
	group, rest = int(text[0]-'0'), text[1:]
	for rest != "" && rest[0]-'0' <= 9 && 10*group+int(rest[0]-'0') <= groups {
		group, rest = 10*group+int(rest[0]-'0'), rest[1:]
	}
	return group, rest
}

func (p *parser) reference(group int) *node {
	switch {
	case group > len(p.names):
		return &node{} // matches nothing
	case p.flags&ignoreCase != 0:
		return irregular(fmt.Sprintf(`(?i:\k<%d>`, group))
	}
	return irregular(fmt.Sprintf(`(?:\k<%d>`, group))
}

// escapedSet reads an escape that stands for many characters, if there is one.
func (p *parser) escapedSet() charSet {
	before, wide := p.rest, p.flags&unicodeClasses != 0
	var set charSet
	letter := p.next()
	switch letter {
	case 'd', 'D':
		set = namedSet("Digit", wide)
	case 's', 'S':
		set = namedSet("Space", wide)
	case 'w', 'W':
		set = namedSet("Word", wide)
	case 'h', 'H':
		set = setOf("  \t\t\u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")
	case 'v', 'V':
		set = setOf("\n\r" + lineBreaks)
	case 'p', 'P':
		name := string(p.next())
		if name == "{" {
			name = p.until("}")
		}
		if set = namedSet(name, wide); len(set) == 0 {
			fault.Raisef(`skep knows no property \p{%s}; list its characters in [ ]`, name)
		}
	default:
		p.rest = before
		return nil
	}
	if unicode.IsUpper(letter) {
		return set.complement()
	}
	return set
}

func (p *parser) escapedChar() rune {
	c := p.next()
	if i := strings.IndexRune("tnrfae", c); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case c == 'c':
		return p.next() ^ 64
	case c == '0':
		digits := min(len(p.rest)-len(strings.TrimLeft(p.rest, "01234567")), 3)
		if digits == 3 && p.rest[0] > '3' {
			digits--
		}
		return code(p.take(digits), 8)
	case c == 'x' && p.accept("{"):
		return code(p.until("}"), 16)
	case c == 'x':
		return code(p.take(2), 16)
	case c == 'u':
		if c = code(p.take(4), 16); c >= 0xd800 && c < 0xdc00 && strings.HasPrefix(strings.ToLower(p.rest), `\ud`) {
			return utf16.DecodeRune(c, code(p.take(6)[2:], 16))
		}
	case c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)):
		fault.Raisef(`\%c is no escape that Java has`, c)
	}
	return c
}

func (p *parser) take(n int) string {
	before := p.rest
	for range n {
		p.next()
	}
	return before[:len(before)-len(p.rest)]
}

func code(digits string, base int) rune {
	c, err := strconv.ParseUint(digits, base, 31)
	if err != nil || c > unicode.MaxRune {
		fault.Raisef("%q is not the code of a character", digits)
	}
	return rune(c)
}

// class reads what follows a [.
func (p *parser) class() charSet {
	p.descend()
	negated := p.accept("^")
	allowed := charSet{}.complement()
	var members charSet
	for first := true; ; first = false {
		switch {
		case !p.more():
			fault.Raisef(`a [ has no ]; write \\[ in SQL to match one`)
		case !first && p.accept("]"):
			if members != nil {
				allowed = allowed.intersect(union(members))
			}
			if p.depth--; negated {
				return allowed.complement()
			}
			return allowed
		case p.accept("&&"):
			if members != nil {
				allowed, members = allowed.intersect(union(members)), nil
			}
		case p.accept("["):
			members = append(members, p.class()...)
		default:
			members = append(members, p.classMember()...)
		}
	}
}

func (p *parser) classMember() charSet {
	first := p.next()
	if first == '\\' {
		if set := p.escapedSet(); set != nil {
			return set
		}
		first = p.escapedChar()
	}
	last := first
	if !strings.HasPrefix(p.rest, "-]") && !strings.HasPrefix(p.rest, "-[") && p.accept("-") {
		if last = p.next(); last == '\\' {
			last = p.escapedChar()
		}
		if last < first {
			fault.Raisef("the range %c-%c is in the wrong order", first, last)
		}
	}
	return p.cased(first, last)
}
