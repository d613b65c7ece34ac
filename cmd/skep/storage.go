package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skepdb/skep"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fsshell"
	"github.com/skepdb/skep/internal/shell"
)

func (a *app) dfsCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "dfs -COMMAND [ARGUMENT]...",
		Short:              "Work with files in the block store, as hadoop fs does",
		DisableFlagParsing: true,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return fsshell.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
				args = []string{"-help"}
			}
			return a.withShell(func(s *shell.Shell) error { return s.Dfs(cmd.Context(), args) })
		},
	}
}

// upkeep makes a command of work on the catalog that returns what to print.
func (a *app) upkeep(use, short string, args int, work func(context.Context, *catalog.Catalog, []string) (string, error)) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(args),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withDB(func(db *skep.DB) error {
				report, err := work(cmd.Context(), db.Catalog(), args)
				_, printErr := fmt.Print(report)
				return closing(err, printErr)
			})
		},
	}
}

func printed(report fmt.Stringer, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return report.String(), nil
}

func (a *app) fsckCommand() *cobra.Command {
	var repair bool
	cmd := a.upkeep("fsck", "Check every replica, and fail unless all are intact", 0,
		func(ctx context.Context, c *catalog.Catalog, _ []string) (string, error) {
			report, err := c.Fsck(ctx, repair)
			if err == nil && !report.Healthy() {
				return report.String(), shell.ErrReported
			}
			return printed(report, err)
		})
	cmd.Flags().BoolVar(&repair, "repair", false, "restore missing and damaged replicas from intact ones")
	return cmd
}

func (a *app) nodesCommand() *cobra.Command {
	cmd := a.upkeep("nodes", "List or change the data nodes", 0,
		func(_ context.Context, c *catalog.Catalog, _ []string) (string, error) { return printed(c.Nodes()) })
	cmd.Args = noArguments
	cmd.AddCommand(
		a.upkeep("add DIR", "Make a new or empty folder a data node, and move its share of the blocks there", 1,
			func(ctx context.Context, c *catalog.Catalog, args []string) (string, error) {
				if _, err := c.AddNode(ctx, args[0]); err != nil {
					return "", err
				}
				return printed(c.Nodes())
			}),
		a.upkeep("remove NAME", "Move a data node's blocks to the others, and stop using it", 1,
			func(ctx context.Context, c *catalog.Catalog, args []string) (string, error) {
				if err := c.RemoveNode(ctx, args[0]); err != nil {
					return "", err
				}
				return printed(c.Nodes())
			}),
	)
	return cmd
}

func (a *app) recoverCommand() *cobra.Command {
	return a.upkeep("recover", "Rebuild a lost catalog from the data nodes", 0,
		func(ctx context.Context, c *catalog.Catalog, _ []string) (string, error) {
			return printed(c.Recover(ctx))
		})
}
