package serde

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
)

func newRegexDialect(*format.Spec, *shape, *contents) dialect {
	fault.Raisef("RegexSerDe is not supported")
	return nil
}

func regexStyle(*format.Spec, string) style {
	fault.Raisef("RegexSerDe is not supported")
	return style{}
}

func patternParser([]string, *types.Type, literal.Parser) literal.Parser {
	fault.Raisef("date patterns are not supported")
	return nil
}
