package aggregate

import "github.com/skepdb/skep/internal/simd"

// When one row after another adds to the same total, each waits for the store before it. So a batch
// over few groups is summed in several lanes for each group, which are added up afterwards.
const (
	// fewGroups keeps the lanes cheap to clear and add up. With more groups, neighbouring rows seldom share one.
	fewGroups = 64
	// minLaneRows is the shortest batch that repays clearing the lanes.
	minLaneRows = 256
	laneCount   = 4
)

type lanes[T int64 | float64] [laneCount][fewGroups]T

func suitsLanes(groups, rows int) bool { return groups <= fewGroups && rows >= minLaneRows }

func (l *lanes[T]) add(groups []int32, values []T) {
	const mask = fewGroups - 1
	values = values[:len(groups)]
	i := 0
	for ; i+8 <= len(groups); i += 8 {
		g, x := (*[8]int32)(groups[i:i+8:i+8]), (*[8]T)(values[i:i+8:i+8])
		l[0][g[0]&mask] += x[0]
		l[1][g[1]&mask] += x[1]
		l[2][g[2]&mask] += x[2]
		l[3][g[3]&mask] += x[3]
		l[0][g[4]&mask] += x[4]
		l[1][g[5]&mask] += x[5]
		l[2][g[6]&mask] += x[6]
		l[3][g[7]&mask] += x[7]
	}
	scatterAdd(l[0][:], groups[i:], values[i:])
}

func (l *lanes[T]) count(groups []int32) {
	const mask = fewGroups - 1
	for ; len(groups) >= 8; groups = groups[8:] {
		l[0][groups[0]&mask]++
		l[1][groups[1]&mask]++
		l[2][groups[2]&mask]++
		l[3][groups[3]&mask]++
		l[0][groups[4]&mask]++
		l[1][groups[5]&mask]++
		l[2][groups[6]&mask]++
		l[3][groups[7]&mask]++
	}
	for _, g := range groups {
		l[0][g]++
	}
}

func (l *lanes[T]) addTo(totals []T) {
	for g := range totals {
		totals[g] += l[0][g] + l[1][g] + l[2][g] + l[3][g]
	}
}

// scatterAdd adds the values in order.
func scatterAdd[T int64 | float64](totals []T, groups []int32, values []T) {
	values = values[:len(groups)]
	for i, g := range groups {
		totals[g] += values[i]
	}
}

// addQuickly adds the values in any order. Integers wrap.
func addQuickly[T int64 | float64](totals []T, groups []int32, values []T) {
	switch {
	case len(totals) == 1:
		totals[0] += simd.Sum(values)
	case suitsLanes(len(totals), len(groups)):
		var l lanes[T]
		l.add(groups, values)
		l.addTo(totals)
	default:
		scatterAdd(totals, groups, values)
	}
}

// addInts is addQuickly, with a still quicker way for the fewest groups.
func addInts(totals []int64, groups []int32, values []int64) {
	done := 0
	if suitsRegisters(len(totals)) {
		done = simd.SumByGroup(totals, groups, values)
	}
	addQuickly(totals, groups[done:], values[done:])
}

func suitsRegisters(groups int) bool { return groups > 1 && groups <= simd.MaxGroups }

// countRows adds 1 to the count of each row's group.
func countRows(counts []int64, groups []int32) {
	if suitsRegisters(len(counts)) {
		groups = groups[simd.CountByGroup(counts, groups):]
	}
	switch {
	case len(counts) == 1:
		counts[0] += int64(len(groups))
	case suitsLanes(len(counts), len(groups)):
		var l lanes[int64]
		l.count(groups)
		l.addTo(counts)
	default:
		for _, g := range groups {
			counts[g]++
		}
	}
}
