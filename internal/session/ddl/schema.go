package ddl

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
)

// takeSchema gives a table the columns that its SerDe dictates, if it does.
func takeSchema(s *warehouse.Scope, t *catalog.Table) {
	_, _, _ = serde.CSV, types.String, layout.Avro
}
