package codec

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBlocksRoundTrip(t *testing.T) {
	noise := make([]byte, 3*chunkSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for i := range codecs {
		blocks := Blocks{Codec: &codecs[i]}
		if blocks.Codec.newWriter == nil {
			continue
		}
		for _, plain := range [][]byte{nil, []byte("a"), noise, make([]byte, 1<<20)} {
			compressed, err := blocks.Compress(nil, plain)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := blocks.Decompress([]byte("x"), compressed, len(plain)); err != nil || !bytes.Equal(got[1:], plain) {
				t.Errorf("%s: %d bytes came back as %d, %v", blocks.Codec.class, len(plain), len(got)-1, err)
			}
			if _, err := blocks.Decompress(nil, compressed, len(plain)/2); err == nil && len(plain) > 0 {
				t.Errorf("%s: %d bytes passed a limit of half that", blocks.Codec.class, len(plain))
			}
		}
	}
}

func TestBzip2(t *testing.T) {
	// Made by libbz2.
	const hello = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xc1\xc0\x80\xe2\x00\x00\x01\x41\x00\x00\x10\x02\x44\xa0\x00\x30\xcd\x00\xc3\x46\x29\x97\x17\x72\x45\x38\x50\x90\xc1\xc0\x80\xe2"
	if got, err := io.ReadAll(ForPath("a.bz2").NewReader(strings.NewReader(hello))); err != nil || string(got) != "hello\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ForOutput(map[string]string{"hive.exec.compress.output": "true", "mapred.output.compression.codec": "bzip2"}); err == nil {
		t.Error("bzip2 was accepted for output")
	}
}

// FuzzBlockStreams holds that a corrupt length cannot make a reader produce more than the algorithms allow.
func FuzzBlockStreams(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x00\x00\x00\x03\x01\x00a"))
	f.Add([]byte("\x7f\xff\xff\xff\x00\x00\x00\x02\x10a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"a.snappy", "a.lz4"} {
			if n, _ := io.Copy(io.Discard, ForPath(name).NewReader(bytes.NewReader(data))); n > int64(len(data)*maxExpansion) {
				t.Errorf("%s: %d bytes gave %d", name, len(data), n)
			}
		}
	})
}
