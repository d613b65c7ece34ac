package shell

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/skepdb/skep/internal/shell/screen"
)

const (
	// progressDelay spares quick statements the flicker.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	barWidth         = 20
)

// showProgress keeps a status on the terminal until hide, which may be called again, is called.
func (s *Shell) showProgress() (hide func()) {
	if s.Silent || !s.console.err.isTerminal || screen.IsDumb() {
		return func() {}
	}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer s.console.setStatus(nil)
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-stop:
				return
			case <-time.After(wait):
				var lines []string
				done, total := s.session.Progress()
				for i := range done {
					filled := barWidth * done[i] / max(1, total[i])
					lines = append(lines, fmt.Sprintf("Stage %d %s %d/%d", i+1, strings.Repeat("#", filled), done[i], total[i]))
				}
				s.console.setStatus(lines)
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
}
