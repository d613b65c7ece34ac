// Package session runs statements.
package session

import (
	"context"
	"errors"
	"io"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const Version = "0.1.0"

var ErrQuit = errors.New("quit")
var errPending = errors.New("statements do not run yet")

type Engine struct{ Catalog *catalog.Catalog }

func NewEngine(c *catalog.Catalog) *Engine { return &Engine{c} }

type Options struct {
	Database            string
	Variables, Settings map[string]string
	Output, Notices     io.Writer
	Source              func(ctx context.Context, path string) error
}
type Session struct{}
type Result struct {
	Columns  []types.Field
	Headers  []string
	IsReport bool
	Job      *job.Job
	Counters *job.Counters
}

func (*Result) Next() (*vector.Table, error)                           { return nil, io.EOF }
func (*Result) Close()                                                 {}
func New(*Engine, Options) (*Session, error)                           { return &Session{}, nil }
func (*Session) Execute(context.Context, string, int) (*Result, error) { return nil, errPending }
func (*Session) Dfs(context.Context, []string, io.Reader) error        { return errPending }
func (*Session) Progress() (done, total []int)                         { return }
func (*Session) Setting(string) string                                 { return "" }
func (*Session) Database() string                                      { return "default" }
func (*Session) Databases() []string                                   { return nil }
func (*Session) Tables(string) []string                                { return nil }
func (*Session) Columns(_, _ string) []string                          { return nil }
func (*Session) Functions() []string                                   { return nil }
func (*Session) Settings() []string                                    { return nil }
func (*Session) Close() error                                          { return nil }
