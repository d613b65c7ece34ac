package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/parser/ast"
)

// Declared returns the storage that ROW FORMAT and STORED AS ask for. fallback stands for a missing STORED AS.
func Declared(clauses ast.Storage, fallback string, s *settings.Settings) (storage catalog.Storage) {
	file := cmp.Or(clauses.FileFormat, &ast.FileFormat{Name: strings.ToLower(fallback)})
	SetFileFormat(&storage, file, s)
	if row := clauses.RowFormat; row != nil {
		SetSerDe(&storage, row, row.Serde, row.Properties)
		// These SerDes come with their own kind of file, so that STORED AS can be left out.
		if only := serDes[lastName(storage.SerDe)].format; clauses.FileFormat == nil && only != "" {
			storage.Format, storage.InputFormat, storage.OutputFormat = only, storedAs[only].input, storedAs[only].output
		}
		if end, ok := row.Properties["line.delim"]; ok && end != "\n" && end != "10" {
			fault.Raise(ast.Errorf(row, `LINES TERMINATED BY takes only '\n'; for other records, set the table property '%s'`, serde.RecordDelimiter))
		}
	}
	return storage
}

// SetFileFormat applies STORED AS, which also picks the SerDe.
func SetFileFormat(storage *catalog.Storage, file *ast.FileFormat, s *settings.Settings) {
	c := classes{file.InputFormat, file.OutputFormat, file.Serde}
	if file.Name != "" {
		var ok bool
		if c, ok = storedAs[strings.Replace(strings.Replace(file.Name, "orcfile", ORC, 1), "parquetfile", Parquet, 1)]; !ok {
			names := slices.Sorted(maps.Keys(storedAs))
			fault.Raise(ast.Errorf(file, "unknown file format %s%s", file.Name, cmp.Or(suggest.Hint(file.Name, names), "; there are "+strings.Join(names, ", "))))
		} else if file.Name == RCFile {
			c.serde = s.Text(settings.RCFileSerDe)
		}
	}
	format := known(file, "input format", c.input, inputFormats).format
	known(file, "output format", c.output, outputFormats)
	if storage.Format == Native && format == Text {
		KeepNativeFiles(storage)
	}
	storage.Format, storage.InputFormat, storage.OutputFormat = format, c.input, c.output
	SetSerDe(storage, file, cmp.Or(c.serde, storedAs[format].serde, lazySimple), nil)
}

// SetSerDe changes the SerDe, unless class is empty, and adds to its properties.
func SetSerDe(storage *catalog.Storage, at ast.Node, class string, properties map[string]string) {
	if class != "" {
		known(at, "SerDe", class, serDes)
		storage.SerDe = class
	}
	storage.SerDeProperties = Merged(storage.SerDeProperties, properties)
}

// KeepNativeFiles lets a text table read the native files in its folder.
func KeepNativeFiles(storage *catalog.Storage) { setProperty(storage, nativeFilesProperty, "true") }

// setProperty sets a SerDe property, without changing a map that may be shared.
func setProperty(storage *catalog.Storage, key, value string) {
	storage.SerDeProperties = Merged(storage.SerDeProperties, map[string]string{key: value})
}

// Merged returns a new map with the entries of all; a later one wins.
func Merged(all ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, m := range all {
		maps.Copy(merged, m)
	}
	return merged
}
