// Package kv is the catalog's store of sorted keys, shared by processes.
//
// A commit is one synced record in the log on the data nodes. Badger holds the state up to some
// generation, and each process keeps the records since then in memory. From time to time, and when a
// writer ends, those are written to Badger. So no process holds a lock between two calls.
package kv

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skepdb/skep/catalog/swap"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

const (
	// settlePoll is how often a reader looks again while a writer settles or swaps local files.
	settlePoll = 200 * time.Microsecond
	// closePatience is how long Close waits for another writer, who will write to Badger in its stead.
	closePatience = 20 * time.Millisecond
)

// DB is one process's handle on a home's keys. It is safe for concurrent use.
type DB struct {
	store   *dfs.Store
	disk    disk.FS
	journal string
	index   index

	openHead func() error
	head     headFile      // its lock is the writers' lock
	writer   chan struct{} // the writers' lock within this process
	used     atomic.Bool
	wrote    atomic.Bool
	settled  atomic.Bool // what earlier processes left unfinished has been dealt with

	mu      sync.Mutex
	state   *state
	pins    map[uint64]int // generation -> views
	unbound map[*View]bool

	// Under the writers' lock:
	flushAt int64 // the length of tail that the next flush waits for
}

// Open touches nothing on the disk.
func Open(home string, d disk.FS) *DB {
	db := &DB{
		disk: d, journal: filepath.Join(home, "journal"), writer: make(chan struct{}, 1),
		pins: map[uint64]int{}, unbound: map[*View]bool{}, flushAt: flushTail,
	}
	db.store = dfs.NewStore(home, dfs.Config{Disk: d, BeforeFormat: db.index.create})
	db.index.store, db.index.disk, db.index.dir = db.store, d, filepath.Join(home, "catalog")
	db.openHead = sync.OnceValue(func() (err error) {
		db.head.Lock, err = disk.OpenLock(db.store.LockPath("head"))
		db.used.Store(err == nil)
		return err
	})
	return db
}

// Store returns the store that holds the log.
func (db *DB) Store() *dfs.Store { return db.store }

// IsUsed reports whether anything has been read or written.
func (db *DB) IsUsed() bool { return db.used.Load() }

// Size returns the bytes that Badger holds, as last seen.
func (db *DB) Size() int64 { return db.index.size() }

// Close leaves everything in Badger if this process has written, and closes the store.
func (db *DB) Close() error {
	var err error
	if db.IsUsed() {
		ctx, cancel := context.WithTimeout(context.Background(), closePatience)
		defer cancel()
		if db.needsFlush() && db.lock(ctx) == nil {
			if db.settle() == nil {
				_ = db.flush(false) // the log has it all
			}
			db.unlock()
		}
		err = db.head.Close()
	}
	return errors.Join(err, db.index.close(), db.store.Close())
}

func (db *DB) needsFlush() bool {
	st := db.current()
	return db.wrote.Load() || st != nil && st.whole
}

func (db *DB) current() *state {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.state
}

// lock takes the writers' lock.
func (db *DB) lock(ctx context.Context) error {
	if err := db.openHead(); err != nil {
		return dfs.ExplainFull(err)
	}
	select {
	case db.writer <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	err := db.head.Wait(ctx, disk.Exclusive)
	if err != nil {
		<-db.writer
	}
	return err
}

func (db *DB) tryLock() bool {
	select {
	case db.writer <- struct{}{}:
	default:
		return false
	}
	ok, _ := db.head.Try(disk.Exclusive) // an error means not taken, and a writer will report it
	if !ok {
		<-db.writer
	}
	return ok
}

func (db *DB) unlock() {
	db.head.Unlock()
	<-db.writer
}

// refresh brings the state up to the last acknowledged commit. It waits for a writer only while that one
// is swapping local files, or settling after a crash.
func (db *DB) refresh() error {
	if err := db.openHead(); err != nil {
		return dfs.ExplainFull(err)
	}
	for ; ; time.Sleep(settlePoll) {
		phase, err := db.catchUp()
		switch {
		case err != nil || phase == idle && db.settled.Load():
			return err
		case db.tryLock():
			defer db.unlock()
			return db.settle()
		case phase == unknown || phase == swapping:
		case db.settled.Load():
			return nil
		case !swap.IsPending(db.disk, db.journal):
			if records, err := db.readAfter(db.current().position); len(records) == 0 {
				return err
			}
		}
	}
}

// catchUp brings the state up to the head.
func (db *DB) catchUp() (phase, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	h := db.head.read()
	if db.state != nil && (h.Phase == unknown || h.Position == db.state.position) {
		return h.Phase, nil
	}
	st, err := db.replay(db.state, h.Position)
	if err == nil {
		db.state = st
	}
	return h.Phase, err
}

// publish makes st the state of every process. The caller holds the writers' lock.
func (db *DB) publish(st *state, p phase) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.state = st
	return db.head.write(head{Position: st.position, Phase: p})
}

// settle deals with what a crash has left: it accepts log records beyond the head if they are complete,
// and finishes or undoes a swap of local files. The caller holds the writers' lock.
func (db *DB) settle() error {
	phase, err := db.catchUp()
	if err != nil || phase == idle && db.settled.Load() {
		return err
	}
	records, err := db.readAfter(db.current().position)
	if err != nil {
		return err
	}
	if len(records) > 0 {
		if records, err = db.judgeLast(records); err != nil {
			return err
		}
	}
	st := db.fork()
	for _, r := range records {
		if err := st.apply(r); err != nil {
			return err
		}
	}
	if err := swap.Settle(db.disk, db.journal, st.position.Generation); err != nil {
		return err
	}
	if err := db.publish(st, idle); err != nil && !disk.IsFull(err) { // a full disk must stay readable
		return err
	}
	db.settled.Store(true)
	return nil
}

// judgeLast looks at the only record that may have been cut short: it was synced together with its small
// blocks, so it may be there without them, or not yet be durable itself.
func (db *DB) judgeLast(records []*dfs.LogRecord) ([]*dfs.LogRecord, error) {
	last := records[len(records)-1]
	blocks, err := decodeBlocks(last.Payload)
	if err != nil {
		return nil, err
	}
	for _, b := range blocks {
		if !db.store.WasSynced(b) {
			return records[:len(records)-1], db.store.RevokeLog(last)
		}
	}
	_ = db.store.AppendLog(last, blocks) // on a full or failing disk, it stands as it is
	return records, nil
}

func (db *DB) readAfter(position dfs.LogPosition) ([]*dfs.LogRecord, error) {
	log, err := db.store.ReadLog(position)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	var records []*dfs.LogRecord
	for {
		r, err := log.Next()
		if r == nil {
			return records, err
		}
		records = append(records, r)
	}
}

// fork returns a copy of the state to change.
func (db *DB) fork() *state {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.state.clone()
}
