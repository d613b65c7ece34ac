package vector

import (
	"bytes"
	"encoding/gob"

	"github.com/skepdb/skep/internal/types"
)

// encoded is what gob sees of a vector. It is for the constants of a job; rows travel as Arrow.
type encoded struct {
	Type        *types.Type
	Words, High []int64
	Nulls       []bool
	Bytes       []byte
	Children    []*Vector
}

// GobEncode implements gob.GobEncoder.
func (v *Vector) GobEncode() ([]byte, error) {
	var data bytes.Buffer
	v = v.Clone()
	err := gob.NewEncoder(&data).Encode(encoded{v.Type, v.words, v.high, v.nulls, v.bytes, v.children})
	return data.Bytes(), err
}

// GobDecode implements gob.GobDecoder.
func (v *Vector) GobDecode(data []byte) error {
	var e encoded
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&e)
	*v = Vector{Type: e.Type, words: e.Words, high: e.High, nulls: e.Nulls, bytes: e.Bytes, children: e.Children}
	return err
}
