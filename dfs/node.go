package dfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/skepdb/skep/dfs/disk"
)

const (
	// HeartbeatInterval is how often a running process calls Heartbeat.
	HeartbeatInterval = 3 * time.Second
	// beatsToChange is how many beats a node misses to be left out, or answers to be let back in.
	beatsToChange = 10
	// reservedSpace is kept free of blocks, so that on a full disk a DROP can still be logged.
	reservedSpace = 4 << 20
)

// node is a data node: a folder with a manifest, blocks/ and log/.
type node struct {
	name, dir string

	mu       sync.Mutex
	device   int64
	fault    error // why it is left out
	probing  bool
	missed   int    // beats since the running probe began
	answered int    // beats since the fault
	durable  uint64 // one more than the log segment whose name this process has synced
}

func (n *node) manifestPath() string        { return filepath.Join(n.dir, "node.json") }
func (n *node) heartbeatPath() string       { return filepath.Join(n.dir, "heartbeat") }
func (n *node) blocksDir() string           { return filepath.Join(n.dir, "blocks") }
func (n *node) logDir() string              { return filepath.Join(n.dir, "log") }
func (n *node) blockPath(id BlockID) string { return filepath.Join(n.blocksDir(), string(id)) }

func (n *node) health() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.fault
}

// isHung reports whether touching the node would probably never return.
func (n *node) isHung() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.probing && n.missed >= beatsToChange
}

func (n *node) disk() int64 {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.device
}

// fail leaves the node out after an operation has failed, unless the node is not to blame.
func (n *node) fail(err error) {
	if disk.IsFull(err) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.fault, n.answered = err, 0
}

func (n *node) revive() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.fault, n.durable = nil, 0
}

func (n *node) hasDurable(segment uint64) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.durable == segment+1
}

func (n *node) setDurable(segment uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.durable = segment + 1
}

// inspect checks that the node's folders are there, and notes their device.
func (s *Store) inspect(n *node) error {
	if _, err := s.disk.Stat(n.logDir()); err != nil {
		return err
	}
	info, err := s.disk.Stat(n.blocksDir())
	if err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.device = disk.Device(info)
	return nil
}

// probe checks that the node can be read and written. A full node is alive.
func (s *Store) probe(n *node) error {
	if _, err := s.readManifest(n); err != nil {
		return err
	}
	if err := s.inspect(n); err != nil {
		return err
	}
	if err := disk.WriteAt(s.disk, n.heartbeatPath(), os.O_CREATE, nil, 0); !disk.IsFull(err) {
		return err
	}
	return nil
}

// Heartbeat starts a probe of each node, and counts a missed beat for each whose last probe still hangs.
func (s *Store) Heartbeat() {
	nodes, _ := s.nodes() // a home that cannot be read has nothing to probe
	for _, n := range nodes {
		if n.beat() {
			go func() { n.answer(s.probe(n)) }()
		}
	}
}

// beat reports whether a new probe is due.
func (n *node) beat() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.probing {
		n.probing, n.missed = true, 0
		return true
	}
	if n.missed++; n.missed >= beatsToChange {
		n.fault, n.answered = fmt.Errorf("missed %d heartbeats", n.missed), 0
	}
	return false
}

func (n *node) answer(err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.probing = false
	if err != nil {
		n.fault, n.answered = err, 0
	} else if n.answered++; n.answered >= beatsToChange {
		n.fault = nil
	}
}

// checkRoom refuses to put size more bytes of blocks on a node that would then be nearly full.
func (s *Store) checkRoom(n *node, size int) error {
	space, err := s.disk.Space(n.dir)
	if err == nil && space.Free < int64(size)+reservedSpace {
		return &fs.PathError{Op: "write", Path: n.dir, Err: syscall.ENOSPC}
	}
	return err
}

// NodeInfo describes a data node.
type NodeInfo struct {
	Name, Dir string
	Fault     error // nil if it is healthy
	Device    int64
	Space     disk.Space
}

// Nodes describes the data nodes. A home that has never been written to has none.
func (s *Store) Nodes() ([]NodeInfo, error) {
	nodes, err := s.reloadNodes()
	infos := make([]NodeInfo, len(nodes))
	for i, n := range nodes {
		infos[i] = NodeInfo{Name: n.name, Dir: n.dir, Fault: n.health(), Device: n.disk()}
		if target, err := os.Readlink(n.dir); err == nil {
			infos[i].Dir = target
		}
		if infos[i].Fault == nil {
			infos[i].Space, infos[i].Fault = s.disk.Space(n.dir)
		}
	}
	return infos, err
}

// BlockReport lists the replicas on a node.
func (s *Store) BlockReport(name string) (map[BlockID]bool, error) {
	n := s.node(name)
	entries, err := s.disk.ReadDir(n.blocksDir())
	if err != nil {
		n.fail(err)
		return nil, err
	}
	report := make(map[BlockID]bool, len(entries))
	for _, entry := range entries {
		if id := BlockID(entry.Name()); len(id.Session()) == sessionNameLength && id.Session() != entry.Name() {
			report[id] = true
		}
	}
	return report, nil
}
