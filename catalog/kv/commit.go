package kv

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/skepdb/skep/catalog/swap"
	"github.com/skepdb/skep/dfs"
)

const (
	// The limits of a key and a value are within Badger's, so that whatever is logged can be flushed.
	maxKeySize   = 32 << 10
	maxValueSize = 48 << 20

	// flushTail is the length of log that is written to Badger: a few hundred statements, which a new
	// process replays in a few milliseconds.
	flushTail = 256 << 10
	// minSegment is how much log follows a checkpoint before the next. A large checkpoint is followed by
	// as much again as its own size, so that checkpoints cost a constant share of the writing.
	minSegment = 4 << 20
)

// ErrInDoubt marks a commit that failed and could not be taken back. The next use of the home decides it.
var ErrInDoubt = errors.New("the statement may yet take effect, whole")

// Batch is a change in the making. It reads the latest state with its own changes.
type Batch struct {
	*View
	Blocks  []dfs.Block // new blocks, to be durable when the commit is
	Freed   []dfs.Block // blocks that the commit stops naming
	Local   *swap.Plan  // changes to the local disk, to stand or fall with the commit
	changed map[string][]byte
}

// Generation returns the number that the commit will have.
func (b *Batch) Generation() uint64 { return b.state.Load().position.Generation + 1 }

// Set takes ownership of value, which must not be empty.
func (b *Batch) Set(key string, value []byte) error {
	if len(key) > maxKeySize || len(value) > maxValueSize {
		return fmt.Errorf("too large for the catalog, where a name has at most %d KiB and a record %d MiB", maxKeySize>>10, maxValueSize>>20)
	}
	b.state.Load().recent.ReplaceOrInsert(Entry{key, value})
	b.changed[key] = value
	return nil
}

// Delete deletes a key, if it exists.
func (b *Batch) Delete(key string) {
	_ = b.Set(key, nil) // a key that is too long does not exist
}

// IsEmpty reports whether there is nothing to commit.
func (b *Batch) IsEmpty() bool { return len(b.changed) == 0 && b.Local.IsEmpty() }

// Update runs change while other writers wait, and commits all of it or nothing.
func (db *DB) Update(ctx context.Context, change func(*Batch) error) error {
	return db.write(ctx, func() error {
		b := &Batch{View: db.viewOf(db.fork()), Local: swap.NewPlan(db.disk), changed: map[string][]byte{}}
		defer b.released.Store(true)
		if err := change(b); err != nil || b.IsEmpty() {
			return err
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err := db.commit(b); err != nil {
			return dfs.ExplainFull(err)
		}
		if tail := db.current().tail; tail >= db.flushAt && db.flush(false) != nil {
			db.flushAt = tail + flushTail // the log has it all, so the commit stands
		}
		return nil
	})
}

// write runs do under the writers' lock, on the latest state.
func (db *DB) write(ctx context.Context, do func() error) error {
	db.bindViews()
	if err := db.lock(ctx); err != nil {
		return err
	}
	defer db.unlock()
	if err := db.settle(); err != nil {
		return err
	}
	return do()
}

// viewOf needs no pin, since the caller holds the writers' lock.
func (db *DB) viewOf(st *state) *View {
	v := &View{db: db}
	v.once.Do(func() { v.state.Store(st) })
	return v
}

func (db *DB) commit(b *Batch) error {
	entries := make([]Entry, 0, len(b.changed))
	for _, key := range slices.Sorted(maps.Keys(b.changed)) {
		entries = append(entries, Entry{key, b.changed[key]})
	}
	news, err := db.newsOf(b)
	if err != nil {
		return err
	}
	if len(news.Carried) > 0 {
		b.Blocks = nil
	}
	payload, err := encodePayload(news, entries)
	if err != nil {
		return err
	}
	if err := db.store.Format(); err != nil {
		return err
	}
	next := b.state.Load()
	record := dfs.NewLogRecord(next.position, payload, false)
	next.advance(record, news)
	if b.Local.IsEmpty() {
		return db.append(next, record, b.Blocks, logging)
	}
	if err = db.publish(db.current(), swapping); err == nil {
		err = b.Local.Apply(db.journal, record.End.Generation)
	}
	if err == nil {
		err = db.append(next, record, b.Blocks, swapping)
	}
	switch {
	case errors.Is(err, ErrInDoubt):
		return err
	case err == nil:
		_ = db.settle() // only old files remain to be deleted, which the next use tries again
		return nil
	}
	return errors.Join(err, db.settle())
}

func (db *DB) newsOf(b *Batch) (news blockNews, err error) {
	for _, block := range b.Freed {
		if block.MayBeCarried() {
			news.Freed = append(news.Freed, block.ID)
		}
	}
	if news.Carried, err = db.store.Carry(b.Blocks); news.Carried == nil {
		news.Synced = slices.DeleteFunc(slices.Clone(b.Blocks), func(b dfs.Block) bool { return dfs.IsSyncedByWriter(b.Size) })
	}
	return news, err
}

// append is the commit point. A swap stays announced in the head, for settle to end.
func (db *DB) append(next *state, record *dfs.LogRecord, blocks []dfs.Block, during phase) error {
	after := idle
	if during == swapping {
		after = swapping
	}
	before := db.current()
	if err := db.publish(before, during); err != nil {
		return err
	}
	if err := db.store.AppendLog(record, blocks); err != nil {
		if db.store.RevokeLog(record) != nil {
			return fmt.Errorf("%w; %w", err, ErrInDoubt)
		}
		return errors.Join(err, db.publish(before, after))
	}
	db.wrote.Store(true)
	_ = db.publish(next, after) // a head left behind is settled like a crash
	return nil
}

// Checkpoint starts the log afresh on every healthy node.
func (db *DB) Checkpoint(ctx context.Context) error {
	return dfs.ExplainFull(db.write(ctx, func() error { return db.flush(true) }))
}

// Flush syncs the blocks that the log carries, and brings Badger up to date.
func (db *DB) Flush(ctx context.Context) error {
	return db.write(ctx, func() error { return db.flush(false) })
}

// flush moves the recent changes into Badger, after a checkpoint if one is asked for or due.
func (db *DB) flush(checkpoint bool) error {
	st := db.current()
	if err := db.landCarried(st); err != nil {
		return err
	}
	if checkpoint || st.position.Offset-st.checkpoint > max(minSegment, st.checkpoint) {
		if err := db.checkpoint(); err != nil && checkpoint {
			return err
		}
	}
	view := db.viewOf(db.fork())
	s, err := db.index.write(view.state.Load())
	if errors.Is(err, errNotIndexed) {
		if err = view.detach(view.state.Load()); err == nil {
			s, err = db.index.write(view.state.Load())
		}
	}
	if err != nil {
		return err
	}
	db.flushAt = flushTail
	db.wrote.Store(false)
	return db.publish(stateOf(s), idle)
}

func (db *DB) checkpoint() error {
	view := db.viewOf(db.fork())
	entries, err := view.Scan("")
	if err != nil {
		return err
	}
	payload, err := encodePayload(blockNews{}, entries)
	if err != nil {
		return err
	}
	next := view.state.Load()
	previous := next.position.Segment
	record := dfs.NewLogRecord(next.position, payload, true)
	next.advance(record, blockNews{})
	if err := db.append(next, record, nil, logging); err != nil {
		return err
	}
	db.store.TrimLog(previous)
	return nil
}
