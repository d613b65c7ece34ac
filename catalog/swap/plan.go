// Package swap changes many files and folders on the local disk as one. A Plan collects the changes and
// shows the disk as it would be; Apply makes them under a journal; Settle finishes or undoes them.
package swap

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// Plan is a list of changes not yet made. An empty Plan shows the disk as it is. Paths are clean and absolute.
type Plan struct {
	disk     disk.FS
	root     *node
	moved    map[string]*node // by where they are now
	steps    []step
	trash    []*node
	touched  map[*node]bool // folders whose names change
	unsynced []string
}

// node is a path that the plan changes, or a folder above one.
type node struct {
	parent   *node
	name     string
	source   string // where it is now; empty for a new folder
	gone     bool
	children map[string]*node
}

func (n *node) path() string {
	if n.parent == nil {
		return "/"
	}
	return path.Join(n.parent.path(), n.name)
}

// child does not add to the tree.
func (n *node) child(name string) *node {
	if c := n.children[name]; c != nil {
		return c
	}
	return &node{parent: n, name: name, source: path.Join(n.source, name), gone: n.gone || n.source == ""}
}

// attach puts n, and the folders above it, in the tree.
func (n *node) attach() {
	for ; n.parent != nil; n = n.parent {
		if n.parent.children == nil {
			n.parent.children = map[string]*node{}
		}
		n.parent.children[n.name] = n
	}
}

// NewPlan returns an empty plan.
func NewPlan(d disk.FS) *Plan { return &Plan{disk: d, root: &node{source: "/"}} }

// IsEmpty reports whether there is nothing to apply.
func (p *Plan) IsEmpty() bool { return len(p.steps) == 0 }

func (p *Plan) find(name string) *node {
	n := p.root
	for part := range strings.SplitSeq(name, "/") {
		if part != "" {
			n = n.child(part)
		}
	}
	return n
}

// Stat describes what will be at name, following a link.
func (p *Plan) Stat(name string) (fs.FileInfo, error) { return p.describe(name, p.disk.Stat) }

// Lstat is Stat, but describes a link itself.
func (p *Plan) Lstat(name string) (fs.FileInfo, error) { return p.describe(name, p.disk.Lstat) }

// describe lets the nearest existing folder stand for a new one, since they will share a device.
func (p *Plan) describe(name string, stat func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	n := p.find(name)
	if n.gone {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	for n.source == "" {
		n, stat = n.parent, p.disk.Stat
	}
	return stat(n.source)
}

// Names lists a folder in order, without skep's temporaries.
func (p *Plan) Names(folder string) ([]string, error) {
	n := p.find(folder)
	names := slices.Collect(maps.Keys(n.children))
	if n.source != "" && !n.gone {
		entries, err := p.disk.ReadDir(n.source)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		c := n.children[name]
		return c != nil && c.gone || strings.HasPrefix(name, dfs.TemporaryPrefix)
	}), nil
}

// Mkdir plans a folder at a free name in an existing folder.
func (p *Plan) Mkdir(name string) {
	s := step{To: name}
	if info, err := p.disk.Lstat(name); err == nil {
		s.Inode = disk.Inode(info)
	}
	p.steps = append(p.steps, s)
	p.put(&node{}, name)
}

// Rename plans a move to a free name in an existing folder.
func (p *Plan) Rename(from, to string) error {
	info, err := p.Lstat(from)
	if err != nil {
		return err
	}
	n := p.find(from)
	move := step{From: from, To: to}
	if n.source != "" {
		move.Inode = disk.Inode(info)
	}
	p.steps = append(p.steps, move)
	p.put(&node{gone: true}, from)
	p.put(n, to)
	if p.moved == nil {
		p.moved = map[string]*node{}
	}
	p.moved[n.source] = n
	return nil
}

func (p *Plan) put(n *node, name string) {
	n.parent, n.name = p.find(path.Dir(name)), path.Base(name)
	n.attach()
	if p.touched == nil {
		p.touched = map[*node]bool{}
	}
	p.touched[n.parent] = true
}

// Publish plans the move of a staged file, even if the plan has moved or removed the folder it is in.
func (p *Plan) Publish(staged dfs.File, to string) error {
	from := staged.Path.Abs()
	if !dfs.IsSyncedByWriter(staged.Size) {
		p.unsynced = append(p.unsynced, from)
	}
	for folder := path.Dir(from); folder != "/"; folder = path.Dir(folder) {
		if n := p.moved[folder]; n != nil {
			return p.Rename(n.path()+from[len(folder):], to)
		}
	}
	return p.Rename(from, to)
}

// Remove plans a move to a hidden name, which is deleted once the change is committed.
func (p *Plan) Remove(name string) error {
	hidden := path.Join(path.Dir(name), dfs.TemporaryPrefix+rand.Text()+".old")
	if err := p.Rename(name, hidden); err != nil {
		return err
	}
	p.trash = append(p.trash, p.find(hidden))
	return nil
}
