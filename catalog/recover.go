package catalog

import (
	"context"
	"fmt"

	"github.com/skepdb/skep/dfs/disk"
)

// RecoveryReport says what Recover did.
type RecoveryReport struct {
	Needed        bool
	Tables, Files int
	LostCommits   uint64 // known to have been made, and on no data node
	Quarantined   int    // replicas that the rebuilt catalog does not name
}

func (r *RecoveryReport) String() string {
	if !r.Needed {
		return "The catalog is intact: there is nothing to recover.\n"
	}
	text := fmt.Sprintf("Rebuilt the catalog from the data nodes: %d tables and %d files.\n", r.Tables, r.Files)
	if r.LostCommits > 0 {
		text += fmt.Sprintf("The last %d commits were on no data node, and are lost.\n", r.LostCommits)
	}
	if r.Quarantined > 0 {
		text += fmt.Sprintf("%d replicas belong to no file, and were moved to lost+found on their nodes.\n", r.Quarantined)
	}
	return text
}

// Recover rebuilds a missing or damaged catalog from the commit log on the data nodes.
func (c *Catalog) Recover(ctx context.Context) (*RecoveryReport, error) {
	report := &RecoveryReport{}
	err := c.exclusively(ctx, func(disk.Lock) error {
		done, err := c.db.Recover(ctx)
		if report.Needed, report.LostCommits = done.Needed, done.Lost; err != nil || !done.Needed {
			return err
		}
		return c.surveyed(func(s *survey) error {
			names, err := s.snapshot.suffixes(tables)
			if report.Tables, report.Files = len(names), len(s.files); err == nil {
				report.Quarantined, err = s.sweep(ctx, quarantining)
			}
			return err
		})
	})
	return report, err
}
