package dfs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skepdb/skep/dfs/disk"
)

// defaultNodes is one more than the default replication, so that a lost node's blocks have somewhere to go.
const defaultNodes = DefaultReplication + 1

// manifest is kept on every node and lists them all, so a lost node is missed. The highest epoch counts.
type manifest struct {
	Version int      `json:"version"`
	Epoch   int      `json:"epoch"`
	Members []member `json:"members"`
}

type member struct {
	Name string `json:"name"`
	Dir  string `json:"dir,omitempty"` // if outside the home, which then holds a link to it
}

// cluster is what a Store knows of the data nodes.
type cluster struct {
	mu       sync.Mutex
	manifest manifest
	members  []*node
	known    sync.Map // name -> *node, members or not
}

func (s *Store) nodesDir() string { return filepath.Join(s.home, "nodes") }

// node makes no system call.
func (s *Store) node(name string) *node {
	n, ok := s.cluster.known.Load(name)
	if !ok {
		n, _ = s.cluster.known.LoadOrStore(name, &node{name: name, dir: filepath.Join(s.nodesDir(), name)})
	}
	return n.(*node)
}

// nodes returns the members as last read.
func (s *Store) nodes() ([]*node, error) {
	s.cluster.mu.Lock()
	members := s.cluster.members
	s.cluster.mu.Unlock()
	if len(members) > 0 {
		return members, nil
	}
	return s.reloadNodes()
}

// ReloadNodes notices nodes that another process has added or removed.
func (s *Store) ReloadNodes() error {
	_, err := s.reloadNodes()
	return err
}

// reloadNodes reads the manifests. If none is readable, every folder that looks like a node is a member.
func (s *Store) reloadNodes() ([]*node, error) {
	entries, err := s.disk.ReadDir(s.nodesDir())
	if err != nil && !disk.IsMissing(err) {
		return nil, err
	}
	var newest manifest
	var found []member
	for _, entry := range entries {
		n := s.node(entry.Name())
		if n.isHung() {
			continue
		}
		m, err := s.readManifest(n)
		if errors.Is(err, ErrNewerFormat) {
			return nil, err
		} else if m.Epoch > newest.Epoch {
			newest = m
		}
		if s.inspect(n) == nil {
			target, _ := os.Readlink(n.dir)
			found = append(found, member{n.name, target})
		}
	}
	if newest.Epoch == 0 {
		newest.Members = found
	}
	var members []*node
	for _, m := range newest.Members {
		n := s.node(m.Name)
		if !n.isHung() && !slices.ContainsFunc(found, func(f member) bool { return f.Name == m.Name }) {
			n.fail(errors.New("its folder is missing or unreadable"))
		}
		members = append(members, n)
	}
	s.cluster.mu.Lock()
	defer s.cluster.mu.Unlock()
	s.cluster.manifest, s.cluster.members = newest, members
	return members, nil
}

func (s *Store) readManifest(n *node) (manifest, error) {
	var m manifest
	data, err := disk.ReadFile(s.disk, n.manifestPath())
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return manifest{}, fmt.Errorf("the manifest of %s: %w", n.name, err)
	}
	return m, CheckVersion("data node "+n.dir, m.Version)
}

func (s *Store) currentManifest() manifest {
	s.cluster.mu.Lock()
	defer s.cluster.mu.Unlock()
	m := s.cluster.manifest
	m.Members = slices.Clone(m.Members)
	return m
}

// writableNodes returns the healthy nodes, making the first ones in a new home. If none is healthy it
// returns them all, since trying is better than refusing.
func (s *Store) writableNodes() ([]*node, error) {
	nodes, err := s.nodes()
	if err == nil && s.currentManifest().Epoch == 0 {
		if err = s.changeMembers(func(*manifest) error { return nil }); err == nil {
			nodes, err = s.nodes()
		}
	}
	if err != nil {
		return nil, err
	}
	healthy := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.health() != nil })
	if len(healthy) == 0 {
		return nodes, nil
	}
	return healthy, nil
}

// Format makes the data nodes of a new home.
func (s *Store) Format() error {
	_, err := s.writableNodes()
	return err
}

// changeMembers edits the manifest under a lock, and writes it to every node that will take it.
func (s *Store) changeMembers(edit func(*manifest) error) error {
	lock, err := disk.OpenLock(s.LockPath("nodes"))
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := lock.Wait(context.Background(), disk.Exclusive); err != nil {
		return err
	}
	defer lock.Unlock()
	if _, err := s.reloadNodes(); err != nil {
		return err
	}
	m := s.currentManifest()
	if m.Epoch == 0 {
		if err := s.formatHome(&m); err != nil {
			return err
		}
	}
	if err := edit(&m); err != nil {
		return err
	}
	m.Version, m.Epoch = FormatVersion, m.Epoch+1
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	errs := inParallel(m.Members, func(to member) error { return disk.Replace(s.disk, s.node(to.Name).manifestPath(), data) })
	if !slices.Contains(errs, nil) {
		return errors.Join(errs...)
	}
	_, err = s.reloadNodes()
	return err
}

// formatHome makes the default nodes, or completes them after a crash.
func (s *Store) formatHome(m *manifest) error {
	if s.beforeFormat != nil {
		if err := s.beforeFormat(); err != nil {
			return err
		}
	}
	for len(m.Members) < defaultNodes {
		m.Members = append(m.Members, member{Name: m.freeName()})
	}
	return s.makeFolders(m.Members...)
}

func (m *manifest) index(name string) int {
	return slices.IndexFunc(m.Members, func(member member) bool { return member.Name == name })
}

func (m *manifest) freeName() string {
	for i := 1; ; i++ {
		if name := "node" + strconv.Itoa(i); m.index(name) < 0 {
			return name
		}
	}
}

// makeFolders gives nodes whatever folders they lack. It never makes the folder of a node outside the
// home, which would put the node on the wrong disk if its own is not mounted.
func (s *Store) makeFolders(members ...member) error {
	if err := disk.EnsureDir(s.disk, s.nodesDir()); err != nil {
		return err
	}
	changed := []string{s.home, s.nodesDir()}
	for _, m := range members {
		n := s.node(m.Name)
		var err error
		if m.Dir == "" {
			err = disk.EnsureDir(s.disk, n.dir)
		} else if _, err = s.disk.Lstat(n.dir); disk.IsMissing(err) {
			err = s.disk.Symlink(m.Dir, n.dir)
		}
		if err := errors.Join(err, disk.EnsureDir(s.disk, n.blocksDir()), disk.EnsureDir(s.disk, n.logDir())); err != nil {
			return err
		}
		changed = append(changed, n.dir)
	}
	_ = s.disk.Sync(filepath.Dir(s.home)) // it may be someone else's, and unreadable
	return errors.Join(disk.SyncAll(s.disk, changed)...)
}

// ReviveNodes gives lost nodes new, empty folders, and lets every node that then works back in.
func (s *Store) ReviveNodes() error {
	err := s.changeMembers(func(m *manifest) error {
		for _, member := range m.Members {
			_ = s.makeFolders(member) // the probe below tells
		}
		return nil
	})
	nodes, _ := s.nodes()
	for _, n := range nodes {
		if err := s.probe(n); err != nil {
			n.fail(err)
		} else {
			n.revive()
		}
	}
	return err
}

// AddNode makes an empty or new folder a data node, and returns the node's name.
func (s *Store) AddNode(dir string) (name string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	err = s.changeMembers(func(m *manifest) error {
		if _, inside := LocalPath(dir).Rel(LocalPath(s.nodesDir())); inside {
			return fmt.Errorf("%s is among the home's own nodes: name a folder elsewhere, best on another disk", dir)
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		entries, err := s.disk.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.Name() != "lost+found" {
				return fmt.Errorf("%s holds %s: a data node needs an empty folder", dir, entry.Name())
			}
		}
		name = m.freeName()
		if err := disk.RemoveAll(s.disk, s.node(name).dir); err != nil { // what a crash left of a removed node
			return err
		}
		m.Members = append(m.Members, member{name, dir})
		s.node(name).revive()
		return s.makeFolders(member{name, dir})
	})
	return name, err
}

// RemoveNode takes a node out of the store and deletes what it holds. The caller has drained it.
func (s *Store) RemoveNode(name string) error {
	err := s.changeMembers(func(m *manifest) error {
		i := m.index(name)
		if i < 0 || len(m.Members) == 1 {
			return fmt.Errorf("%s is not a data node that can be removed", name)
		}
		m.Members = slices.Delete(m.Members, i, i+1)
		return nil
	})
	if err != nil {
		return err
	}
	n := s.node(name)
	for _, part := range []string{n.manifestPath(), n.logDir(), n.blocksDir(), n.heartbeatPath(), n.dir} {
		if err := disk.RemoveAll(s.disk, part); err != nil && n.health() == nil {
			return err
		}
	}
	return nil
}

// inParallel returns each item's error.
func inParallel[T any](items []T, do func(T) error) []error {
	errs := make([]error, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { errs[i] = do(item) })
	}
	wg.Wait()
	return errs
}

// oneLine joins the reasons why every node has failed.
func oneLine(errs []error) error {
	errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	if len(errs) == 0 {
		return errors.New("no node answers")
	}
	if !slices.ContainsFunc(errs, func(err error) bool { return !disk.IsFull(err) }) {
		return errs[0]
	}
	args := make([]any, len(errs))
	for i, err := range errs {
		args[i] = err
	}
	return fmt.Errorf("%w"+strings.Repeat("; %w", len(errs)-1), args...)
}
