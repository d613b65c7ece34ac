package shell

import (
	"context"
	"io"
	"os"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/shell/output"
)

type repl struct {
	job      *job.Job
	counters *job.Counters
}

func (*repl) remember(*output.Result) {}

func (*repl) page(show func(io.Writer) (int64, error)) (int64, error) { return show(os.Stdout) }

// Interact runs what the user types until they leave.
func (s *Shell) Interact(ctx context.Context, _ *Signals) error {
	return s.Run(ctx, Interruptible(ctx, os.Stdin), "")
}
