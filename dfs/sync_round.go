package dfs

import (
	"errors"

	"github.com/skepdb/skep/dfs/disk"
)

// syncRound is a set of files and folders that are synced at once.
type syncRound struct {
	names []string
	errs  map[string]error
}

func newSyncRound() *syncRound { return &syncRound{errs: map[string]error{}} }

// fail records that a file was not even written.
func (r *syncRound) fail(name string, err error) { r.errs[name] = err }

func (r *syncRound) add(names ...string) {
	for _, name := range names {
		if _, ok := r.errs[name]; !ok {
			r.names, r.errs[name] = append(r.names, name), nil
		}
	}
}

func (r *syncRound) run(d disk.FS) {
	for i, err := range disk.SyncAll(d, r.names) {
		r.errs[r.names[i]] = err
	}
}

func (r *syncRound) result(file, folder string) error {
	return errors.Join(r.errs[file], r.errs[folder])
}

// checkDurable fails the nodes that could not sync their replica, so that upkeep replaces it.
func (s *Store) checkDurable(b Block, round *syncRound) error {
	var errs []error
	for _, name := range b.Nodes {
		n := s.node(name)
		err := round.result(n.blockPath(b.ID), n.blocksDir())
		if n.isHung() {
			err = n.health()
		} else if IsSyncedByWriter(b.Size) {
			_, err = s.disk.Stat(n.blockPath(b.ID))
		} else if err != nil && !disk.IsMissing(err) {
			n.fail(err)
		}
		if disk.IsFull(err) {
			return err
		} else if err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) == len(b.Nodes) {
		return errNotStored(b.ID, errs)
	}
	return nil
}
