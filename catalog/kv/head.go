package kv

import (
	"encoding/binary"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// phase says what the last writer was doing. If it is not idle and the lock is free, that writer died.
type phase uint32

const (
	unknown phase = iota // the head is new, damaged or being written
	idle
	logging
	swapping
	restarting
)

// head is the last acknowledged commit. One read of it tells a process that nothing has changed. It is
// never synced: after a power cut it is merely behind, and the first process looks beyond it.
type head struct {
	Position dfs.LogPosition
	Phase    phase
}

const headSize = 32

type headFile struct{ disk.Lock }

func (f headFile) read() head {
	var data [headSize + 4]byte
	var h head
	if _, err := f.ReadAt(data[:], 0); err == nil && dfs.Checksum(data[:headSize]) == binary.LittleEndian.Uint32(data[headSize:]) {
		_, _ = binary.Decode(data[:], binary.LittleEndian, &h) // the size fits
	}
	return h
}

func (f headFile) write(h head) error {
	data, err := binary.Append(nil, binary.LittleEndian, h)
	if err == nil {
		_, err = f.WriteAt(binary.LittleEndian.AppendUint32(data, dfs.Checksum(data)), 0)
	}
	return err
}
