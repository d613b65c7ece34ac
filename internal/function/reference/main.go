// Reference writes docs/functions.md from the registry of built-in functions.
package main

//go:generate go run .

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/builtin"
)

const (
	path = "../../../docs/functions.md"
	head = `<!-- Generated from the function registry by "make generate". Do not edit. -->

# Functions

` + "`SHOW FUNCTIONS` lists these, and `DESCRIBE FUNCTION name` prints one. Names ignore case.\n\n"
)

func main() {
	if err := os.WriteFile(path, []byte(page()), 0o644); err != nil {
		log.Fatal(err)
	}
}

// Markdown ends a cell at a bar even within code. Outside code it gives a few more characters a meaning.
var (
	code  = strings.NewReplacer("|", `\|`, "\n", " ")
	prose = strings.NewReplacer("|", `\|`, "\n", " ", `\`, `\\`, "*", `\*`, "<", `\<`, "$", `\$`)
)

func page() string {
	var contents, sections strings.Builder
	for _, family := range builtin.Registry().Families() {
		anchor := strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(family.Title))
		fmt.Fprintf(&contents, "- [%s](#%s)\n", family.Title, anchor)
		fmt.Fprintf(&sections, "\n## %s\n\n| Usage | Meaning |\n|---|---|\n", family.Title)
		byName := func(a, b function.Function) int { return strings.Compare(a.Name, b.Name) }
		for _, f := range slices.SortedFunc(slices.Values(family.Functions), byName) {
			help := prose.Replace(f.Help)
			if len(f.Aliases) > 0 {
				help += " Also `" + code.Replace(strings.Join(f.Aliases, "`, `")) + "`."
			}
			fmt.Fprintf(&sections, "| `%s` | %s |\n", code.Replace(f.Usage), help)
		}
	}
	return head + contents.String() + sections.String()
}
