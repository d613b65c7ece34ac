package publish

import (
	"io"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
)

// signatureLength is enough for a sequence file's magic number and the class of its keys.
const signatureLength = 64

// formatOf tells a file's format from its first bytes. The binary byte that follows a magic number
// keeps text that starts with ORC or SEQ apart.
func formatOf(start string) string {
	startsBinary := func(magic string) bool {
		rest, ok := strings.CutPrefix(start, magic)
		return ok && strings.ContainsFunc(rest, func(r rune) bool { return r == 0 || r > '\x03' && r < '\t' || r == '\x15' })
	}
	switch {
	case strings.HasPrefix(start, "\x89SKEP"):
		return layout.Native
	case strings.HasPrefix(start, "RCF\x01"), startsBinary("SEQ") && strings.Contains(start, ".RCFile$"):
		return layout.RCFile
	case startsBinary("SEQ"):
		return layout.SequenceFile
	case strings.HasPrefix(start, "Obj\x01") && strings.Contains(start, "avro."):
		return layout.Avro
	case startsBinary("PAR1"):
		return layout.Parquet
	case startsBinary("ORC"):
		return layout.ORC
	}
	return layout.Text
}

var magicNumbers = map[string]string{layout.Parquet: "PAR1", layout.ORC: "ORC", layout.Avro: "Obj\x01"}

// checkFormat refuses a file that every query would fail on, or misread.
func checkFormat(s *warehouse.Scope, f dfs.File, t *catalog.Table, wanted string) {
	reader := s.Catalog.Store().Open(f)
	defer reader.Close()
	start := string(fault.Must(io.ReadAll(io.NewSectionReader(reader, 0, min(f.Size, signatureLength)))))
	found := formatOf(start)
	magic, hasMagic := magicNumbers[wanted]
	if start == "" || found == wanted || wanted == layout.Native && found == layout.Text || hasMagic && strings.HasPrefix(start, magic) {
		return
	}
	fault.Raisef("%s is a %s file, but %s is stored as %s; load it into a table of its own format and INSERT ... SELECT from that, or SET %s=false",
		f.Path, found, warehouse.NameOf(t), strings.Replace(wanted, layout.Native, layout.Text, 1), settings.CheckFileFormat)
}
