package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skepdb/skep/internal/suggest"
)

// assignments is a flag that is given once for each KEY=VALUE. A value may hold commas.
type assignments map[string]string

func (a assignments) Set(text string) error {
	key, value, ok := strings.Cut(text, "=")
	if !ok || key == "" {
		return errors.New("expected KEY=VALUE")
	}
	a[key] = value
	return nil
}

func (assignments) String() string { return "" }
func (assignments) Type() string   { return "KEY=VALUE" }

// respell gives a second dash to Hive's long flags that have one, such as -hiveconf, but not those of dfs.
func respell(root *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); len(name) > 2 && name[0] == '-' && root.Flag(name[1:]) != nil {
			args[i] = "-" + arg
		} else if arg == "dfs" && !takesValue(root, args[max(0, i-1)]) {
			break
		}
	}
	return args
}

func takesValue(root *cobra.Command, arg string) bool {
	flag := root.Flag(strings.TrimPrefix(arg, "--"))
	return flag != nil && flag.NoOptDefVal == ""
}

// noArguments says what a stray argument was probably meant to be.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); err == nil {
		return fmt.Errorf("unexpected argument %q; to run a script, put -f before it", args[0])
	}
	if strings.ContainsAny(args[0], " \n") {
		return fmt.Errorf("unexpected argument %q; to run statements, put -e before them", args[0])
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return fmt.Errorf("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}
