package kv

import (
	"encoding/binary"
	"encoding/json"
	"errors"

	"github.com/skepdb/skep/dfs"
)

// A log record's payload is a list of fields: its blockNews as JSON, then each key and its value. A field is
// its length plus one, as a varint, and its bytes. Zero stands for nil.

// blockNews is what the log must know of a commit's blocks. Large ones were durable before it.
type blockNews struct {
	Synced  []dfs.Block        `json:"synced,omitempty"` // in one round with the record
	Carried []dfs.CarriedBlock `json:"carried,omitempty"`
	Freed   []dfs.BlockID      `json:"freed,omitempty"` // need carrying no further
}

var errBadRecord = errors.New("a record in the commit log is malformed")

func encodePayload(news blockNews, entries []Entry) ([]byte, error) {
	listed, err := json.Marshal(news)
	payload := appendField(nil, listed)
	for _, e := range entries {
		payload = appendField(appendField(payload, []byte(e.Key)), e.Value)
	}
	return payload, err
}

func appendField(payload, field []byte) []byte {
	if field == nil {
		return append(payload, 0)
	}
	return append(binary.AppendUvarint(payload, uint64(len(field))+1), field...)
}

func cutField(payload []byte) (field, rest []byte, err error) {
	size, n := binary.Uvarint(payload)
	switch {
	case n <= 0 || size > uint64(len(payload)-n)+1:
		return nil, nil, errBadRecord
	case size == 0:
		return nil, payload[n:], nil
	}
	end := n + int(size) - 1
	return payload[n:end:end], payload[end:], nil
}

func decodeNews(payload []byte) (news blockNews, entries []byte, err error) {
	listed, entries, err := cutField(payload)
	if err == nil {
		err = json.Unmarshal(listed, &news)
	}
	return news, entries, err
}

func decodeEntries(rest []byte, add func(Entry)) (err error) {
	for err == nil && len(rest) > 0 {
		var key, value []byte
		if key, rest, err = cutField(rest); err == nil {
			value, rest, err = cutField(rest)
			add(Entry{string(key), value})
		}
	}
	return err
}
