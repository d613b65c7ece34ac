package swap

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// step is a rename, or with no From a new folder.
type step struct {
	From, To string
	// Inode keeps undoing away from what the step has not touched. It is that of what is moved, or of
	// what a new folder replaces; 0 if that does not exist before the first step.
	Inode uint64
}

// journal is written before the first step. It is a gob because file names need not be UTF-8.
type journal struct {
	Version    int
	Generation uint64 // the commit that makes the steps stand
	Steps      []step
	Trash      []string
}

// Apply durably makes the changes, on behalf of the commit of a generation. Whether or not it succeeds,
// Settle must follow.
func (p *Plan) Apply(journalPath string, generation uint64) error {
	if err := Settle(p.disk, journalPath, generation-1); err != nil {
		return err
	}
	j := journal{Version: dfs.FormatVersion, Generation: generation, Steps: p.steps}
	for _, n := range p.trash {
		j.Trash = append(j.Trash, n.path())
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(j); err != nil {
		return err
	}
	if err := disk.WriteAt(p.disk, journalPath, os.O_CREATE|os.O_TRUNC, data.Bytes(), 0); err != nil {
		return err
	}
	if err := errors.Join(disk.SyncAll(p.disk, append(p.unsynced, journalPath, path.Dir(journalPath)))...); err != nil {
		return err
	}
	for _, s := range p.steps {
		if err := s.apply(p.disk); err != nil {
			return err
		}
	}
	var folders []string
	for n := range p.touched {
		folders = append(folders, n.path())
	}
	return errors.Join(disk.SyncAll(p.disk, folders)...)
}

func (s step) apply(d disk.FS) error {
	if s.From == "" {
		return disk.EnsureDir(d, s.To)
	}
	if _, err := d.Lstat(s.To); err == nil {
		return &fs.PathError{Op: "rename to", Path: s.To, Err: fs.ErrExist}
	}
	return d.Rename(s.From, s.To)
}

// undo does nothing unless the step has been made and not yet undone.
func (s step) undo(d disk.FS) error {
	info, err := d.Lstat(s.To)
	switch {
	case disk.IsMissing(err):
		return nil
	case err != nil:
		return err
	case s.From == "":
		return s.undoMkdir(d, info)
	case s.Inode != 0 && s.Inode != disk.Inode(info):
		return nil
	}
	if _, err := d.Lstat(s.From); !disk.IsMissing(err) {
		return err
	}
	return d.Rename(s.To, s.From)
}

// undoMkdir leaves a folder that holds anything, or that is the old one which the new was to replace.
func (s step) undoMkdir(d disk.FS, info fs.FileInfo) error {
	if !info.IsDir() || disk.Inode(info) == s.Inode {
		return nil
	}
	if entries, err := d.ReadDir(s.To); err != nil || len(entries) > 0 {
		return err
	}
	return d.Remove(s.To)
}

// Settle finishes the journalled changes if their generation has been committed, and otherwise undoes them.
// It can be interrupted and repeated.
func Settle(d disk.FS, journalPath string, committed uint64) error {
	data, err := disk.ReadFile(d, journalPath)
	if disk.IsMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	var j journal
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&j) != nil {
		j = journal{} // torn, so no step has been made
	}
	if err := dfs.CheckVersion(journalPath, j.Version); err != nil {
		return err
	}
	if j.Generation <= committed {
		j.finish(d, journalPath)
		return nil
	}
	if err := j.undo(d); err != nil {
		return fmt.Errorf("cannot undo an unfinished change to the local disk: %w; fix that, or delete %s to leave the files as they are", err, journalPath)
	}
	// The generation will be used again, so this journal must not come back.
	return errors.Join(d.Remove(journalPath), d.Sync(path.Dir(journalPath)))
}

// finish keeps the journal for another try if it fails. What stays is hidden, and no reason to stop.
func (j *journal) finish(d disk.FS, journalPath string) {
	var err error
	for _, name := range j.Trash {
		err = errors.Join(err, disk.RemoveAll(d, name))
	}
	if err == nil && syncParents(d, j.Trash) == nil {
		_ = d.Remove(journalPath)
	}
}

func (j *journal) undo(d disk.FS) error {
	var names []string
	for _, s := range slices.Backward(j.Steps) {
		if err := s.undo(d); err != nil {
			return err
		}
		if names = append(names, s.To); s.From != "" {
			names = append(names, s.From)
		}
	}
	return syncParents(d, names)
}

func syncParents(d disk.FS, names []string) error {
	folders := make([]string, len(names))
	for i, name := range names {
		folders[i] = path.Dir(name)
	}
	slices.Sort(folders)
	return errors.Join(slices.DeleteFunc(disk.SyncAll(d, slices.Compact(folders)), disk.IsMissing)...)
}
