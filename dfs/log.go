package dfs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/dfs/disk"
)

// The commit log is a chain of records, one for each generation. Every node keeps it in segment files,
// with each record at the same offset, so a record that one node lacks is read from another. A segment is
// named after the generation of its first record, a checkpoint of everything before; segment 0 has none.

// LogPosition is the end of a record. The zero position is the start of the log.
type LogPosition struct {
	Generation uint64 `json:"generation"`
	Segment    uint64 `json:"segment"`
	Offset     int64  `json:"offset"`
	Sum        uint32 `json:"sum"` // of the record's header, which the next record repeats
}

// LogRecord is one commit.
type LogRecord struct {
	Start, End LogPosition
	Payload    []byte
	header     logHeader
}

// IsCheckpoint reports whether the record stands for all before it.
func (r *LogRecord) IsCheckpoint() bool { return r.End.Segment == r.End.Generation }

type logHeader struct {
	Magic      [3]byte
	Version    uint8
	Generation uint64
	Written    int64 // decides between two attempts at one generation, if a node missed the second
	Length     int64
	Previous   uint32
	PayloadSum uint32
	Sum        uint32
}

const (
	logHeaderSize = 40
	segmentSuffix = ".log"
	// logGrowth is how far ahead a segment is filled with zeros. A sync that changes no length takes half the time.
	logGrowth = 32 << 10
)

var logMagic = [3]byte{'S', 'K', 'L'}

func (h logHeader) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h) // fails only for a type of no fixed size
	return data
}

func (h logHeader) checksum() uint32 { return Checksum(h.encode()[:logHeaderSize-4]) }

// NewLogRecord returns the record that follows a position.
func NewLogRecord(after LogPosition, payload []byte, checkpoint bool) *LogRecord {
	h := logHeader{
		Magic: logMagic, Version: FormatVersion, Generation: after.Generation + 1, Written: time.Now().UnixNano(),
		Length: int64(len(payload)), Previous: after.Sum, PayloadSum: Checksum(payload),
	}
	h.Sum = h.checksum()
	if checkpoint {
		after.Segment, after.Offset = h.Generation, 0
	}
	return h.record(after, payload)
}

func (h logHeader) record(start LogPosition, payload []byte) *LogRecord {
	end := LogPosition{h.Generation, start.Segment, start.Offset + logHeaderSize + h.Length, h.Sum}
	return &LogRecord{start, end, payload, h}
}

func (r *LogRecord) encode() []byte {
	var zeros int64
	if r.Start.Offset == 0 || r.Start.Offset/logGrowth != r.End.Offset/logGrowth {
		zeros = logGrowth - r.End.Offset%logGrowth
	}
	return slices.Concat(r.header.encode(), r.Payload, make([]byte, zeros))
}

func (n *node) segmentPath(segment uint64) string {
	return filepath.Join(n.logDir(), fmt.Sprintf("%016d%s", segment, segmentSuffix))
}

// AppendLog writes a record to every healthy node, and syncs it in one round with the small blocks among
// those that it names. It succeeds if the record and each block are durable on at least one node, and no
// replica was lost to a full disk. After a failure the caller must call RevokeLog.
func (s *Store) AppendLog(r *LogRecord, blocks []Block) error {
	nodes, err := s.writableNodes()
	if err != nil {
		return err
	}
	data := r.encode()
	round := newSyncRound()
	var errs []error
	var copies []*node
	for _, n := range nodes {
		name := n.segmentPath(r.Start.Segment)
		err := s.writeCached(name, 0, data, r.Start.Offset, true)
		created := disk.IsMissing(err)
		if created {
			err = s.writeCached(name, os.O_CREATE, data, r.Start.Offset, true)
		}
		if err != nil {
			n.fail(err)
			errs = append(errs, err)
			continue
		}
		if round.add(name); created || !n.hasDurable(r.Start.Segment) {
			round.add(n.logDir())
		}
		copies = append(copies, n)
	}
	for _, b := range blocks {
		for _, name := range b.Nodes {
			if n := s.node(name); !IsSyncedByWriter(b.Size) && !n.isHung() {
				round.add(n.blockPath(b.ID), n.blocksDir())
			}
		}
	}
	round.run(s.disk)
	for _, b := range blocks {
		if err := s.checkDurable(b, round); err != nil {
			return err
		}
	}
	logged := false
	for _, n := range copies {
		if err := round.result(n.segmentPath(r.Start.Segment), n.logDir()); err != nil {
			n.fail(err)
			errs = append(errs, err)
		} else {
			n.setDurable(r.Start.Segment)
			logged = true
		}
	}
	if !logged {
		return fmt.Errorf("no data node could log the commit (%w); see skep nodes", oneLine(errs))
	}
	return nil
}

// RevokeLog durably takes back the last record. If it fails, the record may yet count as committed.
func (s *Store) RevokeLog(r *LogRecord) error {
	nodes, err := s.nodes()
	if err != nil {
		return err
	}
	return errors.Join(inParallel(nodes, func(n *node) error {
		if n.isHung() {
			return nil
		}
		name := n.segmentPath(r.Start.Segment)
		if info, err := s.disk.Stat(name); disk.IsMissing(err) || err == nil && info.Size() <= r.Start.Offset {
			return nil
		}
		f, err := s.disk.OpenFile(name, os.O_WRONLY)
		if err != nil {
			return err
		}
		return errors.Join(f.Truncate(r.Start.Offset), f.Close(), s.disk.Sync(name))
	})...)
}

// TrimLog deletes the segments before the given one.
func (s *Store) TrimLog(keep uint64) {
	nodes, _ := s.nodes() // what stays now goes next time
	for _, n := range nodes {
		for _, segment := range s.segments(n) {
			if segment < keep {
				_ = s.disk.Remove(n.segmentPath(segment))
			}
		}
	}
}

func (s *Store) segments(nodes ...*node) []uint64 {
	var segments []uint64
	for _, n := range nodes {
		if n.isHung() {
			continue
		}
		entries, _ := s.disk.ReadDir(n.logDir()) // a lost node has none
		for _, entry := range entries {
			if segment, err := strconv.ParseUint(strings.TrimSuffix(entry.Name(), segmentSuffix), 10, 64); err == nil {
				segments = append(segments, segment)
			}
		}
	}
	slices.Sort(segments)
	return slices.Compact(segments)
}
