package avro

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// resolve applies to a file's node what only the table's own schema knows: its aliases and defaults.
// All other differences between their types are the same in every format.
func (n *node) resolve(table *node) {
	stored, wanted := n.notNull(), table.notNull()
	switch {
	case stored.kind != wanted.kind:
	case stored.kind == kindRecord:
		for _, field := range wanted.children {
			stored.resolveField(field)
		}
	default:
		for i, part := range stored.parts() {
			if parts := wanted.parts(); i < len(parts) {
				part.resolve(parts[i])
			}
		}
	}
	stored.setNestedType()
	n.setNestedType()
}

func (n *node) resolveField(wanted *node) {
	for _, name := range append([]string{wanted.name}, wanted.aliases...) {
		if i := slices.IndexFunc(n.children, func(f *node) bool { return strings.EqualFold(f.name, name) }); i >= 0 {
			n.children[i].name = wanted.name
			n.children[i].resolve(wanted)
			return
		}
	}
	if wanted.defaultJSON == "" || wanted.defaultJSON == "null" {
		return
	}
	constant, ok := wanted.appendDefault(nil, parseJSON(wanted.defaultJSON))
	if !ok {
		fault.Raisef("in %s, %s is not a default for the %s field %s", SchemaProperty, wanted.defaultJSON, wanted.typ, wanted.name)
	}
	n.children = append(n.children, &node{kind: kindConstant, name: wanted.name, typ: wanted.typ, children: []*node{wanted}, constant: constant})
}

// keepNumbers makes a date or timestamp field the number that is stored, if the table wants one.
// Hive knows fewer logical types than other writers, so its tables often do.
func (n *node) keepNumbers(columns []types.Field) {
	for _, column := range columns {
		for _, field := range n.children {
			if value := field.notNull(); value.typ.IsTemporal() && column.Type.IsInteger() &&
				value.kind != kindConstant && strings.EqualFold(field.name, column.Name) {
				value.typ, value.unit = types.BigInt, 0
				field.setNestedType()
			}
		}
	}
	n.setNestedType()
}

// appendDefault encodes a default as a file would hold it, and reports whether it is a value of n.
func (n *node) appendDefault(out []byte, value any) ([]byte, bool) {
	if n.kind == kindUnion {
		for i, branch := range n.children {
			if encoded, ok := branch.appendDefault(binary.AppendVarint(out, int64(i)), value); ok {
				return encoded, true
			}
		}
		return out, false
	}
	switch v := value.(type) {
	case bool:
		return appendBoolean(out, v), n.kind == kindBoolean
	case json.Number:
		if n.kind == kindFloat || n.kind == kindDouble {
			f, err := v.Float64()
			return n.appendFloat(out, f), err == nil
		}
		x, err := v.Int64()
		return binary.AppendVarint(out, x), err == nil && (n.kind == kindLong || n.kind == kindInt && x == int64(int32(x)))
	case string:
		if !n.typ.IsText() { // each character stands for a byte
			var raw []byte
			for _, r := range v {
				raw = append(raw, byte(r))
			}
			return n.appendBytes(out, raw)
		}
		return n.appendBytes(out, []byte(v))
	case []any:
		return n.appendDefaultArray(out, v)
	case map[string]any:
		return n.appendDefaultObject(out, v)
	}
	return out, n.kind == kindNull
}

func (n *node) appendDefaultArray(out []byte, elements []any) (_ []byte, ok bool) {
	ok = n.kind == kindArray
	for i := 0; ok && i < len(elements); i++ {
		out, ok = n.children[0].appendDefault(binary.AppendVarint(out, 1), elements[i])
	}
	return append(out, 0), ok
}

func (n *node) appendDefaultObject(out []byte, object map[string]any) (_ []byte, ok bool) {
	if ok = n.kind == kindMap; ok {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			out, _ = n.children[0].appendBytes(binary.AppendVarint(out, 1), []byte(key))
			if out, ok = n.children[1].appendDefault(out, object[key]); !ok {
				break
			}
		}
		return append(out, 0), ok
	}
	ok = n.kind == kindRecord
	for i := 0; ok && i < len(n.children); i++ {
		field := n.children[i]
		value, given := object[field.name]
		if !given && field.defaultJSON != "" {
			value = parseJSON(field.defaultJSON)
		}
		out, ok = field.appendDefault(out, value)
	}
	return out, ok
}
