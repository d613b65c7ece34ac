package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Direct is the flag that bypasses the page cache. Memory, offsets and lengths must be whole pages.
const Direct = unix.O_DIRECT

func (f osFile) StartWriteback(offset, length int64) {
	_ = unix.SyncFileRange(int(f.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE) // only a hint
}

// syncContents leaves a file's times out, which saves a write when its length has not changed.
func syncContents(f *os.File) error {
	if info, err := f.Stat(); err != nil || info.IsDir() {
		return f.Sync()
	}
	for {
		if err := unix.Fdatasync(int(f.Fd())); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func syncDevice(f *os.File) error { return unix.Syncfs(int(f.Fd())) }
