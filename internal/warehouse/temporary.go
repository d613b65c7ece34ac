package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
	"github.com/skepdb/skep/internal/fault"
)

// temporarySpace is where a session keeps its temporary tables. They are ordinary tables of hidden databases,
// named ~space~database, so every statement treats them alike. The session holds a lock for as long as
// it lives, and whoever finds the lock free drops them.
type temporarySpace struct {
	name  string // empty until it is needed
	lock  disk.Lock
	swept bool
}

// temporaryMark cannot be in the name of a user's database.
const temporaryMark = "~"

func (t *temporarySpace) database(name string) string {
	return temporaryMark + t.name + temporaryMark + name
}

func isTemporaryDatabase(name string) bool { return strings.HasPrefix(name, temporaryMark) }

// IsTemporary reports whether t ends with its session.
func IsTemporary(t *catalog.Table) bool { return isTemporaryDatabase(t.Database) }

func temporaryFolder(space string) dfs.Path { return dfs.StorePath("/tmp/hive").Join(space) }

func (w *Warehouse) openLock(space string) disk.Lock {
	return fault.Must(disk.OpenLock(w.Catalog.Store().LockPath(filepath.Join("temporary", space))))
}

// TemporaryDatabase returns the hidden twin of a database, which MakeRoomFor creates when it is needed.
func (s *Scope) TemporaryDatabase(name string) *catalog.Database {
	if s.temporary.name == "" {
		space := strings.ToLower(rand.Text())
		lock := s.openLock(space)
		if err := lock.Wait(s.Context, disk.Exclusive); err != nil {
			fault.Raise(errors.Join(err, lock.Close()))
		}
		s.temporary.name, s.temporary.lock = space, lock
	}
	return &catalog.Database{Name: s.temporary.database(name), Location: temporaryFolder(s.temporary.name).Join(name)}
}

// MakeRoomFor makes sure that the database of a temporary table exists.
func (c *Change) MakeRoomFor(t *catalog.Table) {
	if IsTemporary(t) && Optional(c.Tx.Database(t.Database)) == nil {
		fault.Check(c.Tx.CreateDatabase(c.TemporaryDatabase(NameOf(t).Database)))
	}
}

// sweepTemporaries drops, with a session's first change, what crashed sessions have left.
func (c *Change) sweepTemporaries() {
	if c.temporary.swept {
		return
	}
	c.temporary.swept = true
	for _, database := range fault.Must(c.Tx.Databases()) {
		if isTemporaryDatabase(database) {
			c.sweep(database)
		}
	}
}

func (c *Change) sweep(database string) {
	space := strings.Split(database, temporaryMark)[1]
	lock := c.openLock(space)
	defer lock.Close()
	if !fault.Must(lock.Try(disk.Exclusive)) {
		return
	}
	for _, name := range fault.Must(c.Tx.Tables(database)) {
		t := fault.Must(c.Tx.Table(database, name))
		// A folder that may not be wiped just stays: nobody is there to be told.
		if fault.Catch(func() { c.DropTable(t) }) != nil {
			fault.Check(c.Tx.DropTable(database, name))
		}
	}
	fault.Check(c.Tx.DropDatabase(database))
	fault.Check(c.Tx.Remove(temporaryFolder(space)))
	fault.Check(os.Remove(lock.Name()))
}

// Close drops the session's temporary tables.
func (w *Warehouse) Close() error {
	space := w.temporary
	if space.name == "" {
		return nil
	}
	w.temporary = temporarySpace{}
	scope := w.Begin(context.Background())
	defer scope.End()
	return errors.Join(os.Remove(space.lock.Name()), space.lock.Close(), fault.Catch(func() { scope.Update(func(*Change) {}) }))
}
