// Package faulty is a disk for tests. It works on real files, fails the operations that a test picks, and
// on a power cut keeps only what was synced and a random part of the rest.
package faulty

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/skepdb/skep/dfs/disk"
)

// Op is an operation that is about to run.
type Op struct {
	Kind   string // open, read, write, truncate, mkdir, rename, remove, list, stat, sync or space
	Path   string
	Writes bool
}

// Disk implements disk.FS.
type Disk struct {
	real  disk.OS
	attic string // holds removed files until the power cut; on the same file system

	mu       sync.Mutex
	fault    func(Op) error
	free     int64
	unsynced map[uint64]*contents // by inode
	changes  []change             // of names, in order
	serial   int
}

// contents is a changed file's last synced bytes, and a second name by which it can always be reached.
type contents struct {
	link   string
	synced []byte
}

// change is a change of names that is not yet durable. As in a journalling file system, such changes reach
// the disk in order, so syncing one makes all before it durable.
type change struct {
	folders []uint64
	undo    func() error
}

// New returns a disk that works until Fail is called. It keeps its own files in the folder attic.
func New(attic string) *Disk { return &Disk{attic: attic, free: -1, unsynced: map[uint64]*contents{}} }

// Fail makes each operation return what fault returns for it, if that is not nil. Calls do not overlap.
func (d *Disk) Fail(fault func(Op) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fault = fault
}

// ErrStopped is the error of every operation after the machine has stopped.
var ErrStopped = errors.New("the machine has stopped")

// StopAfter lets n more writing operations succeed, and then fails every operation.
func (d *Disk) StopAfter(n int) {
	d.Fail(func(op Op) error {
		if op.Writes {
			n--
		}
		if n < 0 {
			return ErrStopped
		}
		return nil
	})
}

// SetFree fixes the free space that is reported. A negative number restores the real one.
func (d *Disk) SetFree(bytes int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.free = bytes
}

// PowerCut loses changes that were not synced: all of them, or with random a random part.
func (d *Disk) PowerCut(random *rand.Rand) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	pick := func(n int) int {
		if random == nil {
			return 0
		}
		return random.Intn(n)
	}
	var err error
	for _, c := range d.unsynced {
		now, readErr := os.ReadFile(c.link)
		kept := now[:[]int{0, pick(len(now) + 1), len(now)}[pick(3)]]
		if len(kept) < len(now) || len(kept) == 0 {
			kept = slices.Concat(kept, c.synced[min(len(kept), len(c.synced)):])
		}
		err = errors.Join(err, readErr, rewrite(c.link, kept))
	}
	for _, c := range slices.Backward(d.changes[pick(len(d.changes)+1):]) {
		err = errors.Join(err, c.undo())
	}
	clear(d.unsynced)
	d.changes = nil
	return err
}

// rewrite keeps the file's time.
func rewrite(name string, data []byte) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name, data, 0o666), os.Chtimes(name, info.ModTime(), info.ModTime()))
}

// run runs an operation unless it is to fail.
func (d *Disk) run(kind, path string, writes bool, do func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.fault != nil {
		if err := d.fault(Op{kind, path, writes}); err != nil {
			return &fs.PathError{Op: kind, Path: path, Err: err}
		}
	}
	return do()
}

func look[T any](d *Disk, kind, path string, do func(string) (T, error)) (result T, err error) {
	err = d.run(kind, path, false, func() error {
		result, err = do(path)
		return err
	})
	return result, err
}

func inode(name string) uint64 {
	if info, err := os.Stat(name); err == nil {
		return disk.Inode(info)
	}
	return 0
}

func (d *Disk) atticName() string {
	d.serial++
	return filepath.Join(d.attic, fmt.Sprintf("%p-%d", d, d.serial))
}

// record notes a change of names, unless it failed.
func (d *Disk) record(err error, undo func() error, names ...string) error {
	if err == nil {
		c := change{undo: undo}
		for _, name := range names {
			c.folders = append(c.folders, inode(filepath.Dir(name)))
		}
		d.changes = append(d.changes, c)
	}
	return err
}

func (d *Disk) recordNew(err error, name string) error {
	return d.record(err, func() error { return os.RemoveAll(name) }, name)
}

// dirty notes that a file is about to change.
func (d *Disk) dirty(name string) (err error) {
	if id := inode(name); id != 0 && d.unsynced[id] == nil {
		c := &contents{link: d.atticName()}
		c.synced, err = os.ReadFile(name)
		d.unsynced[id], err = c, errors.Join(err, os.Link(name, c.link))
	}
	return err
}

// OpenFile implements disk.FS, as the methods below do.
func (d *Disk) OpenFile(name string, flag int) (disk.File, error) {
	f := &file{disk: d, name: name}
	err := d.run("open", name, flag&(os.O_CREATE|os.O_TRUNC) != 0, func() (err error) {
		isNew := inode(name) == 0
		if flag&os.O_TRUNC != 0 {
			if err := d.dirty(name); err != nil {
				return err
			}
		}
		if f.File, err = d.real.OpenFile(name, flag); isNew {
			return d.recordNew(err, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d *Disk) Mkdir(name string) error {
	return d.run("mkdir", name, true, func() error { return d.recordNew(d.real.Mkdir(name), name) })
}

func (d *Disk) Symlink(target, name string) error {
	return d.run("mkdir", name, true, func() error { return d.recordNew(d.real.Symlink(target, name), name) })
}

func (d *Disk) Rename(from, to string) error {
	return d.run("rename", to, true, func() error {
		replaced := d.atticName()
		replaces := os.Link(to, replaced) == nil
		return d.record(d.real.Rename(from, to), func() error {
			if err := os.Rename(to, from); err != nil || !replaces {
				return err
			}
			return os.Rename(replaced, to)
		}, from, to)
	})
}

func (d *Disk) Remove(name string) error {
	return d.run("remove", name, true, func() error {
		if entries, _ := os.ReadDir(name); len(entries) > 0 {
			return d.real.Remove(name) // a link, or a refusal
		}
		kept := d.atticName()
		return d.record(os.Rename(name, kept), func() error { return os.Rename(kept, name) }, name)
	})
}

func (d *Disk) ReadDir(name string) ([]fs.DirEntry, error) {
	return look(d, "list", name, d.real.ReadDir)
}
func (d *Disk) Stat(name string) (fs.FileInfo, error)  { return look(d, "stat", name, d.real.Stat) }
func (d *Disk) Lstat(name string) (fs.FileInfo, error) { return look(d, "stat", name, d.real.Lstat) }

func (d *Disk) Sync(name string) error {
	return d.run("sync", name, true, func() error {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		delete(d.unsynced, disk.Inode(info))
		for i, c := range slices.Backward(d.changes) {
			if slices.Contains(c.folders, disk.Inode(info)) {
				d.changes = d.changes[i+1:]
				break
			}
		}
		return nil
	})
}

func (d *Disk) SyncDevice(name string) error {
	return d.run("sync", name, true, func() error {
		clear(d.unsynced)
		d.changes = nil
		return nil
	})
}

func (d *Disk) Space(name string) (disk.Space, error) {
	return look(d, "space", name, func(name string) (disk.Space, error) {
		space, err := d.real.Space(name)
		if d.free >= 0 {
			space.Free = d.free
		}
		return space, err
	})
}

type file struct {
	disk.File
	disk *Disk
	name string
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	return look(f.disk, "read", f.name, func(string) (int, error) { return f.File.ReadAt(p, offset) })
}

func (f *file) WriteAt(p []byte, offset int64) (n int, err error) {
	err = f.disk.run("write", f.name, true, func() (err error) {
		if err = f.disk.dirty(f.name); err == nil {
			n, err = f.File.WriteAt(p, offset)
		}
		return err
	})
	return n, err
}

func (f *file) Truncate(size int64) error {
	return f.disk.run("truncate", f.name, true, func() error {
		return errors.Join(f.disk.dirty(f.name), f.File.Truncate(size))
	})
}

func (*file) StartWriteback(int64, int64) {}
