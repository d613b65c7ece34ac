package kv

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/dfs/disk"
)

// ErrNeedsRecovery refuses a home whose catalog is lost or damaged.
var ErrNeedsRecovery = errors.New("run skep recover to rebuild the catalog from the data nodes")

const sealName = "SEAL"

// seal says what Badger's files hold. They are checked against it before they are opened, because Badger
// meets some damage with a panic, and some by leaving keys out.
type seal struct {
	Version    int                 `json:"version"`           // 0 in a new home
	Writing    bool                `json:"writing,omitempty"` // a flush has begun: ignore the files
	Position   dfs.LogPosition     `json:"position"`
	Checkpoint int64               `json:"checkpoint"`
	Floor      uint64              `json:"floor"` // earlier generations can no longer be read
	Files      map[string]fileSeal `json:"files"`
	Sum        uint32              `json:"sum"`
}

type fileSeal struct {
	Size int64  `json:"size"`
	Sum  uint32 `json:"sum"`
}

func (s seal) encode(sum uint32) []byte {
	s.Sum = sum
	data, _ := json.Marshal(s) // it has no type that can fail
	return data
}

func (s seal) checksum() uint32 { return dfs.Checksum(s.encode(0)) }

func (s seal) size() (size int64) {
	for _, f := range s.Files {
		size += f.Size
	}
	return size
}

func (x *index) damaged(cause error) error {
	// The cause is not wrapped: a missing file of the catalog's must not pass for a missing table or path.
	return fmt.Errorf("the catalog in %s is missing or damaged (%s): %w", x.dir, cause.Error(), ErrNeedsRecovery)
}

// readSeal refuses to start afresh beside data nodes, which are only ever made after the first seal.
func (x *index) readSeal() (seal, error) {
	var s seal
	data, err := disk.ReadFile(x.disk, filepath.Join(x.dir, sealName))
	if disk.IsMissing(err) {
		if nodes, err := x.store.Nodes(); err != nil || len(nodes) == 0 {
			return s, err
		}
		return s, x.damaged(err)
	} else if err != nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); s.Version > dfs.FormatVersion {
		return s, dfs.CheckVersion("the catalog in "+x.dir, s.Version)
	} else if err != nil || s.Sum != s.checksum() {
		return s, x.damaged(errors.New(sealName + " is corrupt"))
	}
	return s, nil
}

func (x *index) writeSeal(s seal) error {
	s.Version = dfs.FormatVersion
	return disk.Replace(x.disk, filepath.Join(x.dir, sealName), s.encode(s.checksum()))
}

func (x *index) verifyFiles(s seal) error {
	for name, want := range s.Files {
		got, err := sumFile(filepath.Join(x.dir, name))
		if err != nil && !disk.IsMissing(err) {
			return err
		} else if got != want {
			return x.damaged(errors.New(name + " is corrupt"))
		}
	}
	return nil
}

// emptyValueLog is the size of the value log that Badger makes each time it is opened for writing.
const emptyValueLog = 20

// sealFiles syncs and sums what Badger has written. Its tables never change, so their sums are kept.
func (x *index) sealFiles(before seal) (map[string]fileSeal, error) {
	entries, err := os.ReadDir(x.dir)
	if err != nil {
		return nil, err
	}
	files := map[string]fileSeal{}
	var written []string
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(x.dir, entry.Name())
		if strings.HasPrefix(name, sealName) || name == "DISCARD" { // which even readers rewrite
			continue
		}
		f, known := before.Files[name]
		if !known || name == "MANIFEST" {
			if f, err = sumFile(path); err != nil {
				return nil, err
			}
			if filepath.Ext(name) == ".vlog" && f.Size <= emptyValueLog {
				if err := os.Remove(path); err != nil {
					return nil, err
				}
				continue
			}
			written = append(written, path)
		}
		files[name] = f
	}
	return files, errors.Join(disk.SyncAll(x.disk, written)...)
}

func sumFile(path string) (fileSeal, error) {
	f, err := os.Open(path)
	if err != nil {
		return fileSeal{}, err
	}
	defer f.Close()
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err := io.Copy(sum, f)
	return fileSeal{size, sum.Sum32()}, err
}
