package publish

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/warehouse"
)

// Commit publishes the files that a job has written for each target.
func (in *Insert) Commit(j *job.Job, outputs [][]job.OutputFile) {
	stage := &staging{Scope: in.Scope, filled: map[dfs.Path]bool{}}
	defer stage.discard()
	var steps []func(*warehouse.Change)
	if in.Create != nil {
		steps = append(steps, in.Create)
	}
	for i, t := range in.targets {
		if t.table == nil {
			steps = append(steps, stage.forDirectory(t, outputs[i], len(j.Stages) > 1))
		} else {
			steps = append(steps, stage.forTable(t, outputs[i]))
		}
	}
	in.Update(func(c *warehouse.Change) {
		for _, step := range steps {
			step(c)
		}
	})
}

// fill keeps one target from wiping the rows of another.
func (s *staging) fill(folder dfs.Path, overwrite bool) {
	if s.filled[folder] && overwrite {
		fault.Raisef("one INSERT of this statement would overwrite what another writes to %s; give them different targets, or use UNION ALL", folder)
	}
	s.filled[folder] = true
}

// emptyFile stages a file of the output's format that has no rows.
func (s *staging) emptyFile(output *job.Output) dfs.File {
	var contents bytes.Buffer
	fault.Check(fault.Must(formats.Create(output.Spec, &contents)).Close())
	return s.keep(s.Catalog.Store().Stage(s.Context, &contents, output.Folder, output.Options))
}

func (s *staging) forDirectory(t *target, files []job.OutputFile, hasReducers bool) func(*warehouse.Change) {
	output := &t.bound.Output
	if len(files) == 0 {
		files = []job.OutputFile{{File: s.emptyFile(output), Reduced: hasReducers}}
	}
	success := s.keep(s.Catalog.Store().Stage(s.Context, &bytes.Buffer{}, output.Folder, output.Options))
	return func(c *warehouse.Change) {
		for folder := range s.filled {
			if _, inside := folder.Rel(output.Folder); inside {
				s.fill(folder, true)
			}
		}
		s.fill(output.Folder, true)
		c.Clear(output.Folder)
		for i, f := range files {
			phase := 'm'
			if f.Reduced {
				phase = 'r'
			}
			name := fmt.Sprintf("part-%c-%05d%s", phase, i, formats.Extension(output.Spec))
			fault.Check(c.Tx.Publish(f.File, output.Folder.Join(name)))
		}
		fault.Check(c.Tx.Publish(success, output.Folder.Join("_SUCCESS")))
	}
}

// share is the new files of one partition.
type share struct {
	values []string
	files  []job.OutputFile
}

func (s *staging) forTable(t *target, files []job.OutputFile) func(*warehouse.Change) {
	shares := s.byPartition(t, files)
	output, find := &t.bound.Output, s.Finder(t.table)
	for _, share := range shares {
		s.fillBuckets(t, share)
		// A partition that has a LOCATION of its own may be on another disk.
		if p := find(share.values); p != nil && !canPublish(output.Folder, p.Storage.Location) {
			for i, f := range share.files {
				share.files[i].File = s.copyTo(f.File, p.Storage.Location)
			}
		}
	}
	return func(c *warehouse.Change) {
		table := unchanged(c, t.table)
		find := c.Finder(table)
		for _, share := range shares {
			if p := find(share.values); p == nil || !t.IfNotExists || len(share.values) == 0 {
				s.fill(cmp.Or(p, table.NewPartition(share.values)).Storage.Location, t.Overwrite)
				t.publish(c, table, p, share)
			}
		}
	}
}

func canPublish(stagedFor, folder dfs.Path) bool {
	_, inside := folder.Rel(stagedFor)
	return inside || !stagedFor.IsLocal() && !folder.IsLocal()
}

// byPartition gives a static partition a share even if it has no files.
func (s *staging) byPartition(t *target, files []job.OutputFile) (shares []*share) {
	if len(t.bound.DynamicKeys) == 0 {
		return []*share{{t.static, slices.Clone(files)}}
	}
	byName := map[string]*share{}
	for _, f := range files {
		values := slices.Concat(t.static, f.Keys)
		for i, value := range values {
			if value == "" {
				values[i] = s.DefaultPartition()
			}
		}
		name := catalog.PartitionName(t.table.PartitionKeys, values)
		if byName[name] == nil {
			byName[name] = &share{values: values}
			shares = append(shares, byName[name])
		}
		byName[name].files = append(byName[name].files, f)
	}
	return shares
}

// fillBuckets gives every bucket a file, as Hive finds a bucket by its file's position.
func (s *staging) fillBuckets(t *target, share *share) {
	written := map[int]bool{}
	for _, f := range share.files {
		written[f.Task] = true
	}
	for bucket := range t.bound.Buckets.Count {
		if !written[bucket] {
			share.files = append(share.files, job.OutputFile{File: s.emptyFile(&t.bound.Output), Task: bucket})
		}
	}
}
