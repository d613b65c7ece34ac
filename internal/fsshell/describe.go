package fsshell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
)

// The block store keeps no owners or permissions. Listings show those of a new HDFS, for scripts that cut columns.
const (
	group        = "supergroup"
	fileMode     = "rw-r--r--"
	folderMode   = "rwxr-xr-x"
	minSizeWidth = 10
)

func (sh *shell) owner() string { return cmp.Or(sh.Resolver.User, dfs.CurrentUser()) }

func replication(f dfs.File) int {
	if f.IsDir {
		return 0
	}
	return max(1, f.Replication)
}

func (sh *shell) list(args []string) error {
	return sh.visit(args, func(it item) error {
		if !it.IsDir || sh.flags["d"] {
			sh.printEntry(it, minSizeWidth)
			return nil
		}
		return sh.listFolder(it)
	})
}

func (sh *shell) listFolder(folder item) error {
	children, err := sh.children(folder)
	if err != nil {
		return err
	}
	if sh.flags["t"] {
		slices.SortStableFunc(children, func(a, b item) int { return b.ModTime.Compare(a.ModTime) })
	} else if sh.flags["S"] {
		slices.SortStableFunc(children, func(a, b item) int { return cmp.Compare(b.Size, a.Size) })
	}
	if sh.flags["r"] {
		slices.Reverse(children)
	}
	if len(children) > 0 && !sh.flags["R"] && !sh.flags["C"] {
		sh.printf("Found %d items\n", len(children))
	}
	width := minSizeWidth
	for _, child := range children {
		width = max(width, len(sh.size(child.Size)))
	}
	for _, child := range children {
		if sh.printEntry(child, width); child.IsDir && sh.flags["R"] {
			if err := sh.listFolder(child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (sh *shell) printEntry(it item, sizeWidth int) {
	if sh.flags["C"] {
		sh.printf("%s\n", it.shown)
		return
	}
	mode, replicas := "-"+fileMode, strconv.Itoa(replication(it.File))
	if it.IsDir {
		mode, replicas = "d"+folderMode, "-"
	}
	sh.printf("%s %3s %s %s %*s %s %s\n", mode, replicas, sh.owner(), group, sizeWidth, sh.size(it.Size), it.ModTime.Local().Format("2006-01-02 15:04"), it.shown)
}

type totals struct{ folders, files, bytes, stored int64 }

func (sh *shell) total(top item) (t totals, err error) {
	err = sh.walk(top, func(it item) error {
		if it.IsDir {
			t.folders++
		} else {
			t.files, t.bytes, t.stored = t.files+1, t.bytes+it.Size, t.stored+it.Size*int64(replication(it.File))
		}
		return nil
	})
	return t, err
}

func (sh *shell) diskUsage(args []string) error {
	var rows [][]string
	if sh.flags["v"] {
		rows = append(rows, []string{"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"})
	}
	err := sh.visit(args, func(it item) (err error) {
		parts := []item{it}
		if it.IsDir && !sh.flags["s"] {
			parts, err = sh.children(it)
		}
		for _, part := range parts {
			t, err := sh.total(part)
			if err != nil {
				return err
			}
			rows = append(rows, []string{sh.size(t.bytes), sh.size(t.stored), part.shown})
		}
		return err
	})
	sh.printTable(rows, false)
	return err
}

// diskFree counts each disk once, however many nodes it holds.
func (sh *shell) diskFree([]string) error {
	nodes, err := sh.Catalog.Nodes()
	if err != nil {
		return err
	}
	var size, used, free int64
	counted := map[int64]bool{}
	for _, n := range nodes {
		if used += n.Bytes; n.Fault == nil && !counted[n.Device] {
			size, free, counted[n.Device] = size+n.Space.Total, free+n.Space.Free, true
		}
	}
	sh.printTable([][]string{
		{"Filesystem", "Size", "Used", "Available", "Use%"},
		{dfs.StorePath("/").String(), sh.size(size), sh.size(used), sh.size(free), fmt.Sprintf("%.0f%%", 100*float64(used)/float64(max(1, size)))},
	}, true)
	return nil
}

func (sh *shell) count(args []string) error {
	const quotas, counts = "%12s %15s %15s %15s ", "%12s %12s %18s %s\n"
	if sh.flags["v"] {
		if sh.flags["q"] {
			sh.printf(quotas, "QUOTA", "REM_QUOTA", "SPACE_QUOTA", "REM_SPACE_QUOTA")
		}
		sh.printf(counts, "DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE", "PATHNAME")
	}
	return sh.visit(args, func(it item) error {
		t, err := sh.total(it)
		if err != nil {
			return err
		}
		if sh.flags["q"] {
			sh.printf(quotas, "none", "inf", "none", "inf")
		}
		sh.printf(counts, sh.size(t.folders), sh.size(t.files), sh.size(t.bytes), it.shown)
		return nil
	})
}

func (sh *shell) stat(args []string) error {
	format := "%y"
	if len(args) > 1 && strings.Contains(args[0], "%") {
		format, args = args[0], args[1:]
	}
	return sh.visit(args, func(it item) error {
		kind, mode, octal := "regular file", fileMode, "644"
		if it.IsDir {
			kind, mode, octal = "directory", folderMode, "755"
		}
		when, millis := it.ModTime.UTC().Format(time.DateTime), fmt.Sprint(it.ModTime.UnixMilli())
		sh.printf("%s\n", strings.NewReplacer(
			"%n", strings.TrimPrefix(it.Path.Base(), "/"), "%b", fmt.Sprint(it.Size), "%F", kind, "%o", fmt.Sprint(it.BlockSize),
			"%r", fmt.Sprint(replication(it.File)), "%y", when, "%Y", millis, "%x", when, "%X", millis,
			"%u", sh.owner(), "%g", group, "%A", mode, "%a", octal, "%%", "%",
		).Replace(format))
		return nil
	})
}

func (sh *shell) test(args []string) error {
	if len(sh.flags) != 1 {
		return fmt.Errorf("give one test flag\nUsage: %s", sh.command.usage())
	}
	items, err := sh.expand(sh.view, sh.Resolver.Resolve, args[0])
	if errors.Is(err, catalog.ErrNotFound) || slices.ContainsFunc(items, func(it item) bool {
		return sh.flags["d"] && !it.IsDir || sh.flags["f"] && it.IsDir || sh.flags["s"] && it.Size == 0 || sh.flags["z"] && it.Size > 0
	}) {
		return ErrFalse
	}
	return err
}
