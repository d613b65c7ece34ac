// Package disk is the one way by which stored data reaches a disk, so that tests can put faults in between.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// FS is a file system. Nothing is durable until it is synced, and a name only when its folder is.
type FS interface {
	// OpenFile takes the flags of os.OpenFile, and Direct.
	OpenFile(name string, flag int) (File, error)
	Mkdir(name string) error
	Symlink(target, name string) error
	Rename(from, to string) error
	Remove(name string) error
	ReadDir(name string) ([]fs.DirEntry, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	// Sync makes a file's bytes, or a folder's names, durable.
	Sync(name string) error
	// SyncDevice syncs everything on the device that holds name, or returns errors.ErrUnsupported.
	SyncDevice(name string) error
	Space(name string) (Space, error)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
	// StartWriteback starts writing a range out, so that a later Sync has little to wait for.
	StartWriteback(offset, length int64)
}

// Space is the size of a file system, in bytes.
type Space struct{ Total, Free int64 }

// OS is the real file system.
type OS struct{}

type osFile struct{ *os.File }

// OpenFile implements FS, as the methods below do.
func (OS) OpenFile(name string, flag int) (File, error) {
	f, err := open(name, flag)
	if err != nil {
		return nil, err
	}
	return osFile{f}, nil
}

func (OS) Mkdir(name string) error                    { return os.Mkdir(name, 0o777) }
func (OS) Symlink(target, name string) error          { return os.Symlink(target, name) }
func (OS) Rename(from, to string) error               { return os.Rename(from, to) }
func (OS) Remove(name string) error                   { return os.Remove(name) }
func (OS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (OS) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (OS) Lstat(name string) (fs.FileInfo, error)     { return os.Lstat(name) }
func (OS) Sync(name string) error                     { return withFile(name, syncContents) }
func (OS) SyncDevice(name string) error               { return withFile(name, syncDevice) }

func (OS) Space(name string) (Space, error) {
	var s unix.Statfs_t
	if err := unix.Statfs(name, &s); err != nil {
		return Space{}, &fs.PathError{Op: "statfs", Path: name, Err: err}
	}
	unit := uint64(s.Bsize)
	return Space{Total: int64(s.Blocks * unit), Free: int64(s.Bavail * unit)}, nil
}

// open is os.OpenFile without the five system calls that offer a file to the network poller.
func open(name string, flag int) (*os.File, error) {
	for {
		fd, err := unix.Open(name, flag|unix.O_CLOEXEC, 0o666)
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		} else if !errors.Is(err, unix.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

func withFile(name string, use func(*os.File) error) error {
	f, err := open(name, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := use(f); err != nil {
		return fmt.Errorf("sync %s: %w", name, err)
	}
	return nil
}

// Inode returns the number that a file keeps when it is renamed.
func Inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// Device returns the number of a file's file system.
func Device(info fs.FileInfo) int64 { return int64(info.Sys().(*syscall.Stat_t).Dev) }

// IsFull reports whether err means that there is no room.
func IsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// IsMissing reports whether err means that there is no such file.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadFile returns a file's bytes.
func ReadFile(d FS, name string) ([]byte, error) {
	f, err := d.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(f, 0, info.Size()))
}

// WriteAt opens a file for writing with the further flags, writes data and closes it.
func WriteAt(d FS, name string, flag int, data []byte, offset int64) error {
	f, err := d.OpenFile(name, os.O_WRONLY|flag)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(data, offset)
	return errors.Join(err, f.Close())
}

// Replace gives a file new contents, durably and all at once. The caller excludes other writers.
func Replace(d FS, name string, data []byte) error {
	draft := name + ".new"
	if err := WriteAt(d, draft, os.O_CREATE|os.O_TRUNC, data, 0); err != nil {
		return err
	}
	return Install(d, draft, name)
}

// Install durably renames a finished draft within its folder.
func Install(d FS, draft, name string) error {
	if err := d.Sync(draft); err != nil {
		return err
	}
	if err := d.Rename(draft, name); err != nil {
		return err
	}
	return d.Sync(filepath.Dir(name))
}

// EnsureDir makes a folder unless it exists. Its parent must exist.
func EnsureDir(d FS, name string) error {
	if err := d.Mkdir(name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// RemoveAll removes a file or a whole folder, if it exists, and follows no links.
func RemoveAll(d FS, name string) error {
	info, err := d.Lstat(name)
	if err == nil && info.IsDir() {
		var entries []fs.DirEntry
		entries, err = d.ReadDir(name)
		for _, entry := range entries {
			err = errors.Join(err, RemoveAll(d, filepath.Join(name, entry.Name())))
		}
	}
	if err == nil {
		err = d.Remove(name)
	}
	if IsMissing(err) {
		return nil
	}
	return err
}
