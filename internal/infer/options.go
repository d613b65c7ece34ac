package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser"
)

// options is an OPTIONS clause that has been checked.
type options map[string]string

// The prefixes of options that end with a column's name.
const (
	typeOf       = "type."
	dateFormatOf = "date_format."
)

// rule returns what an option's value must be, or "" if it is that.
type rule func(value string) (wanted string)

func ruleOf(key string) rule {
	switch key {
	case "format":
		return oneOf("csv", "tsv", "json", "jsonl", "native", "parquet", "orc", "avro", "sequencefile")
	case "compression":
		return oneOf("none", "gzip", "zstd", "bzip2", "deflate", "snappy", "lz4")
	case "delimiter":
		return character(1)
	case "quote", "escape":
		return character(0)
	case "header":
		return func(value string) string {
			return wantedUnless(isCount(value) || isFlag(value) == "", "'true', 'false' or a number of rows")
		}
	case "skip", "footer":
		return func(value string) string { return wantedUnless(isCount(value), "a number of rows") }
	case "decimal":
		return oneOf(".", ",")
	case "date_order":
		return oneOf("dmy", "mdy")
	case "trim", "parallel":
		return isFlag
	case "malformed":
		return oneOf("error", "null", "skip")
	}
	return nil
}

var optionNames = []string{
	"format", "compression", "encoding", "delimiter", "quote", "escape", "skip", "header", "footer", "columns",
	"null", "trim", "decimal", "date_order", "malformed", "parallel",
}

func wantedUnless(ok bool, wanted string) string {
	if ok {
		return ""
	}
	return wanted
}

func oneOf(values ...string) rule {
	return func(value string) string {
		return wantedUnless(slices.Contains(values, value), "one of '"+strings.Join(values, "', '")+"'")
	}
}

func isFlag(value string) string { return oneOf("true", "false")(value) }

func character(least int) rule {
	return func(value string) string {
		return wantedUnless(len(value) >= least && len(value) <= 1, "one ASCII character")
	}
}

func isCount(value string) bool {
	_, err := strconv.ParseUint(value, 10, 30)
	return err == nil
}

func parseOptions(given map[string]string) options {
	o := options{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value := given[key]
		if check := ruleOf(key); check != nil {
			if len(value) > 1 {
				value = strings.ToLower(value)
			}
			if wanted := check(value); wanted != "" {
				fault.Raisef("the option '%s' is %q, but must be %s", key, given[key], wanted)
			}
		} else if !slices.Contains(optionNames, key) && !strings.HasPrefix(key, typeOf) && !strings.HasPrefix(key, dateFormatOf) {
			_, column, _ := strings.Cut(key, ".")
			fault.Raisef("there is no option '%s'%s (the options are %s, %sCOLUMN and %sCOLUMN)", key,
				suggest.Hint(key, slices.Concat(optionNames, []string{typeOf + column, dateFormatOf + column})),
				strings.Join(optionNames, ", "), typeOf, dateFormatOf)
		}
		o[key] = value
	}
	return o
}

// count returns an option that is a number of rows, or -1 if it is not given.
func (o options) count(key string) int {
	if n, err := strconv.Atoi(strings.NewReplacer("true", "1", "false", "0").Replace(o[key])); err == nil {
		return n
	}
	return -1
}

// typeOf returns the type that the options give a column, or nil.
func (o options) typeOf(column string) *types.Type {
	if name, ok := o[typeOf+column]; ok {
		t, err := parser.ParseType(name)
		if err != nil {
			fault.Raisef("the option '%s%s' is %q, which is no type: %s", typeOf, column, name, err.Error())
		}
		return t
	}
	switch pattern := o[dateFormatOf+column]; {
	case pattern == "":
		return nil
	case strings.ContainsAny(pattern, "Hhms"):
		return types.Timestamp
	}
	return types.Date
}

// requireColumns refuses an option for a column that is not there.
func (o options) requireColumns(columns []types.Field) {
	for key := range o {
		if _, name, ok := strings.Cut(key, "."); ok && indexOf(columns, name) < 0 {
			fault.Raisef("the option '%s' names no column%s", key, suggest.Hint(name, namesOf(columns)))
		}
	}
}

// Clause returns the table's options as they are written after a path.
func (t *Table) Clause() string {
	rank := func(key string) uint { return uint(slices.Index(optionNames, key)) } // a column's come last
	keys := slices.Sorted(maps.Keys(t.Options))
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	for i, key := range keys {
		keys[i] = quoted(key) + "=" + quoted(t.Options[key])
	}
	return "OPTIONS (" + strings.Join(keys, ", ") + ")"
}

// quoted returns a HiveQL literal.
func quoted(text string) string {
	b := []byte{'\''}
	for _, c := range []byte(text) {
		switch {
		case c == '\'' || c == '\\':
			b = append(b, '\\', c)
		case c == '\t':
			b = append(b, `\t`...)
		case c < ' ':
			b = fmt.Appendf(b, `\%03o`, c)
		default:
			b = append(b, c)
		}
	}
	return string(b) + "'"
}
