// Package dfs stores bytes: in a replicated block store, or on the local disk.
package dfs

import (
	"context"
	"errors"
	"io"
)

// Store reads and writes files. It is safe for concurrent use.
type Store struct{}

// Config is for tests and the catalog; the zero Config is right for everyone else.
type Config struct{}

// NewStore returns the store in home, without touching the disk. Catalog.Store returns the usual one.
func NewStore(home string, config Config) *Store { return &Store{} }

// Reader reads one file, and is safe for concurrent use.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// Open makes no system call: errors come from the first read.
func (s *Store) Open(f File) Reader { return nil }

// WriteOptions apply to the block store. Zero means the default.
type WriteOptions struct {
	BlockSize   int64
	Replication int
}

// Writer writes one staged file.
type Writer struct{}

// Create starts a staged file that will be published in or below folder, which need not exist.
func (s *Store) Create(folder Path, options WriteOptions) (*Writer, error) {
	return nil, errors.ErrUnsupported
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) { return 0, errors.ErrUnsupported }

// Finish returns the staged file, which can be opened but is invisible until a transaction publishes it.
func (w *Writer) Finish() (File, error) { return File{}, errors.ErrUnsupported }

// Abort removes what was written, also after Finish, unless it has been published.
func (w *Writer) Abort() {}

// Stage writes all of r to a staged file.
func (s *Store) Stage(ctx context.Context, r io.Reader, folder Path, options WriteOptions) (File, error) {
	return File{}, errors.ErrUnsupported
}

// Copy stages a copy of f.
func (s *Store) Copy(ctx context.Context, f File, folder Path, options WriteOptions) (File, error) {
	return File{}, errors.ErrUnsupported
}

// Discard removes staged files. It ignores those that have been published, so it can be deferred.
func (s *Store) Discard(files ...File) {}

// Close discards every staged file.
func (s *Store) Close() error { return nil }
