package javaregex

import (
	"errors"
	"fmt"
	"strings"

	"github.com/skepdb/skep/internal/fault"
)

// maxReplaced is the longest result of ReplaceAll, which is the longest value that a vector holds.
const maxReplaced = 1 << 30

// Replacement is what ReplaceAll puts in place of each match.
type Replacement struct {
	parts []replacementPart
	err   error // as in Java, it counts only once there is a match
}

// replacementPart is some text, then a group unless that is negative.
type replacementPart struct {
	text  []byte
	group int
}

// Replacement reads Java's syntax, in which $1 and ${name} stand for groups and a backslash escapes.
func (p *Pattern) Replacement(template string) Replacement {
	var r Replacement
	var text []byte
	for rest := template; rest != ""; {
		var group int
		var err error
		c := rest[0]
		switch rest = rest[1:]; {
		case c == '$':
			group, rest, err = p.cutReference(rest)
			r.parts, text = append(r.parts, replacementPart{text, group}), nil
		case c != '\\':
			text = append(text, c)
		case rest == "":
			err = errors.New(`it ends in a backslash; write \\\\ in SQL for one`)
		default:
			text, rest = append(text, rest[0]), rest[1:]
		}
		if err != nil {
			return Replacement{err: fmt.Errorf("bad replacement '%s': %w", template, err)}
		}
	}
	r.parts = append(r.parts, replacementPart{text, -1})
	return r
}

func (p *Pattern) cutReference(text string) (group int, rest string, err error) {
	if name, rest, closed := strings.Cut(text, "}"); closed && text[0] == '{' {
		group, err = groupNamed(p.names, name[1:])
		return group, rest, err
	}
	if text == "" || text[0]-'0' > 9 {
		return 0, "", errors.New(`a $ names no group; write \\$ in SQL for a dollar sign`)
	}
	if group, rest = cutGroupNumber(text, p.Groups()); group > p.Groups() {
		err = fmt.Errorf("the pattern has no group %d", group)
	}
	return group, rest, err
}

// ReplaceAll appends text to dst, with every match replaced.
func (p *Pattern) ReplaceAll(dst, text []byte, with Replacement) []byte {
	at, limit := 0, len(dst)+maxReplaced
	for found := p.Find(text); found; found = p.FindNext() {
		fault.Check(with.err)
		start, end := p.Group(0)
		dst, at = append(dst, text[at:start]...), end
		for _, part := range with.parts {
			if dst = append(dst, part.text...); part.group >= 0 {
				if start, end := p.Group(part.group); start >= 0 {
					dst = append(dst, text[start:end]...)
				}
			}
			if len(dst) > limit {
				fault.Raisef("replacing '%s' gives a value over the limit of 1 GiB", p.source)
			}
		}
	}
	return append(dst, text[at:]...)
}
