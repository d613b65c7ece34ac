package serde

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
)

func patternParser([]string, *types.Type, literal.Parser) literal.Parser {
	fault.Raisef("date patterns are not supported")
	return nil
}
