package literal

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/types"
)

// Cause says why a field that FieldParser refused is probably not a value of t, and what to do, as a clause
// for an error message. column is the column's name, and firstLine whether the field is on its file's first line.
func Cause(field []byte, t *types.Type, column string, firstLine bool) string {
	field = Trim(field)
	switch {
	case bytes.HasPrefix(field, []byte("\ufeff")):
		return "it begins with a byte order mark; save the file as UTF-8 without one"
	case IsMissing(field) || isWord(field, "nan"):
		return fmt.Sprintf("it may stand for a missing value; if so, set the table property 'serialization.null.format'='%s'", field)
	case t.IsNumeric() && isAnyWord(bytes.TrimLeft(field, "+-"), "inf", "infinity"):
		return "only FLOAT and DOUBLE can be infinite"
	case column != "" && isWord(bytes.Trim(field, `"'`), column), firstLine && matches(`^["']?\pL[\pL\d_ ()./%-]*["']?$`, field):
		return "this looks like a header line; set the table property 'skip.header.line.count' to its line number"
	case matches(`^["']|["']$`, field):
		return "it has quotes; read quoted fields with ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
	}
	if cause := causeForType(field, t, column); cause != "" {
		return cause
	}
	if i := bytes.IndexAny(field, ",;|\t\x01"); i >= 0 {
		return fmt.Sprintf("it holds %q, which may be the file's real delimiter; check FIELDS TERMINATED BY", field[i])
	}
	return "check the column's type and the order of the columns, or declare the column STRING"
}

// IsMissing reports whether text is one of the ways in which people and programs write that there is no value.
func IsMissing(text []byte) bool {
	return isAnyWord(text, "na", "n/a", "n.a.", "#n/a", "none", "nil", "null", "-", "--", "–", "—", "?", `\n`)
}

const (
	withThousands    = `^[-+]?[1-9]\d{0,2}([,' _]\d{2,3})*[,' _]\d{3}(\.\d*)?$`
	withDecimalComma = `^[-+]?[\d. ]*\d,\d+$`
)

func causeForType(field []byte, t *types.Type, column string) string {
	switch {
	case t.IsNumeric() && matches(withThousands, field):
		return "it has a thousands separator; name that in the table property 'skep.thousands.separator'"
	case t.IsNumeric() && matches(withDecimalComma, field):
		return "it has a decimal comma; set the table property 'skep.decimal.separator'=','"
	case t.IsNumeric():
		return NumberCause(field, t)
	case t.IsTemporal():
		return dateCause(field, column)
	case t.Kind == types.KindBoolean && !bytes.ContainsFunc(field, unicode.IsPunct):
		return "a boolean is true or false, t or f, yes or no, or 1 or 0"
	}
	return ""
}

// NumberCause says why text is probably not a number of type t, or returns "" if it has no idea.
func NumberCause(text []byte, t *types.Type) string {
	_, outcome := decimal.Parse(text, 0)
	switch {
	case outcome == decimal.Rounded && t.IsInteger():
		return "it has a fraction; use DECIMAL or DOUBLE"
	case outcome != decimal.Malformed:
		return fmt.Sprintf("it is out of range for %s; use a wider type", t)
	case matches(withThousands, text):
		return "it has a thousands separator; read it as STRING and remove that with replace()"
	case matches(withDecimalComma, text):
		return "it has a decimal comma; read it as STRING and change that to a point with replace()"
	case matches(`^[-+(]?\p{Sc} ?-?[\d.,]+\)?$|^[-+]?[\d.,]+ ?[\p{Sc}%]$`, text):
		return "it has a currency or percent sign; read it as STRING and remove that with replace()"
	}
	return ""
}

func dateCause(field []byte, column string) string {
	const parse = "; read it as STRING and convert it with from_unixtime(%s)"
	switch _, spelled := parseMoment(field); {
	case matches(`^\d{9,}(\.\d+)?$`, field):
		return "it looks like a Unix time; read it as BIGINT and convert it with from_unixtime()"
	case spelled:
		return "there is no such date or time"
	case matches(`^\d\d?[-/.]\d\d?[-/.]\d\d`, field):
		separator, year := string(field[bytes.IndexAny(field, "-/.")]), "yy"
		if matches(`\d{4}`, field) {
			year = "yyyy"
		}
		return fmt.Sprintf("the order of day and month is ambiguous; give it in a table property, such as 'skep.date.format.%s'='%s'",
			column, strings.Join([]string{"d", "M", year}, separator))
	case bytes.ContainsAny(field, ",;|\t\x01"):
		return ""
	}
	return "it is not in the form yyyy-MM-dd[ HH:mm:ss]" + fmt.Sprintf(parse, "unix_timestamp(x, pattern)")
}

// matches compiles its pattern each time: it runs once, for an error, and start-up pays nothing.
func matches(pattern string, s []byte) bool { return regexp.MustCompile(pattern).Match(s) }
