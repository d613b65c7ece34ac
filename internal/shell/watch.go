package shell

import (
	"context"
	"errors"

	"github.com/skepdb/skep"
)

// Watch calls run with a new shell each time that what the last one read has grown. It goes on after a failure,
// which more input may mend: a line may have been half written.
func Watch(ctx context.Context, db *skep.DB, config Config, run func(*Shell) error) error {
	for config.Watch = true; ; {
		s, err := New(db, config)
		if err != nil {
			return err
		}
		if err = run(s); err == nil || errors.Is(err, ErrReported) || errors.Is(err, skep.ErrQuit) {
			err = s.session.AwaitGrowth(ctx)
		}
		if err = errors.Join(err, s.Close()); err != nil {
			return err
		}
	}
}
