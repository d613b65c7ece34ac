package dfs

import (
	"context"
	"os"
	"slices"

	"github.com/skepdb/skep/dfs/disk"
)

// maxCarried is how many bytes of blocks a log record may carry. Up to here, writing them again costs less
// than syncing their replicas and folders, which would triple the time of a small INSERT.
const maxCarried = 32 << 10

// CarriedBlock is a tiny block with its bytes. The commit log holds it until its replicas have been synced.
type CarriedBlock struct {
	Block
	Data []byte `json:"data"`
}

// MayBeCarried reports whether b is small enough to travel in the log.
func (b Block) MayBeCarried() bool { return b.Size <= maxCarried }

// Carry returns a commit's new blocks with their bytes, or nil if they are too large in all.
func (s *Store) Carry(blocks []Block) ([]CarriedBlock, error) {
	var size int64
	for _, b := range blocks {
		if size += b.Size; size > maxCarried {
			return nil, nil
		}
	}
	var carried []CarriedBlock
	for _, b := range blocks {
		r, data := s.openBlock(b), make([]byte, b.Size)
		_, err := r.ReadAt(data, 0)
		if r.Close(); err != nil {
			return nil, err
		}
		carried = append(carried, CarriedBlock{b, data})
	}
	return carried, nil
}

// Land makes carried blocks durable without the log, rewriting any replica that a power cut has taken.
func (s *Store) Land(blocks []CarriedBlock) error {
	stranded, _ := s.land(blocks)
	for i, b := range stranded { // readers and upkeep will find them there
		stranded[i].Nodes = slices.Concat(b.Nodes, s.Targets(b.Block))
	}
	_, err := s.land(stranded)
	return err
}

// land returns the blocks that have no durable replica, and why.
func (s *Store) land(blocks []CarriedBlock) (stranded []CarriedBlock, err error) {
	round := newSyncRound()
	for _, b := range blocks {
		for _, name := range b.Nodes {
			if n := s.node(name); n.isHung() {
				continue
			} else if err := s.rewrite(b, n); err != nil {
				round.fail(n.blockPath(b.ID), err)
			} else {
				round.add(n.blockPath(b.ID), n.blocksDir())
			}
		}
	}
	round.run(s.disk)
	for _, b := range blocks {
		if failure := s.checkDurable(b.Block, round); failure != nil {
			stranded, err = append(stranded, b), failure
		}
	}
	return stranded, err
}

func (s *Store) rewrite(b CarriedBlock, n *node) error {
	if s.Verify(context.Background(), b.Block, n.name) == nil {
		return nil
	}
	var sums chunkSums
	sums.add(b.Data)
	return disk.WriteAt(s.disk, n.blockPath(b.ID), os.O_CREATE, slices.Concat(b.Data, sums.trailer(b.ID)), 0)
}
