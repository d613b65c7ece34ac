package layout

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/types"
)

// These SerDe properties remember what a folder's older files may be like.
const (
	// MinColumnsProperty is the fewest fields that a line may have.
	MinColumnsProperty  = "skep.min.columns"
	maxColumnsProperty  = "skep.max.columns"
	nativeFilesProperty = "skep.native.files"
)

// ReadSpec returns how to read files that were written with the given storage and columns.
func ReadSpec(storage catalog.Storage, columns []catalog.Column, tableProperties map[string]string, s *settings.Settings) *format.Spec {
	spec := specOf(storage, columns, tableProperties, s)
	if spec.Format == Text && serde.Properties(spec.Properties).Flag(nativeFilesProperty) {
		spec.Format = Native
	}
	return spec
}

// WriteSpec returns how to write new files.
func WriteSpec(storage catalog.Storage, columns []catalog.Column, tableProperties map[string]string, s *settings.Settings) *format.Spec {
	spec := specOf(storage, columns, tableProperties, s)
	if written := outputFormats[lastName(storage.OutputFormat)]; storage.Format != Native && written != storage.Format {
		fault.Raisef("the table would write %s files, which its input format cannot read; use ALTER TABLE ... SET FILEFORMAT", written)
	}
	return spec
}

func specOf(storage catalog.Storage, columns []catalog.Column, tableProperties map[string]string, s *settings.Settings) *format.Spec {
	session := s.WithPrefix(string(settings.Lenient), "hive.exec.compress.output", "mapreduce.output.fileoutputformat.", "textinputformat.",
		"parquet.", "orc.", "avro.output.", "hive.parquet.", "hive.exec.orc.", "hive.lazysimple.", "hive.io.rcfile.")
	spec := &format.Spec{
		Format:     storage.Format,
		SerDe:      SerDeOf(storage),
		Properties: Merged(session, storage.SerDeProperties, tableProperties),
		Columns:    Fields(storage, columns),
	}
	if variant := inputFormats[lastName(storage.InputFormat)].variant; variant != "" {
		spec.Properties["skep.input.format"] = variant
	}
	if spec.Format == RCFile && storage.SerDe == lazySimple {
		spec.SerDe = serde.Columnar
	}
	return spec
}

// Fields returns the columns as queries see them. As in Hive, a Parquet table's structs keep the case of their names.
func Fields(storage catalog.Storage, columns []catalog.Column) []types.Field {
	if storage.Format == Parquet {
		return keepingCase(catalog.Fields(columns))
	}
	return catalog.Fields(columns)
}

func keepingCase(fields []types.Field) []types.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if t := *f.Type; t.IsNested() {
			t.KeepsCase, t.Fields = true, keepingCase(t.Fields)
			fields[i].Type = &t
		}
	}
	return fields
}

// SerDeOf returns a storage's value of format.Spec.SerDe.
func SerDeOf(storage catalog.Storage) string { return serDes[lastName(storage.SerDe)].name }

// Resize notes that files which were written with some number of columns are now read with another.
func Resize(storage *catalog.Storage, from, to int) {
	if from == to || from == 0 || ReadsByName(*storage) {
		return
	}
	p := serde.Properties(storage.SerDeProperties)
	least, most := min(from, to, p.Count(MinColumnsProperty, from)), max(from, p.Count(maxColumnsProperty, from))
	setProperty(storage, MinColumnsProperty, strconv.Itoa(least))
	if most > to {
		setProperty(storage, maxColumnsProperty, strconv.Itoa(most))
	}
}

// ForgetFiles drops what a storage remembers of older files, once there are none.
func ForgetFiles(storage *catalog.Storage) {
	storage.SerDeProperties = maps.Clone(storage.SerDeProperties)
	for _, key := range []string{MinColumnsProperty, maxColumnsProperty, nativeFilesProperty} {
		delete(storage.SerDeProperties, key)
	}
}

// ReadsByName reports whether a file's columns are found by their names, and not their positions.
func ReadsByName(storage catalog.Storage) bool {
	return storage.Format == Parquet || storage.Format == ORC || storage.Format == Avro || SerDeOf(storage) == serde.JSON
}

// SameEncoding reports whether a file that is written for one storage can be read with the other.
func SameEncoding(a, b catalog.Storage) bool {
	ForgetFiles(&a)
	ForgetFiles(&b)
	return a.Format == b.Format && (a.Format == Native || a.SerDe == b.SerDe && maps.Equal(a.SerDeProperties, b.SerDeProperties))
}

// FormatProperties returns those of a table's properties that say how its files are read and written.
func FormatProperties(properties map[string]string) map[string]string {
	kept := maps.Clone(properties)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		family, _, _ := strings.Cut(key, ".")
		return !slices.Contains([]string{"avro", "orc", "parquet", "serialization", "skep", "skip", "textinputformat", "timestamp"}, family)
	})
	return kept
}
