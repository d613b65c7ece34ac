package materialize

import (
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/warehouse"
)

// Queries skip the hidden folder, and it moves and goes with the view's own.
const (
	hiddenFolder = "_incremental"
	ledgerName   = hiddenFolder + "/ledger.json"
)

const ledgerVersion = 1

// ledger says what a view was made from, and which files hold it. It is committed together with those.
type ledger struct {
	Version int `json:"version"`
	// Signature is empty if nothing was kept.
	Signature string  `json:"signature,omitempty"`
	Inputs    []input `json:"inputs,omitempty"`
	// Files is the view's rows and states, by their paths from its folder.
	Files map[string]ownFile `json:"files"`
}

type ownFile struct {
	Size int64 `json:"size"`
	Rows int64 `json:"rows"`
	// Lasts marks rows that the next rebuild adds to, and does not replace.
	Lasts bool `json:"lasts,omitempty"`
}

// contents is the files in a view's folder, by their paths from it.
type contents map[string]dfs.File

func contentsOf(s *warehouse.Scope, folder dfs.Path) contents {
	found := contents{}
	for _, f := range slices.Concat(s.Files(folder), s.Files(folder.Join(hiddenFolder))) {
		name, _ := f.Path.Rel(folder)
		found[name] = f
	}
	return found
}

func (c contents) equal(other contents) bool {
	return maps.EqualFunc(c, other, func(a, b dfs.File) bool {
		return a.Size == b.Size && a.ModTime.Equal(b.ModTime) && a.Inode == b.Inode && a.Identity() == b.Identity()
	})
}

// ledger returns nil unless there is one that this version of skep reads, and that describes the other files.
func (c contents) ledger(store *dfs.Store) *ledger {
	file, ok := c[ledgerName]
	if !ok {
		return nil
	}
	reader := store.Open(file)
	defer reader.Close()
	var l ledger
	if json.Unmarshal(fault.Must(io.ReadAll(io.NewSectionReader(reader, 0, file.Size))), &l) != nil || l.Version != ledgerVersion || len(l.Files) != len(c)-1 {
		return nil
	}
	for name, f := range l.Files {
		if c[name].Path.IsZero() || c[name].Size != f.Size {
			return nil
		}
	}
	return &l
}
