//go:build !linux

package disk

import (
	"errors"
	"os"
)

// Direct has no effect on this system.
const Direct = 0

func (osFile) StartWriteback(int64, int64) {}

func syncContents(f *os.File) error { return f.Sync() }

func syncDevice(*os.File) error { return errors.ErrUnsupported }
