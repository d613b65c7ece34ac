package editor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	prompt "github.com/c-bata/go-prompt"
)

// historySize is how many statements are recalled. The file is cut back to it when it has twice as many.
const historySize = 1000

// History is the statements entered in this session and earlier ones. Its file has one on each line,
// quoted, so sessions can append to it at the same time.
type History struct {
	path    string
	entries []string
	recall  *prompt.History // the place of Up and Down among them
}

// LoadHistory reads the file, if there is one. The history can be used even if there is an error.
func LoadHistory(path string) (*History, error) {
	h := &History{path: path, recall: prompt.NewHistory()}
	contents, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	lines := slices.Collect(strings.Lines(string(contents)))
	kept := lines[max(0, len(lines)-historySize):]
	for _, line := range kept {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.remember(entry)
		}
	}
	if len(lines) > 2*historySize {
		err = os.WriteFile(path, []byte(strings.Join(kept, "")), 0o600)
	}
	return h, err
}

// Add makes entry the latest, and if it is to last, writes it to the file. After an error it writes no more.
func (h *History) Add(entry string, lasting bool) error {
	if n := len(h.entries); n > 0 && h.entries[n-1] == entry {
		return nil
	}
	if h.remember(entry); !lasting || h.path == "" {
		return nil
	}
	err := appendLine(h.path, strconv.Quote(entry))
	if err != nil {
		h.path = ""
	}
	return err
}

func (h *History) remember(entry string) {
	h.entries = append(h.entries, entry)
	h.recall.Add(entry)
}

func appendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}

// search is the state of Ctrl-R.
type search struct {
	query  string
	found  int // among the entries, or their number
	failed bool
}

// look finds the latest entry before the given one that holds the query.
func (s *search) look(entries []string, before int) {
	for i, entry := range slices.Backward(entries[:min(before, len(entries))]) {
		if strings.Contains(strings.ToLower(entry), strings.ToLower(s.query)) {
			s.found, s.failed = i, false
			return
		}
	}
	s.failed = true
}

// searchKey reports whether the stroke was the search's. Any other takes the match for the text first.
func (e *Editor) searchKey(s stroke) bool {
	search, entries := e.search, e.History.entries
	switch s.key {
	case prompt.NotDefined:
		search.query += s.text
		search.look(entries, search.found+1)
	case prompt.Backspace, prompt.ControlH:
		_, size := utf8.DecodeLastRuneInString(search.query)
		search.query = search.query[:len(search.query)-size]
		search.look(entries, len(entries))
	case prompt.ControlR:
		search.look(entries, search.found)
	case prompt.ControlG, prompt.ControlC:
		e.search = nil
	default:
		if e.search = nil; search.found < len(entries) {
			e.setText(entries[search.found], "")
		}
		return search.failed // Enter must not run what was not asked for
	}
	return true
}
