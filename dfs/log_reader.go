package dfs

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/skepdb/skep/dfs/disk"
)

// LogReader reads the commit log, taking each record from any node that has it intact.
type LogReader struct {
	store    *Store
	nodes    []*node
	position LogPosition

	opened  bool
	segment uint64
	files   []disk.File
	failed  error // why a copy could not be read, other than by being absent
}

// ReadLog reads on from a position: from all nodes, or only the named ones.
func (s *Store) ReadLog(after LogPosition, only ...string) (*LogReader, error) {
	nodes, err := s.nodes()
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool {
		return n.isHung() || len(only) > 0 && !slices.Contains(only, n.name)
	})
	return &LogReader{store: s, nodes: nodes, position: after}, err
}

// Next returns the next record, or nil at the end. Where the chain breaks off, the next checkpoint follows.
func (r *LogReader) Next() (*LogRecord, error) {
	record, err := r.read(r.position)
	if record == nil && err == nil {
		for _, segment := range r.store.segments(r.nodes...) {
			if segment > r.position.Generation && record == nil && err == nil {
				record, err = r.read(LogPosition{Generation: segment - 1, Segment: segment})
			}
		}
	}
	if record != nil {
		r.position = record.End
	}
	return record, err
}

func (r *LogReader) read(start LogPosition) (*LogRecord, error) {
	type candidate struct {
		logHeader
		file disk.File
	}
	var candidates []candidate
	r.open(start.Segment)
	answered := 0
	for _, f := range r.files {
		var data [logHeaderSize]byte
		var h logHeader
		_, err := f.ReadAt(data[:], start.Offset)
		if err != nil && !errors.Is(err, io.EOF) {
			r.failed = err
			continue
		}
		answered++
		_, _ = binary.Decode(data[:], binary.LittleEndian, &h) // the size fits
		if err != nil || h.Magic != logMagic || h.Sum != Checksum(data[:logHeaderSize-4]) {
			continue
		}
		if err := CheckVersion("the commit log", int(h.Version)); err != nil {
			return nil, err
		}
		if h.Generation == start.Generation+1 && (start.Offset == 0 || h.Previous == start.Sum) {
			candidates = append(candidates, candidate{h, f})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Written, a.Written) })
	for _, c := range candidates {
		payload, err := readPayload(c.file, start.Offset+logHeaderSize, c.Length)
		if err != nil {
			r.failed, answered = err, 0
		} else if int64(len(payload)) == c.Length && Checksum(payload) == c.PayloadSum {
			return c.record(start, payload), nil
		}
	}
	if answered == 0 {
		return nil, r.failed // a log that cannot be read is not a log that has ended
	}
	return nil, nil
}

// readPayload returns no more than the file holds.
func readPayload(f disk.File, offset, length int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	payload := make([]byte, max(0, min(length, info.Size()-offset)))
	if _, err := f.ReadAt(payload, offset); !errors.Is(err, io.EOF) {
		return payload, err
	}
	return nil, nil // revoked meanwhile
}

func (r *LogReader) open(segment uint64) {
	if r.opened && r.segment == segment {
		return
	}
	r.Close()
	r.opened, r.segment, r.failed = true, segment, nil
	for _, n := range r.nodes {
		if f, err := r.store.disk.OpenFile(n.segmentPath(segment), os.O_RDONLY); err == nil {
			r.files = append(r.files, f)
		} else if !disk.IsMissing(err) {
			r.failed = err
		}
	}
}

// Close releases the reader's files.
func (r *LogReader) Close() {
	for _, f := range r.files {
		f.Close()
	}
	r.files, r.opened = nil, false
}

// HasWholeLog reports whether one node alone could restore everything up to end.
func (s *Store) HasWholeLog(node string, end LogPosition) bool {
	start := LogPosition{Generation: max(end.Segment, 1) - 1, Segment: end.Segment}
	r, err := s.ReadLog(start, node)
	if err != nil {
		return false
	}
	defer r.Close()
	for r.position.Generation < end.Generation {
		if record, err := r.Next(); record == nil || err != nil {
			return false
		}
	}
	return true
}
