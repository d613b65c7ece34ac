package parser

import (
	"strings"

	"github.com/skepdb/skep/parser/ast"
)

// isCommand reports whether a statement that starts with this word, in lower case, is raw text and not SQL.
func isCommand(word string) bool {
	switch word {
	case "!", "set", "reset", "dfs", "source", "add", "list", "delete":
		return true
	}
	return false
}

// spelling returns the next token as the source has it, in lower case.
func (p *parser) spelling() string { return strings.ToLower(p.scanner.text[p.pos():p.token.end]) }

func (p *parser) atCommand() bool { return isCommand(p.spelling()) }

// command parses a statement that takes the rest of the text as it is, or returns nil for any other.
func (p *parser) command() ast.Statement {
	if !p.atCommand() {
		return nil
	}
	first, rest := p.token, strings.TrimSpace(p.scanner.text[p.token.end:])
	words := strings.Fields(rest)
	if len(words) > 0 && (!first.is("set") || !strings.Contains(rest, "=")) {
		refuse(first, words[0])
	}
	p.token = token{} // the scanner must not read on
	required := func(what string) string {
		if rest == "" {
			fail(first.end, "expected %s", what)
		}
		return rest
	}
	switch first.text {
	case "set":
		return set(first.pos, rest)
	case "reset":
		if len(words) > 0 && words[0] == "-d" {
			words = words[1:]
		}
		return &ast.Reset{Pos: first.pos, Keys: words}
	case "dfs":
		return &ast.Dfs{Pos: first.pos, Text: rest}
	case "source":
		return &ast.RunScript{Pos: first.pos, Path: withoutQuotes(required("the path of a script"))}
	case "add", "list", "delete":
		required("FILE, JAR or ARCHIVE")
		return resource(first, words[0], words[1:])
	}
	return &ast.Shell{Pos: first.pos, Command: required("a command")}
}

func set(pos ast.Pos, text string) ast.Statement {
	if text == "-v" {
		return &ast.Set{Pos: pos}
	}
	if words := strings.Fields(text); len(words) == 3 && strings.EqualFold(words[0]+" "+words[1], "time zone") {
		return &ast.Set{Pos: pos, Key: "hive.local.time.zone", Value: withoutQuotes(words[2]), Assign: true}
	}
	key, value, assign := strings.Cut(text, "=")
	if assign && key == "" {
		fail(pos, "expected a key before =")
	}
	key = strings.TrimSpace(key)
	// Otherwise a lost semicolon would turn the next statement into a key, and skip it in silence.
	if strings.Contains(key, "\n") {
		fail(pos, "expected SET key=value, or a semicolon after the key")
	}
	return &ast.Set{Pos: pos, Key: key, Value: strings.TrimSpace(value), Assign: assign}
}

func resource(verb token, kind string, paths []string) ast.Statement {
	r := &ast.Resource{Pos: verb.pos, Verb: verb.text, Kind: strings.TrimSuffix(strings.ToLower(kind), "s")}
	if r.Kind != "file" && r.Kind != "jar" && r.Kind != "archive" {
		fail(verb, "expected FILE, JAR or ARCHIVE after %s", spell(verb.text))
	}
	if verb.is("add") && len(paths) == 0 {
		fail(verb, "expected a path to add")
	}
	// A path in quotes may hold spaces.
	for rest := strings.Join(paths, " "); rest != ""; rest = strings.TrimLeft(rest, " ") {
		separator := " "
		if rest[0] == '\'' || rest[0] == '"' {
			separator, rest = rest[:1], rest[1:]
		}
		var path string
		path, rest, _ = strings.Cut(rest, separator)
		r.Paths = append(r.Paths, path)
	}
	return r
}

func withoutQuotes(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '\'' || text[0] == '"') {
		return text[1:last]
	}
	return text
}
