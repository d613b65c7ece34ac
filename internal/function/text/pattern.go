package text

import (
	"bytes"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/javaregex"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func patternFunctions() []function.Function {
	return []function.Function{
		{Name: "like", Usage: "str LIKE pattern", Scalar: bindLike,
			Help: "Tests all of str against a pattern in which % stands for any text and _ for one character. A backslash escapes either."},
		{Name: "likeany", Usage: "str LIKE ANY (pattern, ...)", Scalar: bindLikeMany(true),
			Help: "Tests whether str is LIKE any of the patterns."},
		{Name: "likeall", Usage: "str LIKE ALL (pattern, ...)", Scalar: bindLikeMany(false),
			Help: "Tests whether str is LIKE all of the patterns."},
		{Name: "rlike", Aliases: []string{"regexp"}, Usage: "str RLIKE regexp", Scalar: withRegexp(bindRlike),
			Help: "Tests whether any part of str matches a Java regular expression."},
		{Name: "regexp_extract", Usage: "regexp_extract(str, regexp[, group])", Scalar: withRegexp(bindRegexpExtract),
			Help: "Returns a group of the first match, by default group 1; group 0 is the whole match. Empty if nothing matches."},
		{Name: "regexp_replace", Usage: "regexp_replace(str, regexp, replacement)", Scalar: withRegexp(bindRegexpReplace),
			Help: "Replaces every match. In the replacement, $1 and ${name} stand for groups."},
		{Name: "split", Usage: "split(str, regexp)", Scalar: withRegexp(bindSplit),
			Help: "Returns the array of the parts of str between the matches, empty ones included."},
		{Name: "str_to_map", Usage: "str_to_map(str[, between_pairs[, after_key]])", Scalar: withRegexp(bindStrToMap),
			Help: "Splits str into a map. The delimiters are regular expressions, by default ',' and ':'."},
	}
}

type regexps = function.Compiled[*javaregex.Pattern]

// withRegexp binds a function whose second argument is a regular expression.
func withRegexp(bind func(*function.Call, *regexps) (*function.Scalar, error)) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		patterns, err := function.Compile(c, 1, javaregex.Compile)
		if err != nil {
			return nil, err
		}
		return bind(c, patterns)
	}
}

func bindRlike(c *function.Call, patterns *regexps) (*function.Scalar, error) {
	return c.Bind(types.Boolean, function.Rows(function.Boolean, func(args []*vector.Vector, row int) (bool, bool) {
		// In Hive the empty pattern matches nothing.
		return args[1].Spans()[row].Len() > 0 && patterns.At(args, row).Find(args[0].String(row)), true
	}), 0, types.String, types.String)
}

func bindRegexpExtract(c *function.Call, patterns *regexps) (*function.Scalar, error) {
	return c.Bind(types.String, function.Substrings(func(s []byte, args []*vector.Vector, row int) (start, end int) {
		pattern, group := patterns.At(args, row), 1
		if !pattern.Find(s) {
			return 0, 0
		}
		if len(args) > 2 {
			group = int(args[2].Ints()[row])
		}
		if group < 0 || group > pattern.Groups() {
			fault.Raisef("regexp_extract: '%s' has no group %d; put brackets round a part of it, or ask for group 0, the whole match", args[1].String(row), group)
		}
		return pattern.Group(group)
	}), 1, types.String, types.String, types.Int)
}

func bindRegexpReplace(c *function.Call, patterns *regexps) (*function.Scalar, error) {
	var (
		latest      *javaregex.Pattern
		template    string
		replacement javaregex.Replacement
	)
	byClass := func(args []*vector.Vector, row int) *byteMap {
		members, repeats := patterns.At(args, row).Class()
		if members == nil || bytes.ContainsAny(args[2].String(row), `$\`) {
			return nil
		}
		return replacing(func(c byte) bool { return members[c] }, repeats, args[2].String(row))
	}
	return c.Bind(types.String, orByteMap(c, byClass, func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		if pattern := patterns.At(args, row); pattern != latest || template != string(args[2].String(row)) {
			latest, template = pattern, string(args[2].String(row))
			replacement = pattern.Replacement(template)
		}
		return latest.ReplaceAll(dst, args[0].String(row), replacement), true
	}), 0, types.String, types.String, types.String)
}
