package sequencefile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
)

// Dump is `dfs -text`: it writes a sequence file as a line of key, tab and value for each record,
// a compressed file decompressed, and any other as it is.
func Dump(w io.Writer, file format.File) error {
	stored := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size), pieceSize)
	magic, _ := stored.Peek(len(container.SequenceMagic)) // the copy reports any error
	if len(magic) == len(container.SequenceMagic) && bytes.HasPrefix(magic, []byte("SEQ")) && magic[3] <= container.SequenceMagic[3] {
		return fault.Catch(func() { dumpRecords(w, openRecords(file)) })
	}
	var contents io.Reader = stored
	if c := codec.ForPath(file.Path); c != nil && file.Size > 0 {
		contents = c.NewReader(stored)
	}
	if n, err := io.Copy(w, contents); err != nil {
		return fmt.Errorf("%s, near byte %d: %w", file.Path, n, err)
	}
	return nil
}

func dumpRecords(w io.Writer, r *records) {
	key, value, out := r.writable(r.KeyClass, true), r.writable(r.ValueClass, true), bufio.NewWriter(w)
	for r.next() {
		line := append(r.appendText(out.AvailableBuffer(), key, r.key), '\t')
		fault.Must(out.Write(append(r.appendText(line, value, r.value), '\n')))
	}
	fault.Check(out.Flush())
}
