package parser

import (
	"strings"

	"github.com/skepdb/skep/parser/ast"
)

func (p *parser) alter(pos ast.Pos) ast.Statement {
	if p.acceptAny("database", "schema") != "" {
		return p.alterDatabase()
	}
	a := &ast.AlterTable{Pos: pos, Kind: p.tableKind()}
	if a.Kind == "" {
		p.unexpected(spell("table", "view", "database"))
	}
	a.Table = p.tableName()
	switch {
	case p.clause("recover", "partitions"):
		return &ast.Msck{Pos: pos, Table: a.Table, Repair: true, Add: true}
	case p.accept("partition", "column"):
		a.Action = &ast.ChangePartitionColumn{Column: parenthesized(p, p.typedColumn)}
	case a.Kind == ast.View && (p.accept("as") || p.atQuery(0)):
		query, text := withSource(p, p.query)
		a.Action = &ast.SetQuery{Query: query, Text: text}
	case a.Kind == ast.MaterializedView && p.accept("rebuild"):
		a.Action = &ast.Rebuild{}
	case a.Kind == ast.MaterializedView && p.acceptAny("enable", "disable") != "":
		a.Action = &ast.SetRewrite{Enabled: p.previous.is("enable")}
		p.expect("rewrite")
	default:
		a.Partition = p.partitionSpec()
		if a.Action = p.partitionAction(a); a.Action == nil && a.Partition == nil {
			a.Action = p.tableAction(a)
		}
		if a.Action == nil {
			p.unexpected("a change, such as ADD COLUMNS, RENAME TO or SET LOCATION")
		}
	}
	return a
}

func (p *parser) alterDatabase() ast.Statement {
	a := &ast.AlterDatabase{Ident: p.ident()}
	p.expect("set")
	switch p.expectAny("dbproperties", "owner", "location") {
	case "dbproperties":
		a.Properties = p.properties()
	case "owner":
		a.Owner = p.owner()
	default:
		a.Location = p.location()
	}
	return a
}

func (p *parser) owner() *ast.SetOwner {
	return &ast.SetOwner{Kind: strings.ToUpper(p.expectAny("user", "role", "group")), Name: p.ident().Name}
}

// partitionAction parses a change to a table or to a.Partition, or returns nil if none comes next.
func (p *parser) partitionAction(a *ast.AlterTable) ast.Action {
	switch {
	case p.clause("rename", "to"):
		if a.Partition != nil {
			return &ast.RenamePartition{To: p.requiredPartitionSpec("=")}
		}
		return &ast.Rename{To: p.tableName()}
	case p.accept("set"):
		return p.setAction(a)
	case p.accept("unset"):
		serde := p.expectAny("tblproperties", "serdeproperties") == "serdeproperties"
		return &ast.UnsetProperties{Serde: serde, IfExists: p.ifExists(), Keys: parenthesizedList(p, p.unsetKey)}
	case p.accept("add", "columns") || p.accept("add", "column"):
		return p.addColumns(false)
	case p.clause("replace", "columns"):
		return p.addColumns(true)
	case p.accept("change"):
		return p.changeColumn()
	case p.accept("update"):
		return p.updateAction()
	case p.at("clustered") || p.at("into"):
		return &ast.SetBuckets{Buckets: p.buckets()}
	case p.accept("not", "clustered"):
		return &ast.SetBuckets{}
	case p.accept("not", "sorted"):
		return &ast.NotSorted{}
	case p.accept("concatenate"):
		return &ast.Compact{}
	case p.accept("compact"):
		return p.compact()
	case p.at("enable") || p.at("disable"):
		unsupported(p.token, "NO_DROP and OFFLINE, which Hive 2 removed", "an EXTERNAL table keeps its files when dropped")
	}
	return nil
}

// tableAction parses a change that names its own partitions or has none, or returns nil if none comes next.
func (p *parser) tableAction(a *ast.AlterTable) ast.Action {
	switch {
	case p.accept("add"):
		if p.at("constraint") || p.atTableConstraint() {
			return &ast.AddConstraint{Constraint: p.constraint(nil)}
		}
		return p.addPartitions()
	case p.accept("drop"):
		return p.dropAction()
	case p.accept("exchange"):
		spec := p.requiredPartitionSpec("=")
		p.expect("with", "table")
		return &ast.ExchangePartition{Spec: spec, From: p.tableName()}
	case p.at("skewed"):
		return &ast.SetSkew{Skew: p.skew()}
	case p.accept("not"):
		if p.expectAny("clustered", "sorted", "skewed", "stored") == "skewed" {
			return &ast.SetSkew{}
		}
		p.expect("as", "directories")
		return &ast.Tune{Clause: "NOT STORED AS DIRECTORIES"}
	case p.accept("touch"):
		a.Partition = p.partitionSpec()
		return &ast.Touch{}
	case p.at("archive") || p.at("unarchive"):
		tune := &ast.Tune{Clause: strings.ToUpper(p.advance().text)}
		a.Partition = p.requiredPartitionSpec("=")
		return tune
	}
	return nil
}

func (p *parser) setAction(a *ast.AlterTable) ast.Action {
	choices := []string{"serde", "serdeproperties", "fileformat", "location", "skewed"}
	if a.Partition == nil {
		choices = append(choices, "tblproperties", "owner")
	}
	switch p.expectAny(choices...) {
	case "tblproperties":
		return &ast.SetProperties{Properties: p.properties()}
	case "serde":
		return &ast.SetSerde{Serde: p.text(), Properties: p.serdeProperties()}
	case "serdeproperties":
		return &ast.SetSerde{Properties: p.properties()}
	case "fileformat":
		return &ast.SetFileFormat{Format: p.fileFormat()}
	case "location":
		return &ast.SetLocation{Location: p.location()}
	case "owner":
		return p.owner()
	}
	p.expect("location")
	parenthesizedList(p, func() string {
		p.skewedValue()
		p.expect("=")
		return p.text()
	})
	return &ast.Tune{Clause: "SET SKEWED LOCATION"}
}

// unsetKey parses a key, and the value that Hive allows and ignores.
func (p *parser) unsetKey() string {
	key := p.text()
	p.optionalText("=")
	return key
}

func (p *parser) addColumns(replace bool) ast.Action {
	add := &ast.AddColumns{Replace: replace}
	if p.at("(") {
		add.Columns, add.Constraints = p.tableElements()
	} else {
		add.Columns = []ast.Column{p.column(&add.Constraints)}
	}
	add.Cascade = p.cascade()
	return add
}

func (p *parser) changeColumn() ast.Action {
	p.accept("column")
	change := &ast.ChangeColumn{Old: p.ident()}
	change.New = p.column(&change.Constraints)
	if change.First = p.accept("first"); !change.First && p.accept("after") {
		change.After = new(p.ident())
	}
	change.Cascade = p.cascade()
	return change
}

func (p *parser) updateAction() ast.Action {
	if p.expectAny("columns", "statistics") == "columns" {
		return &ast.UpdateColumns{Cascade: p.cascade()}
	}
	if p.accept("set") {
		return &ast.SetProperties{Properties: p.properties()}
	}
	p.expect("for")
	p.accept("column")
	p.ident()
	p.expect("set")
	p.properties()
	p.optionalText("comment")
	return &ast.Tune{Clause: "UPDATE STATISTICS FOR COLUMN"}
}

func (p *parser) compact() ast.Action {
	kind := strings.ToLower(p.text())
	if kind != "major" && kind != "minor" {
		fail(p.previous, "expected 'major' or 'minor'")
	}
	p.clause("and", "wait")
	if p.clause("with", "overwrite", "tblproperties") {
		p.properties()
	}
	return &ast.Compact{Kind: kind}
}

func (p *parser) addPartitions() ast.Action {
	add := &ast.AddPartitions{IfNotExists: p.ifNotExists()}
	p.tried = append(p.tried, "columns")
	for more := true; more; more = p.accept(",") || p.at("partition") {
		partition := ast.NewPartition{Spec: p.requiredPartitionSpec("=")}
		if p.accept("location") {
			partition.Location = p.location()
		}
		add.Partitions = append(add.Partitions, partition)
	}
	return add
}

func (p *parser) dropAction() ast.Action {
	if p.accept("constraint") {
		return &ast.DropConstraint{Name: p.ident()}
	}
	if p.at("column") || p.at("columns") {
		unsupported(p.token, "DROP COLUMN", "list the columns to keep in REPLACE COLUMNS")
	}
	drop := &ast.DropPartitions{IfExists: p.ifExists()}
	drop.Specs = list(p, func() ast.PartitionSpec {
		spec := p.requiredPartitionSpec("=", "<>", "<", "<=", ">", ">=")
		for _, value := range spec {
			if value.Value == nil { // it would otherwise match every partition
				fail(value, "expected a comparison, such as %s='value'", value.Column)
			}
		}
		return spec
	})
	p.clause("ignore", "protection")
	drop.Purge = p.accept("purge")
	return drop
}
