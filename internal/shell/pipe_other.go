//go:build !linux

package shell

import "os"

func widenPipe(*os.File) {}
