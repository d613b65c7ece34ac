// Package codec holds Hadoop's compression codecs, for whole files and for the blocks within them.
package codec

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const classPrefix = "org.apache.hadoop.io.compress."

// maxWindow bounds the memory that a zstd header can ask for. It is what zstd --long uses.
const maxWindow = 128 << 20

// Codec is one kind of compression.
type Codec struct {
	Extension string
	class     string
	aliases   []string
	// reopen starts to read src. It may reuse its own earlier result, which is nil the first time.
	reopen    func(earlier, src io.Reader) (io.Reader, error)
	newWriter func() Writer // nil if the codec is only read
}

// Writer compresses one stream after another. Close ends a stream, and does not close what it writes to.
type Writer interface {
	io.WriteCloser
	Reset(io.Writer)
}

var codecs = []Codec{
	{".deflate", "DefaultCodec", []string{"deflate", "default", "deflatecodec", "zlib"}, reopenZlib, func() Writer { return zlib.NewWriter(nil) }},
	{".gz", "GzipCodec", []string{"gzip"}, reopenGzip, func() Writer { return gzip.NewWriter(nil) }},
	{".bz2", "BZip2Codec", []string{"bzip2"}, func(_, src io.Reader) (io.Reader, error) { return bzip2.NewReader(src), nil }, nil},
	{".zst", "ZStandardCodec", []string{"zstd", "zstandard"}, reopenZstd, newZstdWriter},
	{".snappy", "SnappyCodec", []string{"snappy"}, snappyChunks{}.reopen, func() Writer { return &blockWriter{chunks: snappyChunks{}} }},
	{".lz4", "Lz4Codec", []string{"lz4"}, new(lz4Chunks).reopen, func() Writer { return &blockWriter{chunks: new(lz4Chunks)} }},
}

func reopenZlib(earlier, src io.Reader) (io.Reader, error) {
	if r, ok := earlier.(zlib.Resetter); ok {
		return earlier, r.Reset(src, nil)
	}
	return zlib.NewReader(src)
}

func reopenGzip(earlier, src io.Reader) (io.Reader, error) {
	if r, ok := earlier.(*gzip.Reader); ok {
		return r, r.Reset(src)
	}
	return gzip.NewReader(src)
}

// reopenZstd starts no goroutines, so its decoder needs no Close.
func reopenZstd(earlier, src io.Reader) (io.Reader, error) {
	if r, ok := earlier.(*zstd.Decoder); ok {
		return r, r.Reset(src)
	}
	return zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

func newZstdWriter() Writer {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)) // only a bad option fails
	return w
}

// Class returns the name of Hadoop's class.
func (c *Codec) Class() string { return classPrefix + c.class }

// ForPath returns the codec that a file's extension names, or nil.
func ForPath(name string) *Codec {
	for i := range codecs {
		if strings.EqualFold(path.Ext(name), codecs[i].Extension) {
			return &codecs[i]
		}
	}
	return nil
}

// Named returns the codec with the given class or short name.
func Named(name string) (*Codec, error) {
	short := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), classPrefix))
	for i, c := range codecs {
		if strings.EqualFold(short, c.class) || slices.Contains(c.aliases, short) {
			return &codecs[i], nil
		}
	}
	return nil, fmt.Errorf("the compression codec %q is not supported; the codecs are gzip, deflate, zstd, snappy, lz4 and bzip2", name)
}

// ForOutput returns the codec that the output settings ask for, or nil.
func ForOutput(properties map[string]string) (*Codec, error) {
	if !strings.EqualFold(properties["hive.exec.compress.output"], "true") {
		return nil, nil
	}
	c, err := Named(cmp.Or(properties["mapreduce.output.fileoutputformat.compress.codec"], properties["mapred.output.compression.codec"], "deflate"))
	if err == nil && c.newWriter == nil {
		return nil, errors.New("bzip2 can be read but not written; set mapreduce.output.fileoutputformat.compress.codec to gzip or zstd")
	}
	return c, err
}

// NewWriter starts a compressed stream. The codec comes from ForOutput.
func (c *Codec) NewWriter(w io.Writer) Writer {
	compressor := c.newWriter()
	compressor.Reset(w)
	return compressor
}

// NewReader returns the contents of a compressed stream. An empty stream has none.
func (c *Codec) NewReader(src io.Reader) io.Reader { return &reader{codec: c, src: src} }

// reader puts off opening until the first Read, so that all errors come from there.
type reader struct {
	codec *Codec
	src   io.Reader
	inner io.Reader
	open  bool
}

func (r *reader) Read(p []byte) (n int, err error) {
	if !r.open {
		var inner io.Reader
		if inner, err = r.codec.reopen(r.inner, r.src); err == nil {
			r.inner, r.open = inner, true
		}
	}
	if err == nil {
		n, err = r.inner.Read(p)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the %s data is cut short", r.codec.aliases[0])
	} else if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("cannot read %s data: %w", r.codec.aliases[0], err)
	}
	return n, err
}

// Blocks compresses and decompresses many small streams in memory. The zero value needs only its Codec.
type Blocks struct {
	Codec  *Codec
	in     bytes.Reader
	reader reader
	writer Writer
}

// Decompress appends the contents of src to dst, and fails if they are longer than limit.
func (b *Blocks) Decompress(dst, src []byte, limit int) ([]byte, error) {
	b.in.Reset(src)
	b.reader.codec, b.reader.src, b.reader.open = b.Codec, &b.in, false
	out := bytes.NewBuffer(dst)
	n, err := out.ReadFrom(io.LimitReader(&b.reader, int64(limit)+1))
	if n > int64(limit) {
		return nil, fmt.Errorf("a compressed block holds more than %d bytes", limit)
	}
	return out.Bytes(), err
}

// Compress appends src, compressed, to dst.
func (b *Blocks) Compress(dst, src []byte) ([]byte, error) {
	if b.writer == nil {
		b.writer = b.Codec.newWriter()
	}
	out := bytes.NewBuffer(dst)
	b.writer.Reset(out)
	_, err := b.writer.Write(src)
	err = errors.Join(err, b.writer.Close())
	return out.Bytes(), err
}
