package numeric

import (
	"fmt"
	"strings"
)

// pattern is a parsed pattern of Java's DecimalFormat, in the US locale.
type pattern struct {
	positive, negative   affixes
	minWhole, maxWhole   int
	minPlaces, maxPlaces int
	group                int // digits between commas, or 0
	exponentDigits       int // 0 without an exponent
	shift                int // 2 for per cent, 3 for per mille
	alwaysPoint          bool
}

type affixes struct{ prefix, suffix string }

const digitMarks = "#0,."

func parsePattern(text string) (p pattern, err error) {
	if text == "" {
		return pattern{negative: affixes{prefix: "-"}, maxPlaces: maxPlaces, group: 3}, nil
	}
	var body, rest string
	p.positive, body, rest = p.cutSubpattern(text)
	if p.negative = p.positive; len(rest) > 1 && rest[0] == ';' {
		p.negative, _, rest = new(pattern).cutSubpattern(rest[1:])
	}
	if p.negative == p.positive {
		p.negative.prefix = "-" + p.negative.prefix
	}
	if rest != "" && rest != ";" || strings.Count(text, "'")%2 != 0 || !p.parseDigits(body) {
		return p, fmt.Errorf("format_number cannot use the pattern %q; write one such as '#,##0.00'", text)
	}
	return p, nil
}

func (p *pattern) cutSubpattern(text string) (around affixes, body, rest string) {
	around.prefix, text = p.cutAffix(text)
	if rest = strings.TrimLeft(text, digitMarks); strings.HasPrefix(rest, "E0") {
		rest = strings.TrimLeft(rest[1:], "0")
	}
	body = text[:len(text)-len(rest)]
	around.suffix, rest = p.cutAffix(rest)
	return around, body, rest
}

// cutAffix reads the literal text before or after the digits.
func (p *pattern) cutAffix(text string) (affix, rest string) {
	var b strings.Builder
	quoted, doubled := false, false
	for i, c := range text {
		switch {
		case doubled:
			doubled = false
		case c == '\'':
			doubled = strings.HasPrefix(text[i:], "''")
			quoted = quoted == doubled
			continue
		case quoted:
		case strings.ContainsRune(digitMarks+";", c):
			return b.String(), text[i:]
		case c == '%':
			p.shift = 2
		case c == '‰':
			p.shift = 3
		case c == '¤':
			c = '$'
		}
		b.WriteRune(c)
	}
	return b.String(), ""
}

func (p *pattern) parseDigits(body string) bool {
	body, exponent, _ := strings.Cut(body, "E")
	whole, fraction, hasPoint := strings.Cut(body, ".")
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		if p.group = len(whole) - comma - 1; p.group == 0 {
			return false
		}
	}
	whole = strings.ReplaceAll(whole, ",", "")
	p.minWhole, p.maxWhole, p.exponentDigits = strings.Count(whole, "0"), len(whole), len(exponent)
	p.minPlaces, p.maxPlaces, p.alwaysPoint = strings.Count(fraction, "0"), len(fraction), hasPoint && fraction == ""
	if hasPoint && p.minWhole+p.minPlaces == 0 { // one digit beside the point is always shown
		if p.minWhole = min(p.maxWhole, 1); p.maxWhole == 0 {
			p.minPlaces = min(p.maxPlaces, 1)
		}
	}
	return !strings.Contains(whole, "0#") && !strings.Contains(fraction, "#0") && !strings.ContainsAny(fraction, ",.")
}
