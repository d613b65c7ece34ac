package catalog

import (
	"context"
	"slices"

	"github.com/skepdb/skep/dfs"
)

// disposal is what a sweep does with a block that the catalog does not know.
type disposal int

const (
	deleting disposal = iota
	quarantining
)

// leftovers is what a sweep has found, each Block with one node.
type leftovers struct {
	orphans []dfs.Block // staged by a session that has ended, and never published
	strays  []dfs.Block // extra replicas, from an interrupted move or a node that has come back
}

// sweep removes what crashes have left, and returns the number of replicas. The caller holds the upkeep lock.
//
// The order makes it safe. A session's lease precedes its blocks, so the writer of a reported block is
// either among the live sessions or gone for good; and once the log is settled, all that it committed is in
// the snapshot that follows.
func (s *survey) sweep(ctx context.Context, how disposal) (int, error) {
	sessions, err := s.store.Sessions()
	if err != nil {
		return 0, err
	}
	found, err := s.findLeftovers(s.snapshot, sessions)
	if err == nil && len(found.orphans)+len(found.strays)+len(sessions.Dead) > 0 {
		if err = s.Update(ctx, func(*Tx) error { return nil }); err == nil {
			settled := s.Snapshot()
			defer settled.Release()
			found, err = s.findLeftovers(settled, sessions)
		}
	}
	if err != nil {
		return 0, err
	}
	if how == deleting && !s.vouchesForCatalog(found) {
		found.orphans = nil
	}
	for _, b := range found.orphans {
		if how == deleting {
			s.store.RemoveReplicas(b)
		} else if err := s.store.Quarantine(b.ID, b.Nodes[0]); err != nil {
			return 0, err
		}
	}
	for _, b := range found.strays {
		s.store.RemoveReplicas(b)
	}
	for _, name := range sessions.Dead {
		if err := s.store.Bury(name); err != nil {
			return 0, err
		}
	}
	return len(found.orphans) + len(found.strays), nil
}

// sweepNow is sweep with a survey of its own.
func (c *Catalog) sweepNow(ctx context.Context, how disposal) (swept int, err error) {
	err = c.surveyed(func(s *survey) error {
		swept, err = s.sweep(ctx, how)
		return err
	})
	return swept, err
}

// vouchesForCatalog reports whether the log shows the catalog to be the latest: an absent node might know better.
func (s *survey) vouchesForCatalog(found leftovers) bool {
	if len(found.orphans) == 0 || len(s.held) < len(s.nodes) {
		return false
	}
	holders, _ := s.logHolders() // an error vouches for nothing
	return len(holders) > 0
}

func (s *survey) findLeftovers(view *Snapshot, sessions dfs.Sessions) (found leftovers, err error) {
	all := s.files
	if view != s.snapshot {
		if all, err = view.scanFiles(files); err != nil {
			return found, err
		}
	}
	named := map[dfs.BlockID][]string{} // nil where any replica may be needed
	for _, f := range all {
		for _, b := range f.Blocks {
			if named[b.ID] = nil; len(s.present(b)) >= s.wanted(f) {
				named[b.ID] = b.Nodes
			}
		}
	}
	replaced, err := view.replacedBlocks()
	for _, b := range replaced {
		named[b.ID] = nil
	}
	for node, report := range s.held {
		for id := range report {
			replica := dfs.Block{ID: id, Nodes: []string{node}}
			if nodes, known := named[id]; !known && !sessions.Live[id.Session()] {
				found.orphans = append(found.orphans, replica)
			} else if nodes != nil && !slices.Contains(nodes, node) {
				found.strays = append(found.strays, replica)
			}
		}
	}
	return found, err
}

// replacedBlocks returns the blocks that older snapshots may still read.
func (r *reader) replacedBlocks() ([]dfs.Block, error) {
	entries, err := r.keys.Scan(garbage)
	var blocks []dfs.Block
	for _, e := range entries {
		record, err := decode[replaced](e.Value)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, record.Blocks...)
	}
	return blocks, err
}
