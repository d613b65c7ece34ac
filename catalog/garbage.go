package catalog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skepdb/skep/dfs"
)

const (
	// blocksPerRecord keeps a record of garbage well within the size that Badger stores inline.
	blocksPerRecord = 4096
	// tidyPatience is how long Close waits for other processes before it leaves the tidying to them.
	tidyPatience = 50 * time.Millisecond
	// quickSweepSize is the size of catalog up to which a sweep is too quick to delay an exit.
	quickSweepSize = 1 << 20
)

// replaced is blocks that no generation from this one on names.
type replaced struct {
	Generation uint64      `json:"generation"`
	Blocks     []dfs.Block `json:"blocks"`
}

func (tx *Tx) recordGarbage() error {
	generation, serial := tx.batch.Generation(), 0
	for blocks := range slices.Chunk(tx.garbage, blocksPerRecord) {
		serial++
		if err := put(tx, key(garbage, fmt.Sprintf("%016x", generation), fmt.Sprint(serial)), replaced{generation, blocks}); err != nil {
			return err
		}
	}
	return nil
}

// collect deletes the replaced blocks that no process reads any more.
func (c *Catalog) collect() error {
	s := c.Snapshot()
	defer s.Release()
	entries, err := s.keys.Scan(garbage)
	if len(entries) == 0 {
		return err
	}
	sessions, err := c.store.Sessions()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if _, done := c.collected.Load(e.Key); done {
			continue
		}
		r, err := decode[replaced](e.Value)
		if err != nil || r.Generation > sessions.OldestPin {
			return err
		}
		for _, b := range r.Blocks {
			c.store.RemoveReplicas(b)
		}
		c.collected.Store(e.Key, true)
	}
	return nil
}

// tidy is the upkeep that even the shortest session does, if it is quick. Whatever fails waits for the next.
func (c *Catalog) tidy() {
	ctx, cancel := context.WithTimeout(context.Background(), tidyPatience)
	defer cancel()
	if c.collect() != nil {
		return
	}
	for range c.collected.Range {
		_ = c.Update(ctx, func(*Tx) error { return nil })
		break
	}
}
