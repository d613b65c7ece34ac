package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// LockMode says whether a lock admits other holders.
type LockMode int

// The modes.
const (
	Shared    LockMode = unix.LOCK_SH
	Exclusive LockMode = unix.LOCK_EX
)

// A waiter polls, because a blocked flock cannot be cancelled. It starts at the length of a small
// commit and backs off to a delay that nobody notices.
const (
	firstPoll   = 100 * time.Microsecond
	slowestPoll = 2 * time.Millisecond
)

// Lock is a lock between processes that ends with its holder. Its file may carry notes that need not
// outlive a power cut, so it is not reached through an FS.
type Lock struct{ *os.File }

// OpenLock opens a lock file, making it and its folders, for this user only, if need be.
func OpenLock(name string) (Lock, error) {
	f, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(name), 0o700); err == nil {
			f, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
		}
	}
	return Lock{f}, err
}

// Try takes the lock if it is free.
func (l Lock) Try(mode LockMode) (bool, error) {
	switch err := unix.Flock(int(l.Fd()), int(mode)|unix.LOCK_NB); {
	case err == nil:
		return true, nil
	case errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR):
		return false, nil
	default:
		return false, fmt.Errorf("lock %s: %w", l.Name(), err)
	}
}

// Wait takes the lock as soon as it is free.
func (l Lock) Wait(ctx context.Context, mode LockMode) error {
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		if ok, err := l.Try(mode); ok || err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		time.Sleep(pause)
	}
}

// Unlock frees the lock.
func (l Lock) Unlock() {
	_ = unix.Flock(int(l.Fd()), unix.LOCK_UN) // fails only on a closed file, which holds no lock
}
