package expr

import (
	"bytes"
	"encoding/gob"
)

// fields is an Expr without its methods.
type fields Expr

// GobEncode implements gob.GobEncoder.
func (e *Expr) GobEncode() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode((*fields)(e))
	return data.Bytes(), err
}

// GobDecode implements gob.GobDecoder. It hashes the expression anew, since hashes differ between processes.
func (e *Expr) GobDecode(data []byte) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode((*fields)(e)); err != nil {
		return err
	}
	*e = *seal(*e)
	return nil
}
