package infer

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/format/native"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
)

// kind is how a file's columns are found. It reads as the end of "the file is".
type kind string

const (
	empty     kind = "empty"
	delimited kind = "delimited text"
	json      kind = "JSON"
	stored    kind = "a file that describes itself"
)

// source is one file, and what is known of it.
type source struct {
	dfs.File
	store *dfs.Store
	index int

	kind   kind
	spec   *format.Spec
	found  map[string]string // as options
	fields []types.Field     // in the file's order; only a stored file's have types
	layout                   // of delimited text
}

func (s *source) String() string {
	if s.Path.IsLocal() {
		return s.Path.Abs()
	}
	return s.Path.String()
}

func (s *source) use(read func(format.File)) {
	file, closer := formats.OpenFile(s.store, s.File)
	defer closer.Close()
	read(file)
}

// signature is what files of some format or codec start with.
type signature struct{ magic, name string }

var (
	formatSignatures = []signature{
		{"\x89SKEP\r\n", "native"}, {"PAR1", "parquet"}, {"PARE", "parquet"}, {"ORC", "orc"}, {"Obj\x01", "avro"}, {"SEQ\x06", "sequencefile"},
	}
	codecSignatures = []signature{{"\x1f\x8b", "gzip"}, {"\x28\xb5\x2f\xfd", "zstd"}, {"BZh", "bzip2"}}
	otherSignatures = []signature{
		{"PK\x03\x04", "a ZIP archive or an Excel workbook; unpack it, or save it as CSV"},
		{"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
		{"\xfd7zXZ\x00", "compressed with xz; unpack it, or pipe it in and read '-'"},
		{"RCF\x01", "an RC file, which does not say what columns it has; declare a table STORED AS RCFILE"},
	}
	formatExtensions = map[string]string{
		".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".orc": "orc", ".avro": "avro", ".seq": "sequencefile",
	}
)

// signatureSize is enough to tell a binary file from a header such as ORCID,name.
const signatureSize = 512

// nameOf returns the name of the signature that a file starts with, or "".
func nameOf(signatures []signature, start []byte) string {
	isBinary := slices.ContainsFunc(start, func(b byte) bool { return b < '\t' && b != 1 || b > '\r' && b < '\x1b' })
	for _, s := range signatures {
		if bytes.HasPrefix(start, []byte(s.magic)) && (isBinary || strings.ContainsFunc(s.magic, func(r rune) bool { return r < ' ' || r > '~' })) {
			return s.name
		}
	}
	return ""
}

// recognize learns all that the start of the file tells.
func (s *source) recognize(o options) {
	s.use(func(file format.File) {
		start := make([]byte, min(signatureSize, file.Size))
		if _, err := file.ReadAt(start, 0); !errors.Is(err, io.EOF) {
			fault.Check(err)
		}
		if other := nameOf(otherSignatures, start); other != "" {
			fault.Raisef("%s is %s", s, other)
		}
		name := strings.ToLower(file.Path)
		if c := codec.ForPath(name); c != nil {
			name = strings.TrimSuffix(name, c.Extension)
		}
		formatName := cmp.Or(o["format"], nameOf(formatSignatures, start), formatExtensions[path.Ext(name)])
		s.spec = &format.Spec{Format: formatName, Properties: map[string]string{serde.Inferred: "true", "skep.malformed": o["malformed"]}}
		s.found = map[string]string{"format": formatName}
		if o["parallel"] == "false" {
			s.spec.Properties["skep.splittable"] = "false"
		}
		switch formatName {
		case "native", "parquet", "orc", "avro":
			s.kind, s.fields, s.spec.Properties = stored, fault.Must(formats.Schema(formatName, file)), map[string]string{native.MatchNames: "true"}
		case "sequencefile":
			s.recognizeSequence(file, o)
		default:
			s.recognizeText(file, start, formatName, o)
		}
	})
}

// sampleSize is how much text shows the dialect, if it has enough lines. The sample grows until it does.
const (
	sampleSize    = 64 << 10
	sampleRecords = 100
	maxSampleSize = 16 << 20
)

func (s *source) recognizeText(file format.File, start []byte, formatName string, o options) {
	s.spec.Format = "text"
	compression := cmp.Or(o["compression"], nameOf(codecSignatures, start))
	if c := codec.ForPath(file.Path); compression == "" && c != nil && slices.Contains([]string{".deflate", ".snappy", ".lz4"}, c.Extension) {
		compression = c.Extension[1:] // these have no signature
	}
	if s.spec.Properties[text.Compression] = cmp.Or(compression, "none"); compression != "" {
		s.found["compression"] = compression
	}
	s.spec.Properties["serialization.encoding"] = o["encoding"]
	sample, whole := text.Head(s.spec, file, sampleSize)
	if bytes.HasPrefix(sample, []byte("\xff\xfe")) || bytes.HasPrefix(sample, []byte("\xfe\xff")) {
		s.spec.Properties["serialization.encoding"], s.found["encoding"] = "UTF-16", "UTF-16"
		sample, whole = text.Head(s.spec, file, sampleSize)
	}
	for !whole && len(sample) < maxSampleSize && max(bytes.Count(sample, []byte("\n")), bytes.Count(sample, []byte("\r"))) < minRecords && !startsJSON(sample) {
		sample, whole = text.Head(s.spec, file, 4*len(sample))
	}
	if !whole {
		sample = sample[:cmp.Or(bytes.LastIndexAny(sample, "\r\n")+1, bytes.LastIndexAny(sample, ",;\t")+1)]
	}
	s.requireText(file, sample)
	switch {
	case whole && len(bytes.TrimSpace(sample)) == 0:
		s.kind = empty
	case formatName == "json" || formatName == "jsonl" || o["format"] == "" && (startsJSON(sample) || isNamedJSON(file.Path)):
		s.recognizeJSON(sample, o)
	default:
		s.recognizeDelimited(sample, whole, formatName, o)
	}
}

func (s *source) requireText(file format.File, sample []byte) {
	// Every other byte of Latin text in UTF-16 is zero, and a good many in most binary files.
	const mostZeros = 4 // one in so many
	if bytes.Count(sample, []byte{0})*mostZeros > len(sample) {
		fault.Raisef("%s is full of zero bytes: it is not text, or it is UTF-16 with no byte order mark, which needs OPTIONS ('encoding'='UTF-16LE')", s)
	}
	if at, problem := text.NotUTF8(sample); problem != nil {
		fault.Raisef("%s, line %d: %w", s, 1+max(bytes.Count(sample[:at], []byte("\n")), bytes.Count(sample[:at], []byte("\r"))), problem)
	}
}

// locate names the place of a format.RowOffset.
func (s *source) locate(offset int64) (place string) {
	if s.spec.Format != "text" {
		return s.String()
	}
	s.use(func(file format.File) { place = text.Locate(s.spec, file, offset) })
	return place
}
