package kv

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

const (
	// memTableSize is a sixteenth of Badger's default, which it would take milliseconds to map and clear.
	memTableSize = 4 << 20
	// inlineValueSize keeps all but giant values out of the value log. Badger allows 15% of the memtable.
	inlineValueSize = 512 << 10
	// maxNewTables is how many flushes pile up before they are merged. Each slows opening by about 0.1 ms.
	maxNewTables = 12
	// Large flushes are merged sooner, once they are a quarter of the rest: a scan wades through every version they hold.
	largeNewTables = 1 << 20
	newTablesShare = 4
	// flushPatience is how long a flush waits for readers. One that is stopped must not hold up commits.
	flushPatience = 100 * time.Millisecond
	// flushHeadroom is the free space that a flush wants beyond the data it writes. Badger writes through
	// memory maps, so a full disk would kill the process.
	flushHeadroom = 3 << 20
)

// errNotIndexed says that Badger does not hold a state's base.
var errNotIndexed = errors.New("the generation is not in Badger")

// index is Badger, with generations as its timestamps. Every process keeps it open read-only, and holds a
// shared lock only while it reads. A flush takes the lock alone, and changes the stamp in the lock's file,
// which tells the others to open it again.
type index struct {
	store *dfs.Store
	disk  disk.FS
	dir   string

	mu     sync.Mutex
	lock   disk.Lock
	stamp  [8]byte
	loaded bool
	seal   seal
	badger *badger.DB // nil until the first read
}

func (x *index) options() badger.Options {
	return badger.DefaultOptions(x.dir).WithLogger(nil).WithMetricsEnabled(false).
		WithBypassLockGuard(true).WithSyncWrites(true).WithDetectConflicts(false).
		WithMemTableSize(memTableSize).WithValueThreshold(inlineValueSize).WithValueLogFileSize(2 * maxValueSize).
		WithCompression(options.None).WithBlockCacheSize(0).
		// Two levels, merged only by write.
		WithNumCompactors(0).WithMaxLevels(2).WithBaseLevelSize(math.MaxInt64 / 16).
		WithNumLevelZeroTables(1).WithNumLevelZeroTablesStall(math.MaxInt32)
}

// locked runs do under the lock, having forgotten whatever another process has changed.
func (x *index) locked(ctx context.Context, mode disk.LockMode, do func() error) (err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.lock.File == nil {
		if x.lock, err = disk.OpenLock(x.store.LockPath("badger")); err != nil {
			return err
		}
	}
	if err := x.lock.Wait(ctx, mode); err != nil {
		return err
	}
	defer x.lock.Unlock()
	var stamp [8]byte
	if _, err := x.lock.ReadAt(stamp[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if mode == disk.Exclusive {
		rand.Read(stamp[:])
		if _, err := x.lock.WriteAt(stamp[:], 0); err != nil {
			return err
		}
	}
	if stamp != x.stamp {
		x.forget()
		x.stamp = stamp
	}
	return do()
}

func (x *index) forget() {
	if x.badger != nil {
		x.badger.Close() // read-only, so there is nothing to lose
	}
	x.badger, x.loaded = nil, false
}

func (x *index) load() (err error) {
	if !x.loaded {
		x.seal, err = x.readSeal()
		x.loaded = err == nil
	}
	return err
}

func (x *index) close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.forget(); x.lock.File == nil {
		return nil
	}
	return x.lock.Close()
}

func (x *index) size() int64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.seal.size()
}

// current returns the seal, without opening Badger.
func (x *index) current() (s seal, err error) {
	err = x.locked(context.Background(), disk.Shared, func() error {
		err := x.load()
		s = x.seal
		return err
	})
	return s, err
}

// create gives a new home its first seal.
func (x *index) create() error {
	return x.locked(context.Background(), disk.Exclusive, func() error {
		if s, err := x.readSeal(); err != nil || s.Version > 0 {
			return err
		}
		return x.start(seal{})
	})
}

func (x *index) start(s seal) error {
	if err := disk.EnsureDir(x.disk, x.dir); err != nil {
		return err
	}
	return errors.Join(x.writeSeal(s), x.disk.Sync(filepath.Dir(x.dir)))
}

func (s seal) holds(st *state) bool {
	return !s.Writing && s.Position.Generation >= st.base && s.Floor <= st.position.Generation
}

func (x *index) read(st *state, do func(*badger.Txn) error) error {
	return x.locked(context.Background(), disk.Shared, func() (err error) {
		if err := x.load(); err != nil {
			return err
		} else if !x.seal.holds(st) {
			return errNotIndexed
		}
		if x.badger == nil {
			if err := x.verifyFiles(x.seal); err != nil {
				return err
			}
			if x.badger, err = badger.OpenManaged(x.options().WithReadOnly(true)); err != nil {
				x.badger = nil
				return x.damaged(err)
			}
		}
		txn := x.badger.NewTransactionAt(st.position.Generation, false)
		defer txn.Discard()
		return do(txn)
	})
}

func (x *index) get(st *state, key string) (value []byte, err error) {
	if len(key) > maxKeySize {
		return nil, nil
	}
	err = x.read(st, func(txn *badger.Txn) error {
		item, err := txn.Get([]byte(key))
		if err == nil {
			value, err = item.ValueCopy(nil)
		} else if errors.Is(err, badger.ErrKeyNotFound) {
			return nil
		}
		return err
	})
	return value, err
}

func (x *index) scan(st *state, prefix string) (entries []Entry, err error) {
	err = x.read(st, func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			value, err := it.Item().ValueCopy(nil)
			if err != nil {
				return err
			}
			entries = append(entries, Entry{string(it.Item().Key()), value})
		}
		return nil
	})
	return entries, err
}

// write brings Badger up to st. If it is cut short the seal says so, and the next write starts from nothing.
func (x *index) write(st *state) (after seal, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), flushPatience)
	defer cancel()
	err = x.locked(ctx, disk.Exclusive, func() error {
		before, err := x.readSeal()
		if after = before; err != nil || !before.Writing && before.Position == st.position {
			return err
		}
		after = seal{Position: st.position, Checkpoint: st.checkpoint, Floor: st.position.Generation}
		if err := x.prepare(st, before, &after); err != nil {
			return err
		}
		if err := x.writeSeal(seal{Writing: true, Position: st.position}); err != nil {
			return err
		}
		if st.whole {
			before = seal{}
			if err := x.removeFiles(); err != nil {
				return err
			}
		}
		if err := x.writeEntries(st, after.Floor); err != nil {
			return err
		}
		if after.Files, err = x.sealFiles(before); err != nil {
			return err
		}
		x.seal = after
		return x.writeSeal(after)
	})
	return after, err
}

// prepare checks that a write can succeed, and lowers the floor to what others still read.
func (x *index) prepare(st *state, before seal, after *seal) error {
	if space, err := x.disk.Space(x.dir); err != nil {
		return err
	} else if space.Free < flushHeadroom+3*st.tail+2*before.size() {
		return &fs.PathError{Op: "write", Path: x.dir, Err: syscall.ENOSPC}
	}
	if st.whole {
		return nil
	} else if !before.holds(st) {
		return errNotIndexed
	}
	sessions, err := x.store.Sessions()
	after.Floor = max(before.Floor, min(after.Floor, sessions.OldestPin))
	return errors.Join(err, x.verifyFiles(before))
}

func (x *index) removeFiles() error {
	entries, err := os.ReadDir(x.dir)
	for _, entry := range entries {
		if entry.Name() != sealName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(x.dir, entry.Name())))
		}
	}
	return err
}

func needsMerging(levels []badger.LevelInfo) bool {
	return levels[0].NumTables >= maxNewTables || levels[0].Size > max(largeNewTables, levels[1].Size/newTablesShare)
}

func (x *index) writeEntries(st *state, floor uint64) (err error) {
	db, err := badger.OpenManaged(x.options())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if db.SetDiscardTs(floor); needsMerging(db.Levels()) {
		if err := db.Flatten(1); err != nil {
			return err
		}
	}
	batch := db.NewWriteBatchAt(st.position.Generation)
	st.recent.Ascend(func(e Entry) bool {
		if e.Value == nil {
			err = batch.Delete([]byte(e.Key))
		} else {
			err = batch.Set([]byte(e.Key), e.Value)
		}
		return err == nil
	})
	return errors.Join(err, batch.Flush())
}
