// Package spill keeps the rows that do not fit in memory, in Arrow IPC streams. It raises its errors.
package spill

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

const folderPrefix = "spill-"

var errRemoved = errors.New("the job has ended")

// Folder holds one job's files. It is made with the first of them, and locked for as long as the job lives.
type Folder struct {
	parent  string
	written atomic.Int64

	mu      sync.Mutex
	lock    *os.File
	removed bool
}

// swept has the parents that this process has cleared of what crashed ones left.
var swept sync.Map

// NewFolder returns a folder in parent, which need not exist.
func NewFolder(parent string) *Folder {
	if _, done := swept.LoadOrStore(parent, true); !done {
		sweep(parent)
	}
	return &Folder{parent: parent}
}

// Written returns how many bytes have been spilled.
func (f *Folder) Written() int64 { return f.written.Load() }

func (f *Folder) create() (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.removed {
		return nil, errRemoved
	}
	for f.lock == nil || !exists(f.lock.Name()) {
		if err := f.make(); err != nil {
			return nil, err
		}
	}
	return os.CreateTemp(f.lock.Name(), "*.arrows")
}

// make may lose its folder to another process's sweep before it has the lock. The caller then tries again.
func (f *Folder) make() error {
	if err := os.MkdirAll(f.parent, 0o700); err != nil {
		return err
	}
	sweep(f.parent)
	path, err := os.MkdirTemp(f.parent, folderPrefix)
	if err != nil {
		return err
	}
	_ = f.lock.Close() // of a folder that is gone, if any
	if f.lock, err = lock(path); errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.EWOULDBLOCK) {
		return nil
	}
	return err
}

// Remove deletes every file, and refuses new ones.
func (f *Folder) Remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lock != nil {
		remove(f.lock)
	}
	f.lock, f.removed = nil, true
}

// removals is read-locked by each removal that goes on in the background.
var removals sync.RWMutex

// RemoveSoon is Remove in the background, since deleting gigabytes takes longer than a user who cancels should wait.
func (f *Folder) RemoveSoon() {
	removals.RLock()
	go func() {
		defer removals.RUnlock()
		f.Remove()
	}()
}

// AwaitRemovals waits for every RemoveSoon so far.
func AwaitRemovals() {
	removals.Lock()
	defer removals.Unlock()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func lock(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// remove leaves what it cannot delete to a later sweep.
func remove(locked *os.File) {
	_ = os.RemoveAll(locked.Name())
	_ = locked.Close()
}

// sweep removes the folders that no process has locked.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		if dead, err := lock(filepath.Join(parent, entry.Name())); err == nil {
			remove(dead)
		}
	}
}
