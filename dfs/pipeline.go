package dfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/skepdb/skep/dfs/disk"
)

// blockSink cuts a file into blocks and pipes each through its nodes.
type blockSink struct {
	store *Store
	first string
	file  File
	block *pipeline
}

func (b *blockSink) write(data []byte) error { return b.add(data, false) }

func (b *blockSink) finish(rest []byte) (File, error) {
	if err := b.add(rest, true); err != nil {
		return File{}, err
	}
	b.file.ModTime = time.Now()
	return b.file, nil
}

func (b *blockSink) add(data []byte, last bool) (err error) {
	for len(data) > 0 || last && b.block != nil {
		if b.block == nil {
			if b.block, err = b.store.newPipeline(b.file.Replication, b.first); err != nil {
				return err
			}
		}
		room := b.file.BlockSize - b.block.sums.size
		n := int(min(int64(len(data)), room))
		ends := int64(n) == room || last && n == len(data)
		if err := b.block.write(data[:n], ends); err != nil {
			return err
		}
		if data = data[n:]; ends {
			done := b.block.describe()
			b.file.Blocks, b.file.Size, b.block = append(b.file.Blocks, done), b.file.Size+done.Size, nil
		}
	}
	return nil
}

func (b *blockSink) abort() {
	keys := stagedKeys(b.file)
	if b.block != nil {
		keys = append(keys, string(b.block.id))
	}
	b.store.discard(keys)
}

// pipeline writes one block to its nodes. It carries on without a node that fails, and at the end copies
// the block to others in its place.
type pipeline struct {
	store  *Store
	id     BlockID
	nodes  []*node
	spares []*node
	wanted int
	sums   chunkSums
	errs   []error
}

func (s *Store) newPipeline(replication int, first string) (*pipeline, error) {
	nodes, err := s.writableNodes()
	if err != nil {
		return nil, err
	}
	id, err := s.newID()
	if err != nil {
		return nil, err
	}
	nodes = s.place(nodes, first, nil)
	wanted := min(replication, len(nodes))
	p := &pipeline{store: s, id: id, nodes: nodes[:wanted:wanted], spares: nodes[wanted:], wanted: wanted}
	s.track(string(id), p.describe())
	return p, nil
}

// place orders candidates for a block that the holders already have: the first node, then nodes on disks
// without a replica, and otherwise in rotation.
func (s *Store) place(candidates []*node, first string, holders []*node) []*node {
	if len(candidates) == 0 {
		return nil
	}
	turn := int(s.placed.Add(1) % uint64(len(candidates)))
	left := slices.Concat(candidates[turn:], candidates[:turn])
	chosen := slices.Clone(holders)
	for len(left) > 0 {
		i := slices.IndexFunc(left, func(n *node) bool { return n.name == first })
		if i < 0 {
			i = max(0, slices.IndexFunc(left, func(n *node) bool {
				return !slices.ContainsFunc(chosen, func(c *node) bool { return c.disk() == n.disk() })
			}))
		}
		chosen, left = append(chosen, left[i]), slices.Delete(left, i, i+1)
	}
	return chosen[len(holders):]
}

func (p *pipeline) describe() Block {
	b := Block{ID: p.id, Size: p.sums.size}
	for _, n := range p.nodes {
		b.Nodes = append(b.Nodes, n.name)
	}
	return b
}

func (p *pipeline) write(data []byte, ends bool) error {
	offset := p.sums.size
	p.sums.add(data)
	var trailer []byte
	if ends {
		trailer = p.sums.trailer(p.id)
	}
	for {
		p.send(data, trailer, offset)
		if len(p.nodes) > 0 {
			break
		} else if offset > 0 || len(p.spares) == 0 {
			return errNotStored(p.id, p.errs)
		}
		p.nodes, p.spares = p.spares[:1:1], p.spares[1:] // all of the block is still at hand
		p.store.track(string(p.id), p.describe())
	}
	if ends && len(p.errs) > 0 {
		return p.replaceLost()
	}
	return nil
}

func (p *pipeline) send(data, trailer []byte, offset int64) {
	to := func(n *node) error { return p.writeReplica(n, data, trailer, offset) }
	var errs []error
	if IsSyncedByWriter(p.sums.size) {
		errs = inParallel(p.nodes, to)
	} else {
		for _, n := range p.nodes {
			errs = append(errs, to(n))
		}
	}
	var sound []*node
	for i, n := range p.nodes {
		if errs[i] == nil {
			sound = append(sound, n)
			continue
		}
		n.fail(errs[i])
		p.errs = append(p.errs, errs[i])
		p.store.RemoveReplicas(Block{ID: p.id, Nodes: []string{n.name}})
	}
	p.nodes = sound
}

// writeReplica keeps only the first replica in the page cache, which is the one that is read. Writing
// the others directly about halves the CPU time of a large write.
func (p *pipeline) writeReplica(n *node, data, trailer []byte, offset int64) error {
	s, name := p.store, n.blockPath(p.id)
	if err := s.checkRoom(n, len(data)); err != nil {
		return err
	}
	flag := 0
	if offset == 0 {
		flag = os.O_CREATE
	}
	if n != p.nodes[0] && len(data) >= largeWrite {
		whole := len(data) - len(data)%chunkSize
		switch err := disk.WriteAt(s.disk, name, flag|disk.Direct, data[:whole], offset); {
		case err == nil:
			data, offset = data[whole:], offset+int64(whole)
		case !errors.Is(err, syscall.EINVAL): // which is how misalignment and some file systems refuse
			return err
		}
	}
	if trailer != nil && len(data) < largeWrite {
		data, trailer = slices.Concat(data, trailer), trailer[:0]
	}
	if len(data) > 0 {
		if err := s.writeCached(name, flag, data, offset, trailer != nil && p.sums.size > maxCarried); err != nil {
			return err
		}
	}
	if len(trailer) > 0 {
		if err := s.writeCached(name, 0, trailer, p.sums.size, false); err != nil {
			return err
		}
	}
	if trailer != nil && IsSyncedByWriter(p.sums.size) {
		return errors.Join(disk.SyncAll(s.disk, []string{name, n.blocksDir()})...)
	}
	return nil
}

// replaceLost accepts fewer replicas when nodes have failed, but not when they are full: squeezing in one
// replica would leave the data unprotected with no way to repair it.
func (p *pipeline) replaceLost() error {
	for _, spare := range p.spares {
		if len(p.nodes) == p.wanted {
			return nil
		}
		if err := p.store.Replicate(context.Background(), p.describe(), spare.name); err != nil {
			p.errs = append(p.errs, err)
			continue
		}
		p.nodes = append(p.nodes, spare)
		p.store.track(string(p.id), p.describe())
	}
	if i := slices.IndexFunc(p.errs, disk.IsFull); i >= 0 && len(p.nodes) < p.wanted {
		return p.errs[i]
	}
	return nil
}

func errNotStored(id BlockID, causes []error) error {
	return fmt.Errorf("no data node could store block %s (%w); see skep nodes", id, oneLine(causes))
}
