package kv

import (
	"context"
	"errors"
	"time"

	"github.com/skepdb/skep/catalog/swap"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// settlePoll is how often a reader looks again while another process settles or swaps local files.
const settlePoll = 200 * time.Microsecond

// join makes this one of the processes that use the home. They share a lock, so one that can take it alone
// is the first since all have ended. The power may have been cut meanwhile, so it marks the head as suspect.
func (db *DB) join(ctx context.Context) (err error) {
	if db.IsUsed() {
		return nil
	}
	db.joining.Lock()
	defer db.joining.Unlock()
	if db.IsUsed() {
		return nil
	}
	var headErr error
	db.head.Lock, headErr = disk.OpenLock(db.store.LockPath("head"))
	db.presence, err = disk.OpenLock(db.store.LockPath("presence"))
	if err = errors.Join(headErr, err); err == nil {
		if alone, _ := db.presence.Try(disk.Exclusive); alone { // an error comes again below
			if h := db.head.read(); h.Phase != unknown {
				err = db.head.write(head{h.Position, restarting})
			}
		}
		err = errors.Join(err, db.presence.Wait(ctx, disk.Shared))
	}
	if err != nil {
		db.head.Close()
		db.presence.Close()
		return dfs.ExplainFull(err)
	}
	db.used.Store(true)
	return nil
}

// refresh brings the state up to the last acknowledged commit. It waits for a writer only while that one
// is swapping local files, or settling after a restart.
func (db *DB) refresh() error {
	if err := db.join(context.Background()); err != nil {
		return err
	}
	for ; ; time.Sleep(settlePoll) {
		phase, err := db.catchUp()
		switch {
		case err != nil || phase == idle:
			return err
		case db.tryLock():
			defer db.unlock()
			return db.settle()
		case phase == logging:
			return nil
		}
	}
}

// settle deals with what a crash has left: it accepts log records beyond the head if they are complete,
// and finishes or undoes a swap of local files. The caller holds the writers' lock.
func (db *DB) settle() error {
	phase, err := db.catchUp()
	if err != nil || phase == idle {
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
	if phase == unknown || phase == restarting {
		_ = db.landCarried(st) // they stay in the log until this has worked
	}
	if err := swap.Settle(db.disk, db.journal, st.position.Generation); err != nil {
		return err
	}
	if err := db.publish(st, idle); err != nil && !disk.IsFull(err) { // a full disk must stay readable
		return err
	}
	return nil
}

// judgeLast looks at the only record that may have been cut short: it was synced together with its small
// blocks, so it may be there without them, or not yet be durable itself.
func (db *DB) judgeLast(records []*dfs.LogRecord) ([]*dfs.LogRecord, error) {
	last := records[len(records)-1]
	news, _, err := decodeNews(last.Payload)
	if err != nil {
		return nil, err
	}
	for _, b := range news.Synced {
		if !db.store.WasSynced(b) {
			return records[:len(records)-1], db.store.RevokeLog(last)
		}
	}
	_ = db.store.AppendLog(last, news.Synced) // on a full or failing disk, it stands as it is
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
