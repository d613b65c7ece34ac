package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// user sits at a pseudo-terminal of 80 by 24 with skep's prompt on it.
type user struct {
	t             *testing.T
	cmd           *exec.Cmd
	keyboard, tty *os.File
	before        *term.State

	mu   sync.Mutex
	all  strings.Builder
	seen int
}

// What the prompt sends when it starts to read, and what a terminal sends.
const (
	ready                      = "\x1b[?2004h"
	ctrlC, ctrlD, ctrlO, ctrlR = "\x03", "\x04", "\x0f", "\x12"
	up, left                   = "\x1b[A", "\x1b[D"
)

func sit(t *testing.T, dir string, environment ...string) *user {
	t.Parallel()
	return sitAgain(t, dir, environment...)
}

func sitAgain(t *testing.T, dir string, environment ...string) *user {
	u := &user{t: t, cmd: command(t, dir)}
	var err error
	u.keyboard, u.tty, err = pty.Open()
	must(t, err)
	u.before, err = term.GetState(int(u.tty.Fd()))
	must(t, errors.Join(err, pty.Setsize(u.tty, &pty.Winsize{Rows: 24, Cols: 80})))
	u.cmd.Env = append(append(u.cmd.Env, "TERM=xterm", "NO_COLOR=1", "PAGER=cat", "VISUAL=", "LANG=C.UTF-8"), environment...)
	u.cmd.Stdin, u.cmd.Stdout, u.cmd.Stderr = u.tty, u.tty, u.tty
	u.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, u.cmd.Start())
	go func() { _, _ = io.Copy(u, u.keyboard) }()
	t.Cleanup(func() {
		if _, _ = u.tty.Close(), u.keyboard.Close(); t.Failed() {
			t.Logf("the terminal got %q", u.text())
		}
	})
	u.sees(ready)
	return u
}

func (u *user) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.all.Write(p)
}

func (u *user) text() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.all.String()
}

// sees waits for the texts, in order.
func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		eventually(u.t, text, func() bool { return strings.Contains(u.text()[u.seen:], text) })
		u.seen += strings.Index(u.text()[u.seen:], text) + len(text)
	}
}

func (u *user) types(keys string, thenSees ...string) {
	u.t.Helper()
	_, err := u.keyboard.WriteString(keys)
	must(u.t, err)
	u.sees(thenSees...)
}

// enters types keys and Enter, sees the texts, and waits for the next prompt.
func (u *user) enters(keys string, thenSees ...string) {
	u.t.Helper()
	u.types(keys+"\r", append(thenSees, ready)...)
}

func (u *user) leaves(status int) {
	u.t.Helper()
	expectStatus(u.t, u.cmd, status)
	if after, err := term.GetState(int(u.keyboard.Fd())); err != nil || !reflect.DeepEqual(after, u.before) {
		u.t.Errorf("the terminal was not restored: %v", err)
	}
}

func TestHistoryKeepsWholeStatements(t *testing.T) {
	dir := t.TempDir()
	u := sit(t, dir)
	u.enters("SELECT 6 *\r7 AS answer;", " 42 │")
	u.enters("SELECT 'other';", "1 row")
	u.enters("SET fs.s3a.secret.key=hush;", "OK")
	u.types(ctrlD)
	u.leaves(0)
	if info, err := os.Stat(filepath.Join(dir, "home", "history")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history's file is %v, %v", info, err)
	}
	u = sitAgain(t, dir)
	u.enters(up+up+left+"2", "answer2", " 42 │")
	u.types(ctrlR+"OTH", "search history: OTH")
	u.enters("", "│ other")
	u.types(ctrlR+"hush", "no earlier match")
	u.types(ctrlC + "quit\r")
	u.leaves(0)
}

func TestCtrlC(t *testing.T) {
	u := sit(t, t.TempDir())
	u.types("SELECT 'open\rstill"+ctrlC, "^C", ready)
	u.types("SELECT TRANSFORM(1) USING 'sleep 600' AS a; SELECT 'never' || 'run';\r", "Stage 1", "0/1 task", "Ctrl-C cancels")
	u.types(ctrlC, "Cancelled", ready)
	u.enters("SELEC 1;", "FAILED", "did you mean SELECT")
	u.enters("SELECT 20 + 1;", " 21 │")
	if strings.Contains(u.text(), "neverrun") {
		t.Error("the statement after the cancelled one ran")
	}
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		u := sitAgain(t, t.TempDir())
		u.types("SELECT", "SELECT")
		must(t, u.cmd.Process.Signal(signal))
		u.leaves(128 + int(signal))
	}
}

func TestPastesAndWideCharacters(t *testing.T) {
	u := sit(t, t.TempDir())
	u.enters("\x1b[200~SELECT\t1 + 1;\r-- it's a comment;\rSELECT 'a;b' || 'c';\r\x1b[201~", " 2 │", "a;bc")
	u.types("SELECT\t3 + 4;\rSELECT\r"+strings.Repeat("1 +\r", 300)+strings.Repeat(" ", 5000)+"0;\r", " 7 │", " 300 │", ready)
	for _, b := range []byte("SELECT '日本x語' AS 名") {
		u.types(string([]byte{b}))
		time.Sleep(time.Millisecond)
	}
	u.enters("\x7fw;"+strings.Repeat(left, 9)+"\x1b[3~", "│ 日本語 │\r\n└────────┘")
}

func TestDataCannotDriveTheTerminal(t *testing.T) {
	u := sit(t, t.TempDir())
	const query = `SELECT concat('\033', ']0;title\007');`
	u.enters(query, `\x1b]0;title\x07`)
	u.enters("format tsv")
	u.enters(query, `\x1b]0;title\x07`)
	if text := u.text(); strings.Contains(text, "\x1b]") || strings.Contains(text, "\x1b[0m") {
		t.Error("the terminal got data's escapes, or colours despite NO_COLOR")
	}
}

func TestCompletion(t *testing.T) {
	u := sit(t, t.TempDir())
	u.enters("CREATE TABLE visits AS SELECT 77 AS duration;", "OK")
	u.types("SELECT  FROM vis\t", "FROM visits")
	u.types(strings.Repeat(left, len(" FROM visits"))+"dur\t", "SELECT duration FROM")
	u.enters("\x05;", " 77 │")
}

func TestEditorAndPager(t *testing.T) {
	u := sit(t, t.TempDir(), `EDITOR=sh -c 'echo "+ 5;" >> "$0"'`, "PAGER=sed -e s/^/paged/ -e 30q")
	u.types("SELECT 10"+ctrlO, ready, "+ 5;")
	u.enters("", "\n│  15 │")
	u.enters(manyRows, "paged┌")
	u.enters("!echo still $((1 + 1))", "still 2")
	if strings.Contains(u.text(), "FAILED") {
		t.Error("closing the pager was taken for a failure")
	}
}

func TestExamplesInHelpRun(t *testing.T) {
	dir := t.TempDir()
	u := sit(t, dir)
	if !strings.Contains(u.text(), "To begin") {
		t.Error("a first start does not say what to try")
	}
	for _, topic := range strings.Fields("start help tables queries mapreduce export settings chart") {
		start, examples := u.seen, ""
		u.enters("help " + topic)
		for line := range strings.Lines(u.text()[start:u.seen]) {
			if strings.HasPrefix(line, "    ") && !strings.HasPrefix(line, "       ") {
				examples += line
			}
		}
		if u.enters("\x1b[200~" + examples + "\x1b[201~"); examples == "" || strings.Contains(u.text(), "FAILED") {
			t.Fatalf("the examples of help %s fail: %s", topic, u.text()[start:])
		}
	}
	u.enters("chart bar", "total by day", "2026-01-05  120.50 │███")
	u.enters("help substr", "substr(")
	u.enters("counters", "rows in")
}
