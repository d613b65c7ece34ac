package dfs

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/dfs/disk"
)

// Verify reads one whole replica of b.
func (s *Store) Verify(ctx context.Context, b Block, node string) error {
	r, err := s.openReplica(s.node(node), b)
	if err != nil {
		return err
	}
	defer r.Close()
	buffer := transferBuffers.Get().(*[verifyStride]byte)
	defer transferBuffers.Put(buffer)
	for offset := int64(0); offset < b.Size && err == nil; offset += verifyStride {
		err = errors.Join(ctx.Err(), r.read(buffer[:min(verifyStride, b.Size-offset)], offset))
	}
	return err
}

// Replicate durably gives a node a sound replica of b, from whatever is intact of the others.
func (s *Store) Replicate(ctx context.Context, b Block, node string) error {
	n := s.node(node)
	if err := s.checkRoom(n, int(b.Size)); err != nil {
		return err
	}
	draftID, err := s.newID()
	if err != nil {
		return err
	}
	name := n.blockPath(draftID)
	f, err := s.disk.OpenFile(name, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		n.fail(err)
		return err
	}
	if err = errors.Join(s.copyBlock(ctx, f, b), f.Close()); err == nil {
		err = disk.Install(s.disk, name, n.blockPath(b.ID))
	}
	if err != nil {
		s.RemoveReplicas(Block{ID: draftID, Nodes: []string{node}})
	}
	return err
}

func (s *Store) copyBlock(ctx context.Context, to disk.File, b Block) error {
	source := s.openBlock(b)
	defer source.Close()
	var sums chunkSums
	w := io.NewOffsetWriter(to, 0)
	if err := Transfer(ctx, io.MultiWriter(w, &sums), io.NewSectionReader(source, 0, b.Size)); err != nil {
		return err
	}
	_, err := w.Write(sums.trailer(b.ID))
	return err
}

// Write lets a copy be summed as it is written.
func (c *chunkSums) Write(data []byte) (int, error) {
	c.add(data)
	return len(data), nil
}

// Targets returns the healthy nodes that could take another replica of b, best first.
func (s *Store) Targets(b Block) []string {
	nodes, _ := s.nodes() // no nodes, no targets
	var holders, candidates []*node
	for _, n := range nodes {
		if slices.Contains(b.Nodes, n.name) {
			holders = append(holders, n)
		} else if n.health() == nil {
			candidates = append(candidates, n)
		}
	}
	var names []string
	for _, n := range s.place(candidates, "", holders) {
		names = append(names, n.name)
	}
	return names
}

// RemoveReplicas deletes b from its nodes. What cannot be deleted now is left to a sweep.
func (s *Store) RemoveReplicas(b Block) {
	for _, name := range b.Nodes {
		if n := s.node(name); n.isHung() {
			s.markUnclean()
		} else if err := s.disk.Remove(n.blockPath(b.ID)); err != nil && !disk.IsMissing(err) {
			s.markUnclean()
		}
	}
}

// Quarantine moves a replica to its node's lost+found, where no sweep looks.
func (s *Store) Quarantine(id BlockID, node string) error {
	n := s.node(node)
	folder := filepath.Join(n.dir, "lost+found")
	if err := disk.EnsureDir(s.disk, folder); err != nil {
		return err
	}
	return s.disk.Rename(n.blockPath(id), filepath.Join(folder, string(id)))
}

// WasSynced reports whether b can have been part of an acknowledged commit. It cannot if no replica is
// intact although a node that should hold one is there to ask.
func (s *Store) WasSynced(b Block) bool {
	disproved := false
	for _, name := range b.Nodes {
		err := s.Verify(context.Background(), b, name)
		if err == nil {
			return true
		}
		disproved = disproved || (errors.Is(err, ErrCorrupt) || disk.IsMissing(err)) && s.inspect(s.node(name)) == nil
	}
	return !disproved
}
