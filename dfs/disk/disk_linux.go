package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// Direct is the flag that bypasses the page cache. Memory, offsets and lengths must be whole pages.
const Direct = unix.O_DIRECT

func (f osFile) StartWriteback(offset, length int64) {
	_ = unix.SyncFileRange(int(f.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE) // only a hint
}

func syncDevice(f *os.File) error { return unix.Syncfs(int(f.Fd())) }
