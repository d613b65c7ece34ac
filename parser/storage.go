package parser

import (
	"math"

	"github.com/skepdb/skep/parser/ast"
)

// storageClause parses one of the clauses that tables and materialized views share, if one comes next.
func (p *parser) storageClause(storage *ast.Storage, location *string, properties *ast.Properties) {
	switch {
	case p.at("row"):
		storage.RowFormat = p.rowFormat()
	case p.at("stored"):
		storage.FileFormat = p.storedAs()
	case p.accept("location"):
		*location = p.location()
	case p.accept("tblproperties"):
		*properties = p.properties()
	}
}

// location parses a path. An empty one would pass for none.
func (p *parser) location() string {
	path := p.text()
	if path == "" {
		fail(p.previous, "the path is empty")
	}
	return path
}

func (p *parser) properties() ast.Properties {
	return p.propertiesWith(func(key string) string { return key })
}

// propertiesWith parses ('key'='value', ...), and passes each key through normalize.
func (p *parser) propertiesWith(normalize func(string) string) ast.Properties {
	properties := ast.Properties{}
	p.open("(")
	for more := true; more; more = p.accept(",") {
		key := normalize(p.propertyText())
		p.expect("=")
		properties[key] = p.propertyText()
	}
	p.close(")")
	return properties
}

// propertyText parses a string, or a word or a number that stands for itself.
func (p *parser) propertyText() string {
	if p.token.kind == wordToken || p.token.kind == numberToken {
		return p.source(p.advance().pos)
	}
	return p.text()
}

// rowFormat parses ROW FORMAT ..., if it comes next.
func (p *parser) rowFormat() *ast.RowFormat {
	pos := p.pos()
	if !p.clause("row", "format") {
		return nil
	}
	if p.expectAny("delimited", "serde") == "serde" {
		return &ast.RowFormat{Pos: pos, Serde: p.text(), Properties: p.serdeProperties()}
	}
	properties := ast.Properties{}
	p.clauses(func() {
		switch {
		case p.clause("fields", "terminated", "by"):
			properties["field.delim"] = p.text()
			properties["serialization.format"] = properties["field.delim"]
		case p.clause("escaped", "by"):
			properties["escape.delim"] = p.text()
		case p.clause("collection", "items", "terminated", "by"):
			properties["collection.delim"] = p.text()
		case p.at("map", "keys") && p.clause("map", "keys", "terminated", "by"):
			properties["mapkey.delim"] = p.text()
		case p.clause("lines", "terminated", "by"):
			properties["line.delim"] = p.text()
		case p.clause("null", "defined", "as"):
			properties["serialization.null.format"] = p.text()
		}
	})
	return &ast.RowFormat{Pos: pos, Properties: properties}
}

func (p *parser) serdeProperties() ast.Properties {
	if !p.at("with", "serdeproperties") {
		return nil
	}
	p.expect("with", "serdeproperties")
	return p.properties()
}

// storedAs parses STORED AS ..., if it comes next.
func (p *parser) storedAs() *ast.FileFormat {
	if p.at("stored", "by") {
		unsupported(p.token, "storage handlers (STORED BY)", "export the data to files, and use STORED AS")
	}
	if !p.clause("stored", "as") {
		return nil
	}
	return p.fileFormat()
}

func (p *parser) fileFormat() *ast.FileFormat {
	format := &ast.FileFormat{Pos: p.pos()}
	if !p.accept("inputformat") {
		format.Name = p.ident().Name
		return format
	}
	format.InputFormat = p.text()
	p.expect("outputformat")
	format.OutputFormat, format.Serde = p.text(), p.optionalText("serde")
	p.optionalText("inputdriver")
	p.optionalText("outputdriver")
	return format
}

// buckets parses [CLUSTERED BY (...) [SORTED BY (...)]] INTO n BUCKETS.
func (p *parser) buckets() *ast.Buckets {
	b := &ast.Buckets{Pos: p.pos()}
	if p.clause("clustered", "by") {
		b.Columns = p.identList()
		if p.clause("sorted", "by") {
			b.SortedBy = parenthesizedList(p, func() ast.SortColumn {
				return ast.SortColumn{Ident: p.ident(), Descending: p.direction(nil).Descending}
			})
		}
	}
	p.expect("into")
	b.Count = int(p.integer("a number of buckets", 1, math.MaxInt32))
	p.expect("buckets")
	return b
}

func (p *parser) skew() *ast.Skew {
	s := &ast.Skew{Pos: p.pos()}
	p.expect("skewed", "by")
	s.Columns = p.identList()
	p.expect("on")
	s.Values = parenthesizedList(p, func() []string {
		pos, value := p.pos(), p.skewedValue()
		if len(value) != len(s.Columns) {
			fail(pos, "expected one value for each of the %d skewed columns", len(s.Columns))
		}
		return value
	})
	s.Directories = p.accept("stored", "as", "directories")
	return s
}

// skewedValue parses a constant, or several in parentheses.
func (p *parser) skewedValue() []string {
	if p.at("(") {
		return parenthesizedList(p, p.constantText)
	}
	return []string{p.constantText()}
}

func (p *parser) constantText() string {
	value := p.constant()
	literal, ok := value.(*ast.Literal)
	if !ok {
		fail(value, "expected a constant")
	}
	return literal.Text
}
