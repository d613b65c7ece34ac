package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/vector"
)

// flushSize makes writes few, while the buffer stays in the cache.
const flushSize = 64 << 10

type writer struct {
	out     io.Writer
	closers []io.Closer // in the order to close them
	encoder *serde.Encoder
	buffer  []byte
	ending  []byte
	// recordPrefix goes before each record but the first, which gets firstPrefix.
	firstPrefix, recordPrefix string
	records                   []byte
}

func (textFormat) Create(spec *format.Spec, out io.Writer) (format.Writer, error) {
	w := &writer{out: out}
	if err := fault.Catch(func() { w.start(spec) }); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *writer) start(spec *format.Spec) {
	p := serde.Properties(spec.Properties)
	terminator := terminatorOf(p)
	w.encoder = serde.NewEncoder(spec, terminator)
	if c := fault.Must(codec.ForOutput(p)); c != nil {
		w.wrap(c.NewWriter(w.out))
	}
	if !isUTF8(p) {
		encoder := encodingOf(p).NewEncoder()
		if p.Flag("skep.lenient") {
			encoder = encoding.ReplaceUnsupported(encoder)
		}
		w.wrap(transform.NewWriter(w.out, explained{encoder, p[encodingProperty]}))
	}
	header, footer := headerAndFooter(spec)
	if header > 0 || p.Flag("skep.header") && spec.SerDe != serde.JSON {
		w.buffer = append(bytes.Repeat([]byte(terminator), max(0, header-1)), serde.Header(spec, terminator)...)
	}
	w.ending = bytes.Repeat([]byte(terminator), footer)
	if isJSONArray(spec) {
		w.buffer, w.recordPrefix, w.ending = []byte("[\n"), ",", []byte("]\n")
	} else if p["skep.input.format"] == "keyvalue" {
		w.firstPrefix, w.recordPrefix = keySeparatorOf(p), keySeparatorOf(p) // an empty key
	}
}

func (w *writer) wrap(out io.WriteCloser) {
	w.out, w.closers = out, append([]io.Closer{out}, w.closers...)
}

func (w *writer) Write(b *vector.Batch) error {
	if w.recordPrefix == "" {
		w.buffer = w.encoder.Append(w.buffer, b)
	} else {
		w.records = w.encoder.Append(w.records[:0], b)
		start := 0
		for _, end := range w.encoder.Ends() {
			w.buffer = append(append(w.buffer, w.firstPrefix...), w.records[start:end]...)
			w.firstPrefix, start = w.recordPrefix, end
		}
	}
	if len(w.buffer) < flushSize {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() (err error) {
	if len(w.buffer) > 0 {
		_, err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	return err
}

func (w *writer) Close() error {
	w.buffer = append(w.buffer, w.ending...)
	err := w.flush()
	for i := 0; i < len(w.closers) && err == nil; i++ {
		err = w.closers[i].Close()
	}
	return err
}

// explained says what to do about text that an encoding lacks.
type explained struct {
	transform.Transformer
	name string
}

func (e explained) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = e.Transformer.Transform(dst, src, atEOF)
	if err != nil && !errors.Is(err, transform.ErrShortDst) && !errors.Is(err, transform.ErrShortSrc) {
		err = fmt.Errorf("%.1q cannot be written in %s; change the property '%s', or SET skep.lenient=true to replace such characters", src[read:], e.name, encodingProperty)
	}
	return written, read, err
}
