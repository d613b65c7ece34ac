package dfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/skepdb/skep/dfs/disk"
)

// LocalFile describes the local file or folder at p.
func LocalFile(p Path, info fs.FileInfo) File {
	f := File{Path: p, IsDir: info.IsDir(), ModTime: info.ModTime(), Inode: disk.Inode(info)}
	if !f.IsDir {
		f.Size = info.Size()
	}
	return f
}

// localReader reads a local file up to the size it was described with, so that it may grow meanwhile.
type localReader struct {
	disk disk.FS
	file File

	once sync.Once
	open disk.File
	err  error
}

func (r *localReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.once.Do(r.openFile); r.err != nil {
		return 0, r.err
	}
	want := int(max(0, min(int64(len(p)), r.file.Size-offset)))
	n, err := r.open.ReadAt(p[:want], offset)
	switch {
	case errors.Is(err, io.EOF):
		return n, fmt.Errorf("%s shrank while it was being read", r.file.Path)
	case err == nil && n < len(p):
		return n, io.EOF
	}
	return n, err
}

func (r *localReader) openFile() {
	if r.open, r.err = r.disk.OpenFile(r.file.Path.abs, os.O_RDONLY); r.err != nil {
		return
	}
	var info fs.FileInfo
	if info, r.err = r.open.Stat(); r.err == nil && r.file.Inode != 0 && disk.Inode(info) != r.file.Inode {
		r.err = fmt.Errorf("%s was replaced while it was being read: run the statement again", r.file.Path)
	}
}

func (r *localReader) Close() error {
	r.once.Do(func() { r.err = fs.ErrClosed })
	if r.open == nil {
		return nil
	}
	return r.open.Close()
}

// localSink writes a hidden temporary, which publishing renames.
type localSink struct {
	store *Store
	path  string
	size  int64
}

// newLocalSink stages in folder, or the nearest folder above it that exists, to be on its file system.
func (s *Store) newLocalSink(folder Path) (*localSink, error) {
	for !folder.IsRoot() {
		if info, err := s.disk.Stat(folder.abs); err == nil && info.IsDir() {
			break
		}
		folder = folder.Dir()
	}
	id, err := s.newID()
	if err != nil {
		return nil, err
	}
	if err := s.noteFolder(folder.abs); err != nil {
		return nil, err
	}
	sink := &localSink{store: s, path: folder.Join(TemporaryPrefix + string(id) + stagedSuffix).abs}
	s.track(sink.path, Block{})
	if err := disk.WriteAt(s.disk, sink.path, os.O_CREATE|os.O_EXCL, nil, 0); err != nil {
		sink.abort()
		return nil, fmt.Errorf("cannot write in %s: %w", folder, err)
	}
	return sink, nil
}

func (l *localSink) write(data []byte) error {
	err := l.store.writeCached(l.path, 0, data, l.size, false)
	l.size += int64(len(data))
	return err
}

func (l *localSink) finish(data []byte) (File, error) {
	err := l.write(data)
	if err == nil && IsSyncedByWriter(l.size) {
		err = l.store.disk.Sync(l.path)
	}
	if err != nil {
		return File{}, err
	}
	info, err := l.store.disk.Stat(l.path)
	if err != nil {
		return File{}, err
	}
	return LocalFile(LocalPath(l.path), info), nil
}

func (l *localSink) abort() { l.store.discard([]string{l.path}) }
