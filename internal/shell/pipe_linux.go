package shell

import (
	"os"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux allows by default. In the usual 64 KiB, writer and reader mostly wait for each other.
const pipeSize = 1 << 20

// widenPipe does nothing if f is not a pipe, or if the system refuses.
func widenPipe(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, pipeSize) }
