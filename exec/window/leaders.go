package window

import (
	"math"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// maxLeaders is the most rows a group that are worth tracking by insertion.
	maxLeaders = 256
	// maxTracked bounds a map task's memory, in words.
	maxTracked = 1 << 22
)

// leaders knows, for each group, the best few prefixes of the first sort key. A row with a worse one cannot rank among them.
type leaders struct {
	key             job.SortKey
	count           int
	best            []int64 // count for each group, in order
	prefixes, worst []int64
}

func (l *leaders) admit(values *vector.Vector, ids []int32, groups int) {
	known := len(l.best)
	l.best = vector.Extend(l.best, groups*l.count-known)
	vector.Fill(l.best[known:], math.MaxInt64)
	l.prefixes = vector.Resize(l.prefixes, len(ids))
	sorting.Prefixes(l.prefixes, l.key, values)
	if l.count == 1 {
		for row, prefix := range l.prefixes {
			l.best[ids[row]] = min(l.best[ids[row]], prefix)
		}
		return
	}
	for row, prefix := range l.prefixes {
		best := l.best[int(ids[row])*l.count:][:l.count]
		for at := l.count - 1; at >= 0 && prefix < best[at]; at-- {
			if best[at] = prefix; at > 0 {
				best[at] = max(prefix, best[at-1])
			}
		}
	}
}

// keeps returns those of the rows last admitted that are not worse than their group's leaders.
func (l *leaders) keeps(buffer, ids []int32) []int32 {
	l.worst = vector.Resize(l.worst, len(ids))
	for row, id := range ids {
		l.worst[row] = l.best[(int(id)+1)*l.count-1]
	}
	return simd.SelectCompare(vector.Resize(buffer, len(ids)), l.prefixes, l.worst, true, true, false)
}

// NewTopPerGroup runs a TopPerGroup step.
func NewTopPerGroup(step *job.TopPerGroup, next operator.Operator) operator.Operator {
	if step.Count > maxLeaders {
		return next
	}
	groups, l := newPartitioner(step.Group), leaders{key: step.Order[0], count: int(step.Count)}
	var ids, rows []int32
	return operator.Optional(func(b *vector.Batch) []int32 {
		if len(l.best) > maxTracked {
			rows = vector.Sequence(rows, 0, b.Len())
			return rows
		}
		ids = vector.Resize(ids, b.Len())
		groups.number(b, ids)
		l.admit(b.Column(l.key.Column.Index), ids, groups.count())
		rows = l.keeps(rows, ids)
		return rows
	}, next)
}
