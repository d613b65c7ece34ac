package javaregex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// charSet is sorted ranges that neither overlap nor touch.
type charSet []charRange

type charRange struct{ first, last rune }

// setOf returns the set whose ranges are given by each two characters of bounds.
func setOf(bounds string) charSet {
	var set charSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, charRange{pair[0], pair[1]})
	}
	return union(set)
}

func union(sets ...charSet) charSet {
	ranges := slices.Concat(sets...)
	slices.SortFunc(ranges, func(a, b charRange) int { return cmp.Compare(a.first, b.first) })
	merged := ranges[:0]
	for _, r := range ranges {
		if n := len(merged); n > 0 && r.first <= merged[n-1].last+1 {
			merged[n-1].last = max(merged[n-1].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s charSet) complement() charSet {
	var gaps charSet
	next := rune(0)
	for _, r := range s {
		if r.first > next {
			gaps = append(gaps, charRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, charRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s charSet) intersect(other charSet) charSet {
	return union(s.complement(), other.complement()).complement()
}

func (s charSet) contains(c rune) bool {
	i, _ := slices.BinarySearchFunc(s, c, func(r charRange, c rune) int { return cmp.Compare(r.last, c) })
	return i < len(s) && s[i].first <= c
}

// lastCased is the last character that has another case.
const lastCased = 0x1e943

// withCases adds the other cases of the characters up to limit, where those are within it too.
func (s charSet) withCases(limit rune) charSet {
	var others charSet
	for _, r := range s {
		for c := r.first; c <= min(r.last, limit); c++ {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, charRange{other, other})
				}
			}
		}
	}
	return union(s, others)
}

func setOfTables(tables ...*unicode.RangeTable) charSet {
	var set charSet
	add := func(first, last, stride rune) {
		if stride == 1 {
			set = append(set, charRange{first, last})
			return
		}
		for c := first; c <= last; c += stride {
			set = append(set, charRange{c, c})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(set)
}

// asciiClasses gives the ranges of the POSIX classes.
var asciiClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09",
	"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "  \t\t", "Cntrl": "\x00\x1f\x7f\x7f",
	"XDigit": "09afAF", "Space": "\t\r  ", "Word": "azAZ09__",
}

// blocks gives the ranges of the Unicode blocks that patterns most often name.
var blocks = map[string]string{
	"basiclatin": "\x00\x7f", "latin1supplement": "\u0080\u00ff", "latinextendeda": "\u0100\u017f",
	"latinextendedb": "\u0180\u024f", "combiningdiacriticalmarks": "\u0300\u036f", "greek": "\u0370\u03ff",
	"cyrillic": "\u0400\u04ff", "hebrew": "\u0590\u05ff", "arabic": "\u0600\u06ff", "devanagari": "\u0900\u097f",
	"thai": "\u0e00\u0e7f", "generalpunctuation": "\u2000\u206f", "currencysymbols": "\u20a0\u20cf",
	"cjksymbolsandpunctuation": "\u3000\u303f", "hiragana": "\u3040\u309f", "katakana": "\u30a0\u30ff",
	"cjkunifiedideographs": "\u4e00\u9fff", "hangulsyllables": "\uac00\ud7af",
	"halfwidthandfullwidthforms": "\uff00\uffef", "emoticons": "\U0001f600\U0001f64f",
}

// looseName drops what does not matter in the name of a property.
func looseName(name string) string {
	return strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(name))
}

// namedSet returns the set that \p{name} stands for, or nil. wide makes the POSIX classes cover all of Unicode.
func namedSet(name string, wide bool) charSet {
	if bounds, ok := asciiClasses[name]; ok {
		if set := unicodeProperty(looseName(name)); wide && set != nil {
			return set
		}
		return setOf(bounds)
	}
	if _, value, ok := strings.Cut(name, "="); ok {
		if name = "Is" + value; unicodeProperty(looseName(value)) == nil && unicode.Categories[value] == nil {
			name = "In" + value
		}
	}
	if block, ok := strings.CutPrefix(name, "In"); ok {
		return setOf(blocks[looseName(block)])
	}
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "Is"), "java")
	if table := unicode.Categories[bare]; table != nil {
		return setOfTables(table)
	}
	if bare == name {
		return nil
	}
	return unicodeProperty(looseName(bare))
}

func unicodeProperty(name string) charSet {
	switch name {
	case "letter":
		return setOfTables(unicode.L)
	case "alpha", "alphabetic":
		return setOfTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic)
	case "alnum":
		return union(unicodeProperty("alpha"), setOfTables(unicode.Nd))
	case "word":
		return union(unicodeProperty("alnum"), setOfTables(unicode.M, unicode.Pc, unicode.Join_Control))
	case "letterordigit":
		return setOfTables(unicode.L, unicode.Nd)
	case "lower", "lowercase":
		return setOfTables(unicode.Ll, unicode.Other_Lowercase)
	case "upper", "uppercase":
		return setOfTables(unicode.Lu, unicode.Other_Uppercase)
	case "digit":
		return setOfTables(unicode.Nd)
	case "punct", "punctuation":
		return setOfTables(unicode.P)
	case "cntrl", "control", "isocontrol":
		return setOfTables(unicode.Cc)
	case "space":
		return setOfTables(unicode.White_Space)
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Scripts, unicode.Properties} {
		for known, table := range tables {
			if strings.EqualFold(strings.ReplaceAll(known, "_", ""), name) {
				return setOfTables(table)
			}
		}
	}
	return nil
}
