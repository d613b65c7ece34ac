package shell

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/parser"
)

// helpFile is topics, each after a line "# name". What is indented by four spaces is HiveQL, which the tests run.
//
//go:embed help.txt
var helpFile string

const topicMark, exampleIndent = "# ", "    "

func helpTopics() (topics []string) {
	for line := range strings.Lines(helpFile) {
		if name, ok := strings.CutPrefix(line, topicMark); ok {
			topics = append(topics, strings.TrimSpace(name))
		}
	}
	return topics
}

func helpText(topic string) string {
	_, text, _ := strings.Cut(helpFile, topicMark+topic+"\n")
	text, _, _ = strings.Cut(text, "\n"+topicMark)
	return text
}

func (r *repl) painted(help string) string {
	lines := strings.Split(help, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, exampleIndent) {
			lines[i] = r.console.out.palette.Accent.Paint(line)
		}
	}
	return strings.Join(lines, "\n")
}

func (r *repl) help(ctx context.Context, args []string) error {
	topic, topics := "help", helpTopics()
	if len(args) > 0 {
		topic = args[0]
	}
	switch functions := r.session.Functions(); {
	case slices.Contains(topics, topic):
		fmt.Print(r.painted(helpText(topic)))
		return nil
	case slices.Contains(functions, topic):
		return r.execute(ctx, parser.Statement{Text: "DESCRIBE FUNCTION `" + topic + "`", Line: 1})
	default:
		return fmt.Errorf("there is no help on %s%s", topic, suggest.Hint(topic, append(topics, functions...)))
	}
}
