package literal

import (
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// PartitionValue returns a value that is not NULL as it stands in a partition's name, before escaping.
func PartitionValue(v *vector.Vector, row int) string {
	if v.Type.Kind == types.KindDecimal {
		return string(decimal.AppendTrimmed(nil, v.Wide(row), v.Type.Scale))
	}
	return string(Append(nil, v, row))
}
