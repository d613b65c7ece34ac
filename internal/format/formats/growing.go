package formats

import (
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/text"
)

// Settled is text.Settled for a file of a table. Only text can grow.
func Settled(spec *format.Spec, file format.File, from int64) (end int64, canGrow bool, err error) {
	f, err := of(spec, file)
	if isText := spec.Format == "text" || f == text.Format; err != nil || !isText || !Splittable(spec, file.Path) {
		return file.Size, false, err
	}
	return text.Settled(spec, file, from)
}
