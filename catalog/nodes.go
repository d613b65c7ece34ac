package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// drainRounds is how often RemoveNode drains again when other processes keep writing to the node.
const drainRounds = 10

// NodeReport describes a data node and what the catalog has on it.
type NodeReport struct {
	dfs.NodeInfo
	Replicas int
	Bytes    int64
}

// NodesReport prints as a table.
type NodesReport []NodeReport

func (r NodesReport) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "NAME\tSTATE\tREPLICAS\tUSED\tFREE\tCAPACITY\tFOLDER")
	size := func(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
	for _, n := range r {
		state, note := "live", ""
		if n.Fault != nil {
			state, note = "down", " ("+n.Fault.Error()+")"
		}
		fmt.Fprintf(w, "%s\t%s\t%d\t%s\t%s\t%s\t%s%s\n", n.Name, state, n.Replicas, size(n.Bytes), size(n.Space.Free), size(n.Space.Total), n.Dir, note)
	}
	w.Flush()
	return b.String()
}

// Nodes describes the data nodes, making them in a new home.
func (c *Catalog) Nodes() (report NodesReport, err error) {
	if err := c.store.Format(); err != nil {
		return nil, err
	}
	err = c.surveyed(func(s *survey) error {
		report = s.usage()
		return nil
	})
	return report, err
}

func (s *survey) usage() NodesReport {
	report := make(NodesReport, len(s.nodes))
	for i, n := range s.nodes {
		report[i].NodeInfo = n
	}
	for _, f := range s.files {
		for _, b := range f.Blocks {
			for _, name := range b.Nodes {
				report.find(name).add(b, 1)
			}
		}
	}
	return report
}

// find returns a blank for a node that has been removed.
func (r NodesReport) find(name string) *NodeReport {
	if i := slices.IndexFunc(r, func(n NodeReport) bool { return n.Name == name }); i >= 0 {
		return &r[i]
	}
	return &NodeReport{}
}

func (n *NodeReport) add(b dfs.Block, count int) {
	n.Replicas, n.Bytes = n.Replicas+count, n.Bytes+int64(count)*b.Size
}

// share is the part of its disk that the node's blocks would take with more bytes.
func (n *NodeReport) share(more int64) float64 {
	return float64(n.Bytes+more) / float64(max(1, n.Space.Total))
}

// AddNode makes an empty or new folder a data node, moves its share of the blocks there, and returns its name.
func (c *Catalog) AddNode(ctx context.Context, dir string) (name string, err error) {
	// Inside a transaction, so that a home that needs recovery is refused.
	err = c.Update(ctx, func(*Tx) (err error) {
		name, err = c.store.AddNode(dir)
		return err
	})
	if err == nil {
		err = c.db.Checkpoint(ctx)
	}
	if err == nil {
		_, err = c.Rebalance(ctx)
	}
	return name, err
}

// Rebalance moves replicas to where they are on more disks, or fill the nodes more evenly, and returns how many.
func (c *Catalog) Rebalance(ctx context.Context) (moved int, err error) {
	err = c.exclusively(ctx, func(disk.Lock) error {
		return c.surveyed(func(s *survey) error {
			usage := s.usage()
			return s.rearrange(ctx, func(_ dfs.File, b dfs.Block) []string {
				nodes := slices.Clone(b.Nodes)
				slices.SortStableFunc(nodes, func(x, y string) int { return cmp.Compare(usage.find(y).share(0), usage.find(x).share(0)) })
				for i, name := range nodes {
					from := usage.find(name)
					if to := usage.better(from, nodes, b.Size); to != nil && c.store.Replicate(ctx, b, to.Name) == nil {
						from.add(b, -1)
						to.add(b, 1)
						nodes[i] = to.Name
						moved++
					}
				}
				return nodes
			})
		})
	})
	return moved, err
}

// better returns the emptiest node to which moving a replica is a gain, or nil.
func (r NodesReport) better(from *NodeReport, holders []string, size int64) (best *NodeReport) {
	neighbours := func(n *NodeReport) (count int) { // other replicas on its disk
		for _, name := range holders {
			if name != from.Name && r.find(name).Device == n.Device {
				count++
			}
		}
		return count
	}
	for i := range r {
		to := &r[i]
		if to.Fault != nil || slices.Contains(holders, to.Name) {
			continue
		}
		spreads := min(1, neighbours(from)) - min(1, neighbours(to))
		if (spreads > 0 || spreads == 0 && to.share(size) < from.share(0)) && (best == nil || to.share(size) < best.share(size)) {
			best = to
		}
	}
	return best
}

// RemoveNode copies a node's blocks to the others, takes it out of the store and deletes what it holds.
func (c *Catalog) RemoveNode(ctx context.Context, name string) error {
	return c.exclusively(ctx, func(disk.Lock) error {
		if err := c.store.Format(); err != nil {
			return err
		}
		var stuck *dfs.File
		for range drainRounds {
			err := c.surveyed(func(s *survey) error { return s.drain(ctx, name) })
			if err == nil {
				err = c.db.Checkpoint(ctx)
			}
			if err == nil {
				err = c.Update(ctx, func(tx *Tx) (err error) {
					if stuck, err = tx.fileOn(name); stuck != nil || err != nil {
						return err
					}
					return c.store.RemoveNode(name)
				})
			}
			if err != nil {
				return err
			} else if stuck == nil {
				return c.db.Checkpoint(ctx) // which also tells other processes
			}
		}
		return fmt.Errorf("%s stays, because a block of %s could not be copied to another node: see skep fsck and skep nodes", name, stuck.Path)
	})
}

func (s *survey) drain(ctx context.Context, name string) error {
	if !s.isMember(name) {
		return fmt.Errorf("there is no data node %s: skep nodes lists them", name)
	}
	for _, f := range s.files {
		if len(f.Blocks) > 0 && s.wanted(f) == len(s.nodes) {
			return fmt.Errorf("without %s too few nodes would be left for the %d replicas of %s: add a node first, or use skep dfs -setrep", name, s.wanted(f), f.Path)
		}
	}
	s.leaving = name
	replaced, err := s.snapshot.replacedBlocks()
	if err != nil {
		return err
	}
	for _, b := range replaced { // running queries may need these
		if s.held[name][b.ID] && len(s.present(b)) == 0 {
			s.restore(ctx, dfs.File{}, b, nil)
		}
	}
	return s.rearrange(ctx, func(f dfs.File, b dfs.Block) []string {
		if !slices.Contains(b.Nodes, name) {
			return b.Nodes
		}
		return s.restore(ctx, f, b, s.intact(ctx, b))
	})
}

// fileOn returns a file that has a replica on a node, or nil.
func (r *reader) fileOn(node string) (*dfs.File, error) {
	all, err := r.scanFiles(files)
	for _, f := range all {
		if slices.ContainsFunc(f.Blocks, func(b dfs.Block) bool { return slices.Contains(b.Nodes, node) }) {
			return &f, nil
		}
	}
	return nil, err
}
