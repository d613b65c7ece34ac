package stage

import (
	"math"
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/planner/plan"
)

const (
	// splitsPerWorker evens out the workers' shares, within these sizes.
	splitsPerWorker = 4
	minSplitBytes   = 1 << 20
	maxSplitBytes   = 128 << 20
	// openingBytes is what opening a file costs, as bytes read.
	openingBytes = 16 << 10
)

// scan starts a map stage. It may skip the rows that the conditions or the filters would drop.
func (c *cutter) scan(n *plan.Node, conditions []*expr.Expr, filters []keyFilter) *stream {
	source := &job.Scan{
		Table: n.Scan.Table.Name, Parts: n.Scan.Parts, Splits: c.splits(n.Scan),
		Columns: plan.Mapped(n.Picks, func(i int) job.ScanColumn { return n.Scan.Columns[i] }),
	}
	stored := func(e *expr.Expr) (index int, ok bool) {
		if i := slices.IndexFunc(n.Defines, e.Equal); i >= 0 && source.Columns[i].Origin == job.Stored {
			return source.Columns[i].Index, true
		}
		return 0, false
	}
	for _, condition := range conditions {
		if bounds, ok := plan.AsBounds(condition); ok {
			if column, ok := stored(bounds.Of); ok {
				source.Ranges = append(source.Ranges, format.Range{Column: column, Least: bounds.Least, Greatest: bounds.Greatest})
			}
		}
	}
	for _, f := range filters {
		for i, key := range f.keys {
			if column, ok := stored(key); ok && plan.IsDiscrete(key.Type) && !f.NullSafe[i] {
				source.KeyRanges = append(source.KeyRanges, job.KeyRange{Column: column, Exchange: f.Build, Key: f.BuildKeys[i].Index})
			}
		}
	}
	return c.start(source, n.Defines)
}

// splits cuts large files into equal pieces, and packs small ones together, all in the files' order.
func (c *cutter) splits(scan *plan.TableScan) (splits []job.Split) {
	pieces, total := wholeFiles(scan)
	size, opening := c.SplitBytes, int64(0)
	if size <= 0 {
		count := int64(splitsPerWorker * c.Workers)
		total, opening = total+openingBytes*int64(len(pieces)), openingBytes
		count *= total/(count*maxSplitBytes) + 1
		size = max(total/count+1, minSplitBytes)
	}
	room := int64(0)
	for _, whole := range pieces {
		n := int64(1)
		if formats.Splittable(scan.Parts[whole.Part].Spec, whole.File.Path.Base()) {
			n = (whole.Length + size - 1) / size
		}
		length := (whole.Length + n - 1) / n
		for offset := int64(0); offset < whole.Length; offset += length {
			piece := job.Piece{Part: whole.Part, File: whole.File, Offset: offset, Length: min(length, whole.Length-offset)}
			if piece.Length > room {
				splits, room = append(splits, nil), size
			}
			splits[len(splits)-1], room = append(splits[len(splits)-1], piece), room-piece.Length-opening
		}
	}
	return splits
}

// wholeFiles returns a piece for each file that is not empty: all of it, or as much as is sampled.
func wholeFiles(scan *plan.TableScan) (pieces []job.Piece, total int64) {
	for part, files := range scan.Files {
		for _, file := range files {
			length := file.Size
			if scan.Percent > 0 {
				length = min(length, int64(math.Ceil(float64(length)*scan.Percent/100)))
			} else if scan.Bytes > 0 {
				length = min(length, scan.Bytes-total)
			}
			if length > 0 {
				pieces, total = append(pieces, job.Piece{Part: part, File: file, Length: length}), total+length
			}
		}
	}
	return pieces, total
}
