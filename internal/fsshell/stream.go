package fsshell

import (
	"io"

	"github.com/skepdb/skep/dfs"
)

// fileReader reads a file through, and closes it at its end, so that any number can wait in a row.
type fileReader struct {
	io.Closer
	contents io.Reader
}

func (sh *shell) open(f dfs.File) *fileReader {
	r := sh.Catalog.Store().Open(f)
	return &fileReader{r, io.NewSectionReader(r, 0, f.Size)}
}

func (r *fileReader) Read(p []byte) (int, error) {
	n, err := r.contents.Read(p)
	if err != nil {
		r.Close()
	}
	return n, err
}

// meter counts the bytes written to it, for Env.Progress.
type meter struct {
	report      func(done, total int64)
	done, total int64
}

func (m *meter) Write(p []byte) (int, error) {
	if m.done += int64(len(p)); m.report != nil {
		m.report(m.done, m.total)
	}
	return len(p), nil
}
