// Package fsshell is `hadoop fs` over the block store and the local disk.
package fsshell

import (
	"context"
	"errors"
	"io"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
)

// Env is what a command runs in.
type Env struct {
	Catalog  *catalog.Catalog
	Resolver dfs.Resolver
	Write    dfs.WriteOptions // dfs.blocksize and dfs.replication
	Stdin    io.Reader        // nil if "-" has no meaning
	Stdout   io.Writer
	// Decode writes a compressed or binary file as text, for -text. If it is nil, -text is -cat.
	Decode func(w io.Writer, f dfs.File, contents io.ReaderAt) error
}

// ErrFalse is the answer "no" from -test: exit with status 1 and print nothing.
var ErrFalse = errors.New("test: false")

// Run runs one command, such as {"-ls", "-R", "/"}.
func Run(ctx context.Context, env Env, args []string) error { return errors.ErrUnsupported }
