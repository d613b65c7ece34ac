package complete

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// words is a statement cut up loosely, in lower case. The parser cannot do it: the statement is unfinished.
// A qualified name is one word, without its backticks, and all that is kept of a string is its quote.
type words []string

// at returns a word, or "" if there is none. Negative positions count from the end.
func (w words) at(i int) string {
	if i < 0 {
		i += len(w)
	}
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

func (w words) has(word string) bool { return slices.Contains(w, word) }

func isNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '.' || c == '`' || c >= utf8.RuneSelf
}

// scan returns the words of text, and the string or comment that is open at its end, if any.
func scan(text string) (all words, open string) {
	for text != "" {
		size := 1
		switch c := text[0]; {
		case c == '\'' || c == '"':
			for ; size < len(text) && text[size] != c; size++ {
				if text[size] == '\\' {
					size++
				}
			}
			if size++; size > len(text) {
				return all, text
			}
			all = append(all, "'")
		case strings.HasPrefix(text, "--"):
			if size = strings.IndexByte(text, '\n'); size < 0 {
				return all, text
			}
		case isNameByte(c):
			for size < len(text) && isNameByte(text[size]) {
				size++
			}
			all = append(all, strings.ToLower(strings.ReplaceAll(text[:size], "`", "")))
		case c > ' ':
			all = append(all, text[:1])
		}
		text = text[size:]
	}
	return all, ""
}

// lastStatement drops the words up to the last semicolon.
func (w words) lastStatement() words {
	for i, word := range slices.Backward(w) {
		if word == ";" {
			return w[i+1:]
		}
	}
	return w
}

// enclosing returns the position of the latest word that is wanted, outside any brackets that have been closed.
func (w words) enclosing(wanted func(string) bool) int {
	depth := 0
	for i, word := range slices.Backward(w) {
		switch {
		case depth == 0 && wanted(word):
			return i
		case word == ")":
			depth++
		case word == "(" && depth > 0:
			depth--
		}
	}
	return -1
}

// longestFrom is how many words back a comma looks for its clause.
const longestFrom = 100

// expectsTable reports whether a table's name comes next.
func (w words) expectsTable() bool {
	switch w.at(-1) {
	case "from", "join", "into", "table", "describe", "desc", "formatted", "extended", "partitions", "exists", "tblproperties":
		return w.at(-1) != "desc" || len(w) == 1
	case "view":
		return w.at(-2) != "lateral"
	case ",":
		recent := w[max(0, len(w)-longestFrom):]
		clause := recent.enclosing(func(word string) bool { return among(word, "from select where by having lateral (") })
		return clause >= 0 && recent[clause] == "from"
	}
	return false
}

// reference is a table that a statement names.
type reference struct{ database, table, alias string }

// mostReferences bounds the work that each keystroke does in a very long statement.
const mostReferences = 50

func (w words) references() (found []reference) {
	for i := 0; i < len(w) && len(found) < mostReferences; i++ {
		if w[i] == "" || !isNameByte(w[i][0]) || !w[:i].expectsTable() {
			continue
		}
		r := reference{table: w[i], alias: w.at(i + 1)}
		if database, table, ok := strings.Cut(w[i], "."); ok {
			r.database, r.table = database, table
		}
		if r.alias == "as" {
			r.alias = w.at(i + 2)
		}
		found = append(found, r)
	}
	return found
}

func among(word, list string) bool {
	for other := range strings.FieldsSeq(list) {
		if other == word {
			return true
		}
	}
	return false
}
