package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/skepdb/skep"
	"github.com/skepdb/skep/internal/shell/editor"
	"github.com/skepdb/skep/internal/shell/output"
	"github.com/skepdb/skep/internal/shell/screen"
)

// command is something that only the prompt understands.
type command struct {
	name  string
	words func() []string // that may follow it
	run   func(*repl, context.Context, []string) error
}

func commands() []command {
	words := func(words ...string) func() []string { return func() []string { return words } }
	quit := func(*repl, context.Context, []string) error { return skep.ErrQuit }
	return []command{
		{"help", helpTopics, (*repl).help},
		{"chart", words("bar", "line"), (*repl).chart},
		{"format", output.Formats, (*repl).chooseFormat},
		{"pager", words("on", "off"), (*repl).choosePaging},
		{"counters", words(), (*repl).showCounters},
		{"edit", words(), (*repl).edit},
		{"quit", words(), quit},
		{"exit", words(), quit},
	}
}

func commandWords() map[string][]string {
	words := map[string][]string{}
	for _, c := range commands() {
		words[c.name] = c.words()
	}
	return words
}

// commandOf returns the command that text is, if any. As in other shells, a backslash or dot may come before it.
func commandOf(text string) (_ *command, args []string) {
	text = strings.TrimRight(strings.TrimSpace(text), "; ")
	if text == "" || strings.ContainsAny(text, ";\n") {
		return nil, nil
	}
	words, all := strings.Fields(strings.ToLower(text)), commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == strings.TrimLeft(words[0], `\.`) }); i >= 0 {
		return &all[i], words[1:]
	}
	return nil, nil
}

func (r *repl) chart(_ context.Context, args []string) error {
	switch {
	case r.columns == nil:
		return errors.New("chart draws the last result, so run a query first; help chart has an example")
	case r.rows > mostChartRows || !r.whole:
		return fmt.Errorf("a chart needs a whole result of at most %s; try GROUP BY or LIMIT", count(mostChartRows, "row"))
	}
	width, _ := screen.Size(os.Stdout)
	chart, err := output.Chart(r.columns, r.tables, args, output.Options{Width: width, Palette: r.console.out.palette})
	fmt.Print(chart)
	return err
}

func (r *repl) chooseFormat(_ context.Context, args []string) error {
	if len(args) > 0 {
		return r.Format.Set(strings.Join(args, " "))
	}
	fmt.Printf("Rows are printed as %s. The formats are %s.\n", r.Format, strings.Join(output.Formats(), ", "))
	return nil
}

func (r *repl) choosePaging(_ context.Context, args []string) error {
	switch choice := strings.Join(args, " "); {
	case choice != "on" && choice != "off":
		return errors.New("the command is pager on, or pager off")
	case choice == "on" && pagerCommand() == "":
		return errors.New("there is no pager: install less, or set $PAGER")
	default:
		r.paging = choice == "on"
		return nil
	}
}

func (r *repl) showCounters(context.Context, []string) error {
	if r.job == nil {
		return errors.New("no job has run yet")
	}
	r.console.out.say("", strings.Join(r.job.Explain(r.counters), "\n"))
	return nil
}

// edit leaves the edited statement at the prompt, to be looked at before it runs.
func (r *repl) edit(context.Context, []string) (err error) {
	r.draft, err = editor.External(r.ctx, r.lastText)
	return err
}
