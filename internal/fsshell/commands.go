package fsshell

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/internal/suggest"
)

type command struct {
	name        string
	flags       string // those that mean nothing here are accepted, and left out of arguments
	arguments   string
	least, most int // arguments; most is 0 for any number
	run         func(*shell, []string) error
	help        string
}

// anyFlags passes a command's flags on as arguments.
const anyFlags = "*"

func (c *command) usage() string { return strings.TrimSpace("dfs -" + c.name + " " + c.arguments) }

var aliases = map[string]string{
	"copyFromLocal": "-put", "copyToLocal": "-get", "lsr": "-ls -R", "rmr": "-rm -r", "dus": "-du -s",
	"chown": "-chmod", "chgrp": "-chmod", "usage": "-help",
}

func commands() []*command {
	return []*command{
		{"ls", "C d h R t S r q u", "[-C] [-d] [-h] [-R] [-t] [-S] [-r] [PATH...]", 0, 0, (*shell).list, "List files: -C paths only, -d folders themselves, -R recursively, by time (-t) or size (-S), -r reversed."},
		{"put", "f p l d", "[-f] LOCAL... DEST", 1, 0, (*shell).put, "Copy local files, or standard input (-), in. -f replaces files."},
		{"moveFromLocal", "f", "[-f] LOCAL... DEST", 2, 0, (*shell).moveFromLocal, "Like -put, then delete the local files."},
		{"get", "f p crc ignoreCrc", "[-f] PATH... LOCAL", 1, 0, (*shell).get, "Copy files out. -f replaces files."},
		{"getmerge", "nl skip-empty-file", "[-nl] [-skip-empty-file] PATH... LOCAL", 2, 0, (*shell).getMerge, "Join the files in folders into one local file. -nl ends each with a newline."},
		{"appendToFile", "", "LOCAL... DEST", 2, 0, (*shell).appendToFile, "Add local files, or standard input (-), to the end of a file."},
		{"cat", "ignoreCrc", "PATH...", 1, 0, (*shell).cat, "Print files."},
		{"text", "ignoreCrc", "PATH...", 1, 0, (*shell).text, "Print compressed or binary files as text."},
		{"head", "", "PATH", 1, 1, (*shell).head, "Print a file's first kilobyte."},
		{"tail", "f", "[-f] PATH", 1, 1, (*shell).tail, "Print a file's last kilobyte. -f goes on with what is appended."},
		{"mkdir", "p", "[-p] PATH...", 1, 0, (*shell).mkdir, "Make folders. -p makes those above too, and accepts those that exist."},
		{"touchz", "", "PATH...", 1, 0, (*shell).touchz, "Make empty files."},
		{"cp", "f p d", "[-f] PATH... DEST", 2, 0, (*shell).copy, "Copy files and folders. -f replaces files."},
		{"mv", "", "PATH... DEST", 2, 0, (*shell).move, "Move or rename, within one file system."},
		{"rm", "f r R skipTrash safely", "[-f] [-r] PATH...", 1, 0, (*shell).remove, "Delete files, or with -r folders. -f ignores missing ones. There is no trash."},
		{"rmdir", ignoreNonEmpty, "[--ignore-fail-on-non-empty] PATH...", 1, 0, (*shell).removeDir, "Delete empty folders."},
		{"du", "s h v x", "[-s] [-h] [-v] [PATH...]", 0, 0, (*shell).diskUsage, "Show sizes, without and with replicas. -s sums each PATH."},
		{"df", "h", "[-h]", 0, 0, (*shell).diskFree, "Show the block store's capacity."},
		{"count", "h v q x", "[-h] [-v] [-q] [PATH...]", 0, 0, (*shell).count, "Count folders, files and bytes."},
		{"stat", "", "[FORMAT] PATH...", 1, 0, (*shell).stat, "Print %n name, %b size, %F kind, %o block size, %r replication, %y or %Y time."},
		{"test", "d e f s z r w", "-[defsz] PATH", 1, 1, (*shell).test, "Exit with 0 if PATH is a folder, exists, is a file, is not empty, is empty."},
		{"setrep", "R w", "N PATH...", 2, 0, (*shell).setReplication, "Change the number of replicas, and wait for it."},
		{"chmod", anyFlags, "...", 0, 0, (*shell).changePermissions, "Like -chown and -chgrp, does nothing: the block store has one user."},
		{"help", anyFlags, "[COMMAND...]", 0, 0, (*shell).help, "Show this."},
	}
}

func lookUp(word string) (*command, error) {
	var names []string
	for _, c := range commands() {
		if word == "-"+c.name {
			return c, nil
		}
		names = append(names, "-"+c.name)
	}
	return nil, fmt.Errorf("%s: unknown command%s; dfs -help lists them", word, suggest.Hint(word, names))
}

func (sh *shell) help(args []string) error {
	shown := commands()
	if len(args) > 0 {
		shown = nil
	}
	for _, name := range args {
		name = strings.TrimPrefix(name, "-")
		if expansion, ok := aliases[name]; ok {
			name = strings.Fields(expansion)[0][1:]
		}
		c, err := lookUp("-" + name)
		if err != nil {
			return err
		}
		shown = append(shown, c)
	}
	for _, c := range shown {
		sh.printf("%s\n    %s\n", c.usage(), c.help)
	}
	return nil
}
