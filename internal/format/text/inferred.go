package text

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/vector"
)

// The properties that package infer sets, besides those of package serde.
const (
	// Compression names the file's codec, or is "none", whatever its extension.
	Compression = "skep.compression"
	// CheckUTF8 refuses bytes that are not UTF-8.
	CheckUTF8 = "skep.check.utf8"
)

func codecOf(spec *format.Spec, path string) *codec.Codec {
	if name := spec.Properties[Compression]; name != "" {
		c, _ := codec.Named(name) // nil for none
		return c
	}
	return codec.ForPath(path)
}

func decompressed(spec *format.Spec, file format.File) io.Reader {
	stream := io.NewSectionReader(file, 0, file.Size)
	if c := codecOf(spec, file.Path); c != nil && file.Size > 0 {
		return c.NewReader(bufio.NewReaderSize(stream, alignment))
	}
	return stream
}

// Head returns the start of a file's text, at least size bytes or else all of it. It raises its errors.
func Head(spec *format.Spec, file format.File, size int) (head []byte, whole bool) {
	in := streamInput(spec, decompressed(spec, file), file.Path)
	defer in.release()
	for !in.final && len(in.data) < size {
		in.fill(int64(size))
	}
	return bytes.Clone(bytes.TrimPrefix(in.data, []byte(byteOrderMark))), in.final
}

// Locate names the file and line of a format.RowOffset. It raises its errors.
func Locate(spec *format.Spec, file format.File, offset int64) string {
	in := streamInput(spec, decompressed(spec, file), file.Path)
	defer in.release()
	for !in.final && in.end() < offset {
		in.discard(len(in.data))
		in.fill(math.MaxInt64)
	}
	place, _ := in.Locate(len(in.before(offset)))
	return place
}

// requireUTF8 checks the first size bytes of the window.
func (in *input) requireUTF8(size int) {
	if at, problem := NotUTF8(in.data[:size]); problem != nil {
		in.fail(at, problem)
	}
}

// NotUTF8 returns the position of the first byte that is not UTF-8, and an error for it, or nil.
func NotUTF8(data []byte) (at int, problem error) {
	if utf8.Valid(data) {
		return 0, nil
	}
	for r, size := utf8.DecodeRune(data); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(data[at:]) {
		at += size
	}
	const context = 12
	return at, fmt.Errorf("%q is not UTF-8; name the file's encoding, such as OPTIONS ('encoding'='windows-1252')",
		data[max(0, at-context):min(len(data), at+context)])
}

// beforeFooter returns how many of the records are certain to come before the footer.
// In a file as people save it, blank lines are no part of that.
func (r *reader) beforeFooter(records []vector.Span) int {
	n := len(records)
	for left := r.footer; left > 0 && n > 0; n-- {
		if q, ok := r.framer.(quotedLines); !ok || !r.inferred || !q.IsBlank(r.in.data[records[n-1].Start():records[n-1].End()]) {
			left--
		}
	}
	return n
}

// inferredReading is the part of a reader that these properties set.
type inferredReading struct{ inferred, checksUTF8 bool }

func inferredReadingOf(p serde.Properties) inferredReading {
	return inferredReading{p.Flag(serde.Inferred), p.Flag(CheckUTF8)}
}
