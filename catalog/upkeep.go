package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

const (
	// scrubSlice is how many bytes of replicas one round verifies.
	scrubSlice = 64 << 20
	// replicaOverhead is what opening a replica costs, in bytes that could have been read instead.
	replicaOverhead = 64 << 10
	// restFactor keeps routine upkeep to half a percent of one core, whatever the size of the store.
	restFactor = 200
	// maxRest bounds the pause after a round that had much to copy.
	maxRest = 10 * time.Minute
	// stopPatience is how long Close waits for upkeep that is stuck on a disk.
	stopPatience = 100 * time.Millisecond
	// tidyPatience is how long Close waits for other processes before it leaves the tidying to them.
	tidyPatience = 50 * time.Millisecond
	// quickSweepSize is the size of catalog up to which a sweep is too quick to delay an exit.
	quickSweepSize = 1 << 20
)

// background is upkeep's goroutines.
type background struct {
	once    sync.Once
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (b *background) stop() {
	if b.once.Do(func() {}); b.cancel == nil {
		return
	}
	b.cancel()
	stopped := make(chan struct{})
	go func() {
		b.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopPatience):
	}
}

// StartUpkeep looks after the block store in the background until Close: it probes the nodes, copies
// blocks back to full replication, scrubs and collects garbage. It waits until the home has been used.
func (c *Catalog) StartUpkeep() { c.startUpkeep(dfs.HeartbeatInterval) }

func (c *Catalog) startUpkeep(interval time.Duration) {
	c.upkeep.once.Do(func() {
		var ctx context.Context
		ctx, c.upkeep.cancel = context.WithCancel(context.Background())
		every := func(do func()) {
			c.upkeep.running.Go(func() {
				for ticks := time.Tick(interval); ; {
					select {
					case <-ctx.Done():
						return
					case <-ticks:
						if c.db.IsUsed() {
							do()
						}
					}
				}
			})
		}
		every(c.store.Heartbeat)
		every(func() { _ = c.maintain(ctx) }) // what fails is tried again, and fsck reports it
	})
}

// schedule is shared by the processes of a home, in the upkeep lock's file.
type schedule struct {
	Due      time.Time   `json:"due"`
	Trouble  string      `json:"trouble"`  // at the last round; a change makes the next one due at once
	Scrubbed dfs.BlockID `json:"scrubbed"` // the scrubber goes through the blocks in order
}

// maintain runs a round of upkeep if one is due.
func (c *Catalog) maintain(ctx context.Context) error {
	if err := c.collect(); err != nil {
		return err
	}
	trouble, err := c.trouble()
	if err != nil {
		return err
	}
	return c.exclusively(ctx, func(lock disk.Lock) error {
		var plan schedule
		_ = json.NewDecoder(io.NewSectionReader(lock, 0, scrubSlice)).Decode(&plan) // without one, a round is due
		start := time.Now()
		if wait := plan.Due.Sub(start); wait > 0 && wait <= maxRest && trouble == plan.Trouble {
			return nil
		}
		err := c.surveyed(func(s *survey) error { return s.round(ctx, &plan) })
		if ctx.Err() != nil {
			return err
		}
		plan.Due, plan.Trouble = time.Now().Add(min(maxRest, restFactor*time.Since(start))), trouble
		return errors.Join(err, json.NewEncoder(io.NewOffsetWriter(lock, 0)).Encode(plan))
	})
}

// trouble names the nodes that are out and the sessions that have crashed.
func (c *Catalog) trouble() (string, error) {
	nodes, nodesErr := c.store.Nodes()
	sessions, err := c.store.Sessions()
	names := sessions.Dead
	for _, n := range nodes {
		if n.Fault != nil {
			names = append(names, n.Name)
		}
	}
	return fmt.Sprint(names), errors.Join(nodesErr, err)
}

func (s *survey) round(ctx context.Context, plan *schedule) error {
	after, upTo := plan.Scrubbed, s.scrubLimit(plan.Scrubbed)
	err := s.rearrange(ctx, func(f dfs.File, b dfs.Block) []string {
		if b.ID > after && (upTo == "" || b.ID <= upTo) {
			return s.restore(ctx, f, b, s.intact(ctx, b))
		}
		return s.restore(ctx, f, b, s.present(b))
	})
	if err != nil {
		return err
	}
	plan.Scrubbed = upTo
	if err := s.healLog(ctx); err != nil {
		return err
	}
	_, err = s.sweep(ctx, deleting)
	return err
}

// scrubLimit returns the last block of the next slice, or "" if the slice reaches the end.
func (s *survey) scrubLimit(after dfs.BlockID) dfs.BlockID {
	var blocks []dfs.Block
	for _, f := range s.files {
		blocks = append(blocks, f.Blocks...)
	}
	slices.SortFunc(blocks, func(a, b dfs.Block) int { return cmp.Compare(a.ID, b.ID) })
	var size int64
	for _, b := range blocks {
		if b.ID <= after {
			continue
		}
		if size += (b.Size + replicaOverhead) * int64(len(b.Nodes)); size >= scrubSlice {
			return b.ID
		}
	}
	return ""
}

// tidy is the upkeep that even the shortest session does, if it is quick. Whatever fails waits for the next.
func (c *Catalog) tidy() {
	ctx, cancel := context.WithTimeout(context.Background(), tidyPatience)
	defer cancel()
	if c.collect() != nil {
		return
	}
	if sessions, _ := c.store.Sessions(); len(sessions.Dead) > 0 && c.wrote.Load() && c.db.Size() <= quickSweepSize {
		_ = c.exclusively(ctx, func(disk.Lock) error {
			_, err := c.sweepNow(ctx, deleting)
			return err
		})
	}
	for range c.collected.Range {
		_ = c.Update(ctx, func(*Tx) error { return nil })
		break
	}
}
