package session

import (
	"strings"
	"time"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/history"
)

// mostUnsaved bounds the jobs that wait in memory, as when the home cannot be written.
const mostUnsaved = 64

// record adds a job to the history, unless the statement has had no need of the home.
func (s *statement) record(j *job.Job, counters *job.Counters, failed bool) {
	if !s.HasRead() {
		return
	}
	outcome := history.Succeeded
	if failed && s.Context.Err() != nil {
		outcome = history.Cancelled
	} else if failed {
		outcome = history.Failed
	}
	entry := history.NewJob(strings.TrimSpace(s.text), s.started, outcome, j, counters)
	s.session.unsaved, s.started = append(s.session.unsaved, entry), time.Now()
	s.session.saveHistory()
}

// saveHistory never fails a statement.
func (s *Session) saveHistory() {
	if len(s.unsaved) > 0 && (history.Add(s.warehouse.Catalog, s.unsaved...) == nil || len(s.unsaved) >= mostUnsaved) {
		s.unsaved = nil
	}
}
