package job

import "slices"

const (
	// ReducerBytes is how much input makes a task worth starting, and still leaves its hash table in the cache.
	ReducerBytes = 1 << 20
	// maxReducers keeps each partition's share of a batch long enough to copy efficiently.
	maxReducers = 64
)

// Reducers returns how many partitions suit an exchange of about the given size.
func Reducers(bytes int64, workers int) int {
	return max(4*workers, int(min(bytes/(2*ReducerBytes), maxReducers)))
}

// AddExchange adds an exchange, and returns its number.
func (j *Job) AddExchange(e Exchange) int {
	j.Exchanges = append(j.Exchanges, &e)
	return len(j.Exchanges) - 1
}

// PartitionJoin turns the broadcast join at a step of s into a partitioned one. New stages shuffle
// both sides, and s goes on from the join, so that its output keeps its place.
func (j *Job) PartitionJoin(s *Stage, step, partitions int) {
	join := *s.Steps[step].(*Join)
	probe := j.AddExchange(Exchange{Columns: join.Probe, Partitions: partitions, TaskBytes: min(ReducerBytes, j.BroadcastBytes)})
	build := j.AddExchange(Exchange{Columns: j.Exchanges[join.Build].Columns, Partitions: partitions})
	j.Stages = append(j.Stages,
		&Stage{s.Source, append(slices.Clone(s.Steps[:step]), &Shuffle{Exchange: probe, Keys: Ascending(join.ProbeKeys)})},
		&Stage{&Read{join.Build}, []Step{&Shuffle{Exchange: build, Keys: Ascending(join.BuildKeys)}}})
	join.Build, join.Partitioned = build, true
	s.Source, s.Steps = &Read{probe}, append([]Step{&join}, s.Steps[step+1:]...)
}
