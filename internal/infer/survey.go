package infer

import (
	"errors"
	"io"
	"iter"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// splitsPerWorker evens out the workers' loads.
	splitsPerWorker = 4
	// minSplit is well over the megabyte that a reader of CSV may look back.
	minSplit = 4 << 20
)

// parallel runs n tasks in order of their numbers, and raises the error of the first that fails.
func (in *inference) parallel(n int, run func(worker, task int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	errs, bugs := make([]error, n), make([]any, in.Workers)
	for worker := range min(n, in.Workers) {
		group.Go(func() {
			defer func() { bugs[worker] = recover() }() // the session survives a bug only in its own goroutine
			for task := int(next.Add(1) - 1); task < n; task = int(next.Add(1) - 1) {
				if errs[task] = fault.Catch(func() { fault.Check(in.Context.Err()); run(worker, task) }); errs[task] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	group.Wait()
	for _, bug := range bugs {
		if bug != nil {
			panic(bug)
		}
	}
	for _, err := range errs {
		fault.Check(err)
	}
}

// surveyor is one worker's part in a survey.
type surveyor interface {
	// visit is given the fields of some records as text, and then their offsets.
	visit(o *observer, batch *vector.Batch)
}

// survey shows every record of every source to one of some surveyors, and returns those.
func survey[S surveyor](in *inference, properties map[string]string, start func() S) []S {
	type split struct {
		*source
		spec *format.Spec
		scan format.Scan
	}
	var total int64
	for _, s := range in.sources {
		total += s.Size
	}
	var splits []split
	for _, s := range in.sources {
		spec, size := *s.spec, s.Size
		spec.Columns, spec.Properties = s.fields, maps.Clone(spec.Properties)
		maps.Copy(spec.Properties, properties)
		spec.Properties[text.CheckUTF8] = "true"
		if formats.Splittable(&spec, s.Path.Abs()) {
			size = max(minSplit, total/int64(splitsPerWorker*in.Workers)+1)
		}
		for offset := int64(0); offset < s.Size; offset += size {
			splits = append(splits, split{s, &spec, format.Scan{Offset: offset, Length: min(size, s.Size-offset), Columns: withOffsets(s.fields)}})
		}
	}
	surveyors := make([]S, min(len(splits), in.Workers))
	for i := range surveyors {
		surveyors[i] = start()
	}
	in.parallel(len(splits), func(worker, task int) {
		s, o := splits[task], newObserver()
		var batch *vector.Batch
		o.source, o.offsets = s.source, func() *vector.Vector { return batch.Column(len(s.fields)) }
		s.use(func(file format.File) {
			for batch = range batches(fault.Must(formats.Open(s.spec, file, s.scan))) {
				fault.Check(in.Context.Err())
				surveyors[worker].visit(o, batch)
			}
		})
	})
	return surveyors
}

func withOffsets(fields []types.Field) (columns []int) {
	for i := range fields {
		columns = append(columns, i)
	}
	return append(columns, format.RowOffset)
}

// batches reads to the end, and closes the reader.
func batches(r format.Reader) iter.Seq[*vector.Batch] {
	return func(yield func(*vector.Batch) bool) {
		defer r.Close()
		for {
			if batch, err := r.Next(); errors.Is(err, io.EOF) || !yield(fault.Must(batch, err)) {
				return
			}
		}
	}
}
