package parquet

import (
	"bytes"
	"context"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/internal/fault"
)

// message reads or writes a footer or a page header, which are in Thrift's compact protocol. It raises its errors.
type message struct {
	buffer   *bytes.Buffer
	protocol *thrift.TCompactProtocol
}

func newMessage(data []byte) message {
	buffer := bytes.NewBuffer(data)
	return message{buffer, thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: buffer}, nil)}
}

// background is for Thrift's methods, which never wait here.
var background = context.Background()

// readStruct calls read for each field, and skips those for which it reads nothing.
func (m message) readStruct(read func(id int16, kind thrift.TType) bool) {
	fault.Must(m.protocol.ReadStructBegin(background))
	for {
		_, kind, id, err := m.protocol.ReadFieldBegin(background)
		fault.Check(err)
		if kind == thrift.STOP {
			fault.Check(m.protocol.ReadStructEnd(background))
			return
		}
		if !read(id, kind) {
			fault.Check(thrift.SkipDefaultDepth(background, m.protocol, kind))
		}
	}
}

// integers maps the ids of a struct's integer fields to their variables.
type integers []*int64

// read reads a field if it is one of the integers.
func (fields integers) read(m message, id int16, kind thrift.TType) bool {
	if id < 0 || int(id) >= len(fields) || fields[id] == nil || kind != thrift.I32 && kind != thrift.I64 {
		return false
	}
	*fields[id] = fault.Must(m.protocol.ReadI64(background))
	return true
}

func (m message) readList(element func()) {
	_, n, err := m.protocol.ReadListBegin(background)
	fault.Check(err)
	for range n {
		element()
	}
}

func (m message) readBytes() []byte { return fault.Must(m.protocol.ReadBinary(background)) }

func (m message) writeStruct(fields func()) {
	fault.Check(m.protocol.WriteStructBegin(background, ""))
	fields()
	fault.Check(m.protocol.WriteFieldStop(background))
	fault.Check(m.protocol.WriteStructEnd(background))
}

func (m message) beginField(id int16, kind thrift.TType) {
	fault.Check(m.protocol.WriteFieldBegin(background, "", kind, id))
}

func (m message) writeStructField(id int16, fields func()) {
	m.beginField(id, thrift.STRUCT)
	m.writeStruct(fields)
}

// writeInteger writes an I32 or I64 field. The protocol spells their values alike.
func (m message) writeInteger(id int16, kind thrift.TType, x int64) {
	m.beginField(id, kind)
	fault.Check(m.protocol.WriteI64(background, x))
}

func (m message) writeBytes(id int16, b []byte) {
	m.beginField(id, thrift.STRING)
	fault.Check(m.protocol.WriteBinary(background, b))
}

// beginList starts a field whose n elements the caller writes next.
func (m message) beginList(id int16, element thrift.TType, n int) {
	m.beginField(id, thrift.LIST)
	fault.Check(m.protocol.WriteListBegin(background, element, n))
}
