package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/history"
	"github.com/skepdb/skep/internal/warehouse"
)

func showJobs(s *warehouse.Scope) Report {
	r := Report{Columns: []string{"job_id", "started", "seconds", "outcome", "stages", "tasks", "attempts", "rows_read", "bytes_shuffled", "bytes_spilled", "statement"}}
	for _, j := range fault.Must(history.List(s.Catalog)) {
		r.add(j.ID, j.Started.Local().Format(time.DateTime), fmt.Sprintf("%.3f", j.Elapsed.Seconds()), string(j.Outcome),
			fmt.Sprint(j.Stages), fmt.Sprint(j.Tasks), fmt.Sprint(j.Attempts), fmt.Sprint(j.RowsRead), fmt.Sprint(j.BytesShuffled), fmt.Sprint(j.BytesSpilled),
			strings.Join(strings.Fields(j.Statement), " "))
	}
	return r
}
