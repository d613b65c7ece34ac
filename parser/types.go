package parser

import (
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
)

// defaultPrecision is that of a bare DECIMAL.
const defaultPrecision = 10

// plainType returns the type that a name stands for without parameters, or nil.
func plainType(name string) *types.Type {
	switch name {
	case "boolean":
		return types.Boolean
	case "tinyint":
		return types.TinyInt
	case "smallint":
		return types.SmallInt
	case "int", "integer":
		return types.Int
	case "bigint":
		return types.BigInt
	case "float":
		return types.Float
	case "double":
		return types.Double
	case "decimal", "dec", "numeric":
		return types.Decimal(defaultPrecision, 0)
	case "string":
		return types.String
	case "binary":
		return types.Binary
	case "date":
		return types.Date
	case "timestamp":
		return types.Timestamp
	case "interval_year_month":
		return types.YearMonth
	case "interval_day_time":
		return types.DayTime
	case "void":
		return types.Void
	}
	return nil
}

func (p *parser) dataType() *types.Type {
	if p.token.kind != wordToken {
		p.unexpected("a type")
	}
	name := p.advance()
	switch name.text {
	case "array", "map", "struct", "uniontype":
		p.open("<")
		t := p.nestedType(name.text)
		p.close(">")
		return t
	case "varchar":
		return types.Varchar(p.length(types.MaxVarcharLength))
	case "char":
		return types.Char(p.length(types.MaxCharLength))
	case "interval":
		if p.clause("year", "to", "month") {
			return types.YearMonth
		}
		p.expect("day", "to", "second")
		return types.DayTime
	case "double":
		p.accept("precision")
	case "timestamp", "timestamplocaltz":
		if name.is("timestamplocaltz") || p.at("with", "local") || p.at("with", "time") {
			unsupportedTimeZone(name)
		}
	}
	t := plainType(name.text)
	if t == nil {
		fail(name, "unknown type %.*q%s", longestQuote, name.text, typeHint(name.text))
	}
	if t.Kind == types.KindDecimal && p.at("(") {
		return parenthesized(p, p.decimal)
	}
	return t
}

func typeHint(name string) string {
	switch name {
	case "datetime":
		return "; use TIMESTAMP"
	case "text":
		return "; use STRING"
	case "long":
		return "; use BIGINT"
	case "real":
		return "; use FLOAT or DOUBLE"
	}
	return suggest.Hint(name, []string{
		"BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL", "STRING", "VARCHAR", "CHAR",
		"BINARY", "DATE", "TIMESTAMP", "ARRAY", "MAP", "STRUCT", "UNIONTYPE",
	})
}

func unsupportedTimeZone(at ast.Node) {
	unsupported(at, "TIMESTAMP WITH LOCAL TIME ZONE", "use TIMESTAMP, with to_utc_timestamp and from_utc_timestamp")
}

func (p *parser) length(most int64) int {
	if !p.at("(") {
		p.unexpected("a length in parentheses (STRING needs none)")
	}
	return int(parenthesized(p, func() int64 { return p.integer("a length", 1, most) }))
}

func (p *parser) decimal() *types.Type {
	precision, scale := p.integer("a precision", 1, types.MaxPrecision), int64(0)
	if p.accept(",") {
		scale = p.integer("a scale", 0, precision)
	}
	return types.Decimal(int(precision), int(scale))
}

// nestedType parses what stands between < and >.
func (p *parser) nestedType(kind string) *types.Type {
	switch kind {
	case "array":
		return types.Array(p.dataType())
	case "struct":
		return types.Struct(list(p, p.structField)...)
	case "uniontype":
		return types.Union(list(p, p.dataType)...)
	}
	pos, key := p.pos(), p.dataType()
	if key.IsNested() {
		fail(pos, "a map's key must be a primitive type")
	}
	p.expect(",")
	return types.Map(key, p.dataType())
}

// structField parses name:type. The name keeps its case.
func (p *parser) structField() types.Field {
	if p.token.kind == numberToken {
		p.token.kind = wordToken
	}
	name := p.source(p.ident().Pos)
	if p.previous.kind == quotedToken {
		name = unquoteName(name)
	}
	p.accept(":")
	field := types.Field{Name: name, Type: p.dataType()}
	p.optionalText("comment")
	return field
}
