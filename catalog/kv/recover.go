package kv

import (
	"context"
	"errors"
	"fmt"

	"github.com/skepdb/skep/dfs/disk"
)

// Recovery says what Recover did.
type Recovery struct {
	Needed bool
	Lost   uint64 // commits that are known to have been made, and that no node holds
}

// Recover rebuilds a missing or damaged catalog from the log, or accepts that the log's end is lost.
func (db *DB) Recover(ctx context.Context) (Recovery, error) {
	if err := db.lock(ctx); err != nil {
		return Recovery{}, err
	}
	defer db.unlock()
	var start seal
	indexErr := db.index.locked(ctx, disk.Exclusive, func() (err error) {
		if start, err = db.index.readSeal(); err == nil {
			err = db.index.verifyFiles(start)
		}
		return err
	})
	err := indexErr
	if err == nil {
		err = db.settle()
	}
	if !errors.Is(err, ErrNeedsRecovery) {
		return Recovery{}, err
	}
	known := max(db.head.read().Position.Generation, start.Position.Generation)
	if indexErr != nil || start.Writing {
		start = seal{Writing: true}
	}
	if err := db.restart(ctx, start, known); err != nil {
		return Recovery{}, err
	}
	reached := db.current().position.Generation
	return Recovery{Needed: true, Lost: known - min(known, reached)}, db.flush(true)
}

// restart forgets the head, so that settling takes all that the log holds after start.
func (db *DB) restart(ctx context.Context, start seal, known uint64) error {
	st := stateOf(start)
	if start.Writing {
		if records, err := db.readAfter(st.position); err != nil {
			return err
		} else if len(records) == 0 && known > 0 {
			return fmt.Errorf("no data node holds the commit log (is a disk not mounted?), so there is nothing to rebuild %s from", db.index.dir)
		}
		if err := db.index.locked(ctx, disk.Exclusive, func() error { return db.index.start(start) }); err != nil {
			return err
		}
	}
	if err := db.publish(st, restarting); err != nil {
		return err
	}
	return db.settle()
}
