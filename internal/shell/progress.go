package shell

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/shell/screen"
)

const (
	// progressDelay spares quick statements the flicker.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	barWidth         = 20
	// mostStages is how many stages show at once.
	mostStages = 8
)

// showProgress keeps a status on the terminal until hide, which may be called again, is called.
func (s *Shell) showProgress() (hide func()) {
	terminal := s.console.err
	if s.Silent || !terminal.isTerminal || screen.IsDumb() {
		return func() {}
	}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer s.console.setStatus(nil)
		g, ticker := gauge{start: time.Now()}, time.NewTicker(progressInterval)
		for {
			select {
			case <-stop:
				return
			case now := <-ticker.C:
				if lines := g.describe(s.session.Progress(), now); now.Sub(g.start) >= progressDelay && screen.IsForeground(terminal.file) {
					width, height := screen.Size(terminal.file)
					lines = lines[:min(len(lines), height-1)]
					for i, line := range lines {
						lines[i] = terminal.palette.Faint.Paint(strings.TrimRight(screen.Fit(line, width-1), " "))
					}
					s.console.setStatus(lines)
				}
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
}

// gauge describes a statement's progress.
type gauge struct {
	start time.Time
	began map[int]time.Time // when each stage was first seen to have tasks
}

func (g *gauge) describe(p job.Progress, now time.Time) (lines []string) {
	if p.Copied > 0 && p.ToCopy == 0 {
		return []string{"copied " + humanize.Bytes(uint64(p.Copied))}
	} else if p.Copied > 0 {
		return []string{fmt.Sprintf("copy %s %s of %s%s", bar(p.Copied, p.ToCopy), humanize.Bytes(uint64(p.Copied)),
			humanize.Bytes(uint64(p.ToCopy)), timeLeft(p.Copied, p.ToCopy, now.Sub(g.start)))}
	}
	if g.began == nil {
		g.began = map[int]time.Time{}
	}
	for i, stage := range p.Stages {
		kind, state, done, tasks := "map", "waiting", int64(stage.Done), int64(stage.Tasks)
		if stage.Reduces {
			kind = "reduce"
		}
		if _, seen := g.began[i]; !seen && tasks > 0 {
			g.began[i] = now.Add(-progressInterval)
		}
		if tasks > 0 {
			state = fmt.Sprintf("%d/%s, %s%s", done, count(tasks, "task"), count(stage.Rows, "row"), timeLeft(done, tasks, now.Sub(g.began[i])))
		}
		lines = append(lines, fmt.Sprintf("Stage %-2d %-6s %s %s", i+1, kind, bar(done, tasks), state))
	}
	if len(lines) == 0 {
		return nil
	}
	running := slices.IndexFunc(p.Stages, func(s job.StageProgress) bool { return s.Done < s.Tasks })
	lines = lines[max(0, min(running, len(lines)-mostStages)):]
	return append(lines[:min(len(lines), mostStages)], fmt.Sprintf("%.1f s so far; Ctrl-C cancels", now.Sub(g.start).Seconds()))
}

func bar(done, total int64) string {
	filled := int(barWidth * min(done, total) / max(1, total))
	return strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
}

func timeLeft(done, total int64, spent time.Duration) string {
	if done == 0 || done >= total {
		return ""
	}
	left := time.Duration(float64(spent) * float64(total-done) / float64(done))
	return fmt.Sprintf(", %s left", max(time.Second, left.Round(time.Second)))
}
