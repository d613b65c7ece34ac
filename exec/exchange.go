package exec

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/join"
	"github.com/skepdb/skep/exec/shuffle"
	"github.com/skepdb/skep/internal/vector"
)

// exchange is an exchange's progress and, once it is complete, its rows.
type exchange struct {
	*job.Exchange
	writers                              []*stage
	unfinishedWriters, unfinishedReaders int

	partitions [][]*vector.Table
	broadcast  *join.Build
}

// collect returns the tables of each partition in the order of the tasks that wrote them, whenever those ran.
func (e *exchange) collect(id int) [][]*vector.Table {
	if e.partitions != nil {
		return e.partitions
	}
	e.partitions = make([][]*vector.Table, max(e.Partitions, 1))
	for _, writer := range e.writers {
		for _, task := range writer.tasks {
			for p, tables := range task.output.shuffled[id] {
				e.partitions[p] = append(e.partitions[p], tables...)
			}
			delete(task.output.shuffled, id)
		}
	}
	return e.partitions
}

func (e *exchange) all(id int) []*vector.Table { return slices.Concat(e.collect(id)...) }

func (e *exchange) size(id int) int64 { return shuffle.Size(e.all(id)) }

// whole returns the build side that every task shares.
func (e *exchange) whole(id int) *join.Build {
	if e.broadcast == nil {
		e.broadcast = join.NewBuild(e.Columns, e.all(id))
	}
	return e.broadcast
}

func (e *exchange) release(id int) {
	e.collect(id)
	e.partitions, e.broadcast = nil, nil
}
