package infer

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
)

// find returns the files that a request names, and the folder below which their partition folders start.
func (s *Session) find(r Request) (files []dfs.File, root dfs.Path) {
	if r.Path == "-" || r.Path == "/dev/stdin" || r.Path == "/dev/fd/0" {
		if s.Input == nil {
			fault.Raisef("%s cannot be read here, because standard input is for statements; give those with skep -e or -f, or name a file", quoted(r.Path))
		}
		return s.spooled(r.Context, "standard input", func() (io.ReadCloser, error) { return io.NopCloser(s.Input), nil })
	}
	if r.Path == "" {
		fault.Raisef("the path is empty; '.' is the current folder")
	}
	resolve := r.Resolver.ResolveLocal
	if strings.Contains(r.Path, "://") || strings.HasPrefix(r.Path, "hdfs:/") {
		resolve = r.Resolver.Resolve
	}
	pattern := fault.Must(resolve(r.Path))
	if pattern.IsLocal() {
		if info, err := os.Stat(pattern.Abs()); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			return s.spooled(r.Context, pattern.Abs(), func() (io.ReadCloser, error) { return os.Open(pattern.Abs()) })
		}
	}
	matches := fault.Must(r.Glob(pattern))
	for root = pattern; slices.ContainsFunc(matches, func(f dfs.File) bool { _, inside := f.Path.Rel(root); return !inside }); {
		root = root.Dir()
	}
	seen := map[dfs.Path]bool{}
	for _, match := range matches {
		if isHiddenMatch(match.Path, root, pattern) {
			continue
		}
		for _, f := range r.List(match.Path) {
			if !seen[f.Path] {
				files, seen[f.Path] = append(files, f), true
			}
		}
	}
	return files, root
}

// isHiddenMatch reports whether a wildcard has matched a hidden name that the pattern does not spell as one.
func isHiddenMatch(match, root, pattern dfs.Path) bool {
	below, _ := match.Rel(root)
	written, _ := pattern.Rel(root)
	return slices.ContainsFunc(strings.Split(below, "/"), dfs.IsHidden) && !slices.ContainsFunc(strings.Split(written, "/"), dfs.IsHidden)
}

// descriptors is the folder in which a process finds its open files.
const descriptors = "/dev/fd/"

// spool is a copy of a stream. It has no name on the disk, so it goes with the process however that ends.
type spool struct {
	dfs.File
	open *os.File
	err  error // a stream that was read in part cannot be read again
}

func (s *Session) spooled(ctx context.Context, name string, open func() (io.ReadCloser, error)) ([]dfs.File, dfs.Path) {
	if s.spools[name] == nil {
		file := fault.Must(os.CreateTemp("", dfs.TemporaryPrefix))
		spooled := &spool{File: dfs.File{Path: dfs.LocalPath(descriptors + strconv.Itoa(int(file.Fd())))}, open: file}
		if s.spools == nil {
			s.spools = map[string]*spool{}
		}
		s.spools[name], spooled.err = spooled, fault.Catch(func() { spooled.fill(ctx, open) })
	}
	spooled := s.spools[name]
	fault.Check(spooled.err)
	return []dfs.File{spooled.File}, spooled.Path
}

func (s *spool) fill(ctx context.Context, open func() (io.ReadCloser, error)) {
	fault.Check(os.Remove(s.open.Name()))
	// Neither opening a pipe nor reading one can be interrupted.
	done := make(chan error, 1)
	go func() {
		stream, err := open()
		if err == nil {
			err = errors.Join(dfs.Transfer(ctx, s.open, stream), stream.Close())
		}
		done <- err
	}()
	select {
	case err := <-done:
		fault.Check(dfs.ExplainFull(err))
	case <-ctx.Done():
		fault.Raise(ctx.Err())
	}
	s.Size = fault.Must(s.open.Stat()).Size()
}

// Close removes the copies of streams.
func (s *Session) Close() (err error) {
	for _, spooled := range s.spools {
		err = errors.Join(err, spooled.open.Close())
	}
	s.spools, s.tables = nil, nil
	return err
}
