// Package layout translates between how Hive declares storage, in Java class names and properties, and
// how skep reads and writes files. Its functions raise their errors.
package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/parser/ast"
)

// The values of format.Spec.Format and catalog.Storage.Format.
const (
	Native       = "native"
	Text         = "text"
	SequenceFile = "sequencefile"
	RCFile       = "rcfile"
	Parquet      = "parquet"
	ORC          = "orc"
	Avro         = "avro"
)

const (
	hadoopIO  = "org.apache.hadoop.mapred."
	hiveIO    = "org.apache.hadoop.hive.ql.io."
	hiveSerDe = "org.apache.hadoop.hive.serde2."

	lazySimple = hiveSerDe + "lazy.LazySimpleSerDe"
	textInput  = hadoopIO + "TextInputFormat"
	textOutput = hiveIO + "HiveIgnoreKeyTextOutputFormat"
)

// classes is what a name after STORED AS stands for.
type classes struct{ input, output, serde string }

var storedAs = map[string]classes{
	"textfile":     {textInput, textOutput, lazySimple},
	"jsonfile":     {textInput, textOutput, hiveSerDe + "JsonSerDe"},
	"sequencefile": {hadoopIO + "SequenceFileInputFormat", hiveIO + "HiveSequenceFileOutputFormat", lazySimple},
	"rcfile":       {hiveIO + "RCFileInputFormat", hiveIO + "RCFileOutputFormat", hiveSerDe + "columnar.LazyBinaryColumnarSerDe"},
	"orc":          {hiveIO + "orc.OrcInputFormat", hiveIO + "orc.OrcOutputFormat", hiveIO + "orc.OrcSerde"},
	"parquet":      {hiveIO + "parquet.MapredParquetInputFormat", hiveIO + "parquet.MapredParquetOutputFormat", hiveIO + "parquet.serde.ParquetHiveSerDe"},
	"avro":         {hiveIO + "avro.AvroContainerInputFormat", hiveIO + "avro.AvroContainerOutputFormat", hiveSerDe + "avro.AvroSerDe"},
}

// inputFormat is a class that finds records. variant is the property skep.input.format.
type inputFormat struct{ format, variant string }

// Classes are known by their last name, as they have moved between packages.
var inputFormats = map[string]inputFormat{
	"TextInputFormat":               {format: Text},
	"CombineTextInputFormat":        {format: Text},
	"KeyValueTextInputFormat":       {Text, "keyvalue"},
	"SequenceFileInputFormat":       {format: SequenceFile},
	"SequenceFileAsTextInputFormat": {SequenceFile, "astext"},
	"RCFileInputFormat":             {format: RCFile},
	"OrcInputFormat":                {format: ORC},
	"MapredParquetInputFormat":      {format: Parquet},
	"DeprecatedParquetInputFormat":  {format: Parquet},
	"AvroContainerInputFormat":      {format: Avro},
}

var outputFormats = map[string]string{
	"HiveIgnoreKeyTextOutputFormat":         Text,
	"IgnoreKeyTextOutputFormat":             Text,
	"TextOutputFormat":                      Text,
	"HiveSequenceFileOutputFormat":          SequenceFile,
	"HiveNullValueSequenceFileOutputFormat": SequenceFile,
	"SequenceFileOutputFormat":              SequenceFile,
	"RCFileOutputFormat":                    RCFile,
	"OrcOutputFormat":                       ORC,
	"MapredParquetOutputFormat":             Parquet,
	"DeprecatedParquetOutputFormat":         Parquet,
	"AvroContainerOutputFormat":             Avro,
}

// rowCodec is a SerDe class: the value of format.Spec.SerDe, and the only format that it suits, if there is one.
type rowCodec struct{ name, format string }

var serDes = map[string]rowCodec{
	"LazySimpleSerDe":             {name: serde.Delimited},
	"MetadataTypedColumnsetSerDe": {name: serde.Delimited},
	"DelimitedJSONSerDe":          {name: serde.DelimitedJSON},
	"MultiDelimitSerDe":           {name: serde.MultiDelimit},
	"OpenCSVSerde":                {name: serde.CSV},
	"CSVSerde":                    {name: serde.CSV},
	"JsonSerDe":                   {name: serde.JSON},
	"RegexSerDe":                  {name: serde.Regex},
	"ColumnarSerDe":               {serde.Columnar, RCFile},
	"LazyBinaryColumnarSerDe":     {format: RCFile},
	"OrcSerde":                    {format: ORC},
	"ParquetHiveSerDe":            {format: Parquet},
	"AvroSerDe":                   {format: Avro},
}

func lastName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// known returns what skep has in place of a Java class.
func known[T any](at ast.Node, what, class string, builtIn map[string]T) T {
	found, ok := builtIn[lastName(class)]
	if !ok {
		names := slices.Sorted(maps.Keys(builtIn))
		hint := suggest.Hint(lastName(class), names)
		if hint == "" {
			hint = "; built in are " + strings.Join(names, ", ")
		}
		fault.Raise(ast.Errorf(at, "skep runs no Java, and lacks the %s %s%s", what, class, hint))
	}
	return found
}
