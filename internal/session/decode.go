package session

import (
	"bufio"
	"io"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/sequencefile"
)

// decode is dfs -text: it prints a compressed file or a sequence file as text.
func decode(w io.Writer, f dfs.File, contents io.ReaderAt) error {
	const sequenceMagic = "SEQ\x06"
	stored := bufio.NewReader(io.NewSectionReader(contents, 0, f.Size))
	var text io.Reader = stored
	if c := codec.ForPath(f.Path.Abs()); c != nil {
		text = c.NewReader(stored)
	} else if start, _ := stored.Peek(len(sequenceMagic)); string(start) == sequenceMagic {
		return sequencefile.Dump(w, format.File{ReaderAt: contents, Path: f.Path.String(), Size: f.Size})
	}
	_, err := io.Copy(w, text)
	return err
}
