// Package complete finds what may be typed next in an unfinished statement.
package complete

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	prompt "github.com/c-bata/go-prompt"

	"github.com/skepdb/skep/internal/fsshell"
	"github.com/skepdb/skep/internal/shell/editor"
)

// Names is what a session knows. An empty database is the current one.
type Names interface {
	Databases() []string
	Tables(database string) []string
	Columns(database, table string) []string
	Functions() []string
	// Usage returns a function's signature, or "".
	Usage(function string) string
	Settings() []string
	Setting(key string) string
	// Files lists a folder of the block store. The names of folders end in a slash.
	Files(folder string) []string
}

// Completer completes HiveQL, and the prompt's own commands.
type Completer struct {
	Names
	// Commands holds the words that may follow each command.
	Commands map[string][]string
}

// choices gathers what can replace a word.
type choices struct {
	editor.Completion
	seen map[string]bool
}

// add offers those of the names that start with the word, after lead.
func (c *choices) add(lead string, names []string, describe func(string) string) {
	for _, name := range names {
		if text := lead + name; hasPrefixFold(text, c.Word) && !c.seen[text] {
			c.seen[text] = true
			c.Choices = append(c.Choices, prompt.Suggest{Text: text, Description: describe(name)})
		}
	}
}

func as(description string) func(string) string { return func(string) string { return description } }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// addKeywords offers them in the case that the word has.
func (c *choices) addKeywords(list string) {
	if list == "" {
		return
	} else if c.Word != "" && c.Word == strings.ToLower(c.Word) {
		list = strings.ToLower(list)
	}
	c.add("", strings.Split(strings.ReplaceAll(list, "\n", ""), ","), as(""))
}

// Complete returns the choices at the cursor, the likeliest first.
func (r Completer) Complete(before, after string) editor.Completion {
	c := &choices{seen: map[string]bool{}}
	start := len(before)
	for start > 0 && isNameByte(before[start-1]) {
		start--
	}
	c.Word = before[start:]
	earlier, open := scan(before[:start])
	earlier = earlier.lastStatement()
	switch first := earlier.at(0); {
	case strings.HasPrefix(open, "--"):
	case open != "":
		c.Word = open[1:] + c.Word
		r.quotedPath(c, earlier)
	case among(first, "dfs source ! add"):
		c.Word = before[strings.LastIndexAny(before, " \n")+1:]
		r.barePath(c, earlier)
	case among(first, "set reset"):
		if !earlier.has("=") {
			c.add("", r.Settings(), r.Setting)
		}
	case first == "":
		c.addKeywords(statements)
		c.add("", slices.Sorted(maps.Keys(r.Commands)), as("command"))
	case r.Commands[first] != nil:
		if c.add("", r.Commands[first], as("")); first == "help" {
			c.add("", r.Functions(), r.Usage)
		}
	default:
		later, _ := scan(after)
		if end := slices.Index(later, ";"); end >= 0 {
			later = later[:end]
		}
		r.sql(c, earlier, slices.Concat(earlier, words{""}, later))
	}
	return c.Completion
}

func (r Completer) sql(c *choices, earlier, whole words) {
	qualifier, _, qualified := strings.Cut(c.Word, ".")
	switch previous := earlier.at(-1); {
	case among(previous, "use database schema"), earlier.at(0) == "show" && earlier.at(1) == "tables":
		c.add("", r.Databases(), as("database"))
	case previous == "function":
		c.add("", r.Functions(), r.Usage)
	case earlier.expectsTable() && qualified:
		c.add(qualifier+".", r.Tables(strings.ToLower(qualifier)), as("table"))
	case earlier.expectsTable():
		c.add("", r.Tables(""), as("table"))
		c.addKeywords(following(earlier))
		for _, database := range r.Databases() {
			c.add("", []string{database + "."}, as("database"))
		}
	case following(earlier) != "":
		c.addKeywords(following(earlier))
	case qualified:
		for _, t := range whole.references() {
			if strings.EqualFold(qualifier, t.alias) || strings.EqualFold(qualifier, t.table) {
				c.add(qualifier+".", r.Columns(t.database, t.table), as("column of "+t.table))
			}
		}
	default:
		if earlier.endsValue() {
			c.addKeywords(clauses)
		}
		for _, t := range whole.references() {
			c.add("", r.Columns(t.database, t.table), as("column of "+t.table))
		}
		if c.Word != "" {
			c.addKeywords(clauses + "," + keywords)
			c.add("", r.Functions(), r.Usage)
		}
	}
	if bracket := earlier.enclosing(func(word string) bool { return word == "(" }); bracket > 0 {
		c.Hint = r.Usage(earlier[bracket-1])
	}
}

func (r Completer) quotedPath(c *choices, earlier words) {
	switch previous := earlier.at(-1); {
	case strings.HasPrefix(c.Word, "file://"):
		c.Word = strings.TrimPrefix(c.Word, "file://")
		c.addPaths(localFiles)
	case earlier.expectsTable(), earlier.at(-2) == "local", previous == "using":
		c.addPaths(localFiles)
	case among(previous, "inpath location directory"):
		c.addPaths(r.Files)
	}
}

func (r Completer) barePath(c *choices, earlier words) {
	switch first := earlier.at(0); {
	case first == "add" && len(earlier) == 1:
		c.addKeywords("FILE")
	case first == "dfs" && len(earlier) <= 2:
		c.add("", fsshell.Names(), as(""))
	case first == "dfs":
		if c.addPaths(r.Files); among(earlier.at(2), "put get getmerge appendtofile movefromlocal copyfromlocal copytolocal") {
			c.addPaths(localFiles)
		}
	default:
		c.addPaths(localFiles)
	}
}

func (c *choices) addPaths(list func(folder string) []string) {
	folder, name := filepath.Split(c.Word)
	c.add(folder, slices.DeleteFunc(list(folder), func(other string) bool { return name == "" && other[0] == '.' }), as(""))
}

func localFiles(folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		if names = append(names, entry.Name()); entry.IsDir() {
			names[len(names)-1] += "/"
		}
	}
	return names
}
