package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// concurrentChecks is how many blocks fsck reads at once: enough to keep a few disks busy.
const concurrentChecks = 8

// FsckReport is the state of the block store, after the repair if one was asked for.
type FsckReport struct {
	Files, Blocks int
	Bytes         int64
	Damage        []Damage
	Nodes         []dfs.NodeInfo
	LogCopies     int // nodes that hold the whole commit log
	Repaired      int // blocks
	Swept         int // replicas that crashes had left
}

// Damage is a block that lacks its full replication.
type Damage struct {
	Path   dfs.Path
	Block  dfs.BlockID
	Intact []string // nodes
	Wanted int
	Faults []string // "node2: missing"
}

// Healthy reports whether every block is intact at its full replication, and the commit log too.
func (r *FsckReport) Healthy() bool { return len(r.Damage) == 0 && !r.logIsShort() }

func (r *FsckReport) logIsShort() bool {
	return r.LogCopies < min(dfs.DefaultReplication, len(r.Nodes))
}

func (r *FsckReport) String() string {
	var b strings.Builder
	lost := 0
	for _, d := range r.Damage {
		fmt.Fprintf(&b, "%s: block %s has %d of %d replicas", d.Path.Abs(), d.Block, len(d.Intact), d.Wanted)
		if len(d.Faults) > 0 {
			fmt.Fprintf(&b, " (%s)", strings.Join(d.Faults, "; "))
		}
		if b.WriteByte('\n'); len(d.Intact) == 0 {
			lost++
		}
	}
	for _, n := range r.Nodes {
		if n.Fault != nil {
			fmt.Fprintf(&b, "%s is down: %v\n", n.Name, n.Fault)
		}
	}
	fmt.Fprintf(&b, "Files:             %d (%d bytes)\nBlocks:            %d\n", r.Files, r.Bytes, r.Blocks)
	fmt.Fprintf(&b, "Under-replicated:  %d\nNo intact replica: %d\n", len(r.Damage)-lost, lost)
	fmt.Fprintf(&b, "Commit log:        on %d of %d nodes\n", r.LogCopies, len(r.Nodes))
	if r.Repaired+r.Swept > 0 {
		fmt.Fprintf(&b, "Repaired:          %d blocks\nLeftovers removed: %d replicas\n", r.Repaired, r.Swept)
	}
	switch {
	case r.Healthy():
		b.WriteString("Status: HEALTHY\n")
	case lost > 0:
		b.WriteString("Status: CORRUPT. If skep fsck --repair does not help, bring back the nodes or load those files again.\n")
	default:
		b.WriteString("Status: DEGRADED. Nothing is lost; skep fsck --repair restores it, given enough nodes with room.\n")
	}
	return b.String()
}

// Fsck reads every replica. With repair it first remakes lost nodes, restores what it can, and removes leftovers.
func (c *Catalog) Fsck(ctx context.Context, repair bool) (*FsckReport, error) {
	report, err := c.inspect(ctx)
	if err != nil || !repair {
		return report, err
	}
	var swept int
	err = c.exclusively(ctx, func(disk.Lock) (err error) {
		swept, err = c.repair(ctx, report.Damage)
		return err
	})
	if err != nil {
		return nil, err
	}
	damaged := len(report.Damage)
	if report, err = c.inspect(ctx); err == nil {
		report.Repaired, report.Swept = max(0, damaged-len(report.Damage)), swept
	}
	return report, err
}

func (c *Catalog) repair(ctx context.Context, damage []Damage) (swept int, err error) {
	if err := errors.Join(c.store.ReviveNodes(), c.collect()); err != nil {
		return 0, err
	}
	damaged := map[dfs.BlockID]bool{}
	for _, d := range damage {
		damaged[d.Block] = true
	}
	err = c.surveyed(func(s *survey) error {
		err := s.healLog(ctx)
		if err == nil {
			err = s.rearrange(ctx, func(f dfs.File, b dfs.Block) []string {
				if damaged[b.ID] || len(b.Nodes) != s.wanted(f) {
					return s.restore(ctx, f, b, s.intact(ctx, b))
				}
				return b.Nodes
			})
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return c.sweepNow(ctx, deleting)
}

func (c *Catalog) inspect(ctx context.Context) (*FsckReport, error) {
	report := &FsckReport{}
	err := c.surveyed(func(s *survey) error {
		var checked []*Damage
		var group errgroup.Group
		group.SetLimit(concurrentChecks)
		for _, f := range s.files {
			report.Files, report.Bytes = report.Files+1, report.Bytes+f.Size
			for _, b := range f.Blocks {
				d := &Damage{Path: f.Path, Block: b.ID, Wanted: s.wanted(f)}
				checked = append(checked, d)
				group.Go(func() error { return s.examine(ctx, b, d) })
			}
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, d := range checked {
			if len(d.Intact) < d.Wanted {
				report.Damage = append(report.Damage, *d)
			}
		}
		holders, err := s.logHolders()
		report.Blocks, report.Nodes, report.LogCopies = len(checked), s.nodes, len(holders)
		return err
	})
	return report, err
}

func (s *survey) examine(ctx context.Context, b dfs.Block, d *Damage) error {
	present := s.present(b)
	for _, name := range b.Nodes {
		if !slices.Contains(present, name) {
			d.Faults = append(d.Faults, name+": missing")
		} else if err := s.store.Verify(ctx, b, name); errors.Is(err, dfs.ErrNewerFormat) {
			return err
		} else if err != nil {
			d.Faults = append(d.Faults, name+": "+err.Error())
		} else {
			d.Intact = append(d.Intact, name)
		}
	}
	return ctx.Err()
}
