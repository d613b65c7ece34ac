// Package catalog keeps databases, tables, partitions and the block store's namespace, and changes them
// together in transactions.
package catalog

import (
	"context"
	"errors"

	"github.com/skepdb/skep/dfs"
)

// Catalog is one process's handle on a home. It is safe for concurrent use.
type Catalog struct{}

// Open touches nothing on the disk: the home is read, or created, on first use.
func Open(home string) (*Catalog, error) { return &Catalog{}, nil }

// Store returns the home's store.
func (c *Catalog) Store() *dfs.Store { return nil }

// Close closes the store too.
func (c *Catalog) Close() error { return nil }

// StartUpkeep looks after the block store in the background until Close.
func (c *Catalog) StartUpkeep() {}

// Snapshot is an immutable view, safe for concurrent use.
type Snapshot struct{ Reader }

// Snapshot returns the present state. Errors come from its reads.
func (c *Catalog) Snapshot() *Snapshot { return &Snapshot{} }

// Release lets the blocks that only this snapshot names be deleted.
func (s *Snapshot) Release() {}

// Tx is a transaction. It reads the latest state and its own changes.
type Tx struct{ Reader }

// Update runs change once, while other writers wait, and commits all of it or nothing. Keep it short: stage files first.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) error {
	return errors.ErrUnsupported
}

// CreateDatabase fails with ErrExists. Like the other record operations, it touches no files.
func (tx *Tx) CreateDatabase(d *Database) error { return nil }

// AlterDatabase replaces the database of that name.
func (tx *Tx) AlterDatabase(d *Database) error { return nil }

// DropDatabase drops a database that has no tables, and its functions.
func (tx *Tx) DropDatabase(name string) error { return nil }

// CreateTable sets t.ID, and t.Created if it is zero.
func (tx *Tx) CreateTable(t *Table) error { return nil }

// AlterTable replaces database.name with t, renaming it if t has another name. Partitions follow, unchanged.
func (tx *Tx) AlterTable(database, name string, t *Table) error { return nil }

// DropTable drops a table and its partitions.
func (tx *Tx) DropTable(database, name string) error { return nil }

// PutPartition adds or replaces a partition.
func (tx *Tx) PutPartition(t *Table, p *Partition) error { return nil }

// DropPartition drops a partition.
func (tx *Tx) DropPartition(t *Table, values []string) error { return nil }

// CreateFunction fails with ErrExists.
func (tx *Tx) CreateFunction(f *Function) error { return nil }

// DropFunction drops a function.
func (tx *Tx) DropFunction(database, name string) error { return nil }

// PutRecord adds or replaces a record.
func (tx *Tx) PutRecord(collection, key string, value []byte) error { return nil }

// DeleteRecord deletes a record, if it exists.
func (tx *Tx) DeleteRecord(collection, key string) {}

// Publish gives a staged file the path p, which must be free, and makes the folders above it.
func (tx *Tx) Publish(staged dfs.File, p dfs.Path) error { return nil }

// Append adds a staged file's bytes to the end of p in the block store, or publishes it if p is free.
func (tx *Tx) Append(staged dfs.File, p dfs.Path) error { return nil }

// Mkdir makes a folder and those above it, unless they exist.
func (tx *Tx) Mkdir(p dfs.Path) error { return nil }

// Rename moves a file or folder to the free path to, and makes the folders above it.
func (tx *Tx) Rename(from, to dfs.Path) error { return nil }

// Remove removes a file or a whole folder, if it exists. On the local disk it refuses unless every file
// was put by skep or is job output.
func (tx *Tx) Remove(p dfs.Path) error { return nil }

// RemoveUnguarded is Remove for a path that the user has named for removal.
func (tx *Tx) RemoveUnguarded(p dfs.Path) error { return nil }

// Clear leaves an empty folder at p, with the guard of Remove.
func (tx *Tx) Clear(p dfs.Path) error { return nil }
