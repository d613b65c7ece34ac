package vector

// Footprint returns how many bytes the table keeps allocated. Unlike Size it counts spare room.
func (t *Table) Footprint() int {
	size := 0
	for _, c := range t.Columns {
		size += c.footprint()
	}
	return size
}

func (v *Vector) footprint() int {
	size := 8*cap(v.words) + 8*cap(v.high) + cap(v.nulls) + cap(v.bytes)
	for _, child := range v.children {
		size += child.footprint()
	}
	return size
}

// DecodedSize is about what Size would be if no column were encoded.
func (t *Table) DecodedSize() int {
	size := t.Size()
	for _, c := range t.Columns {
		if c.dictionary != nil {
			size += t.Rows * len(c.dictionary.bytes) / c.dictionary.Len()
		}
	}
	return size
}

// Clear empties a table that nobody else reads, and keeps its memory for new rows.
func (t *Table) Clear() {
	t.Rows = 0
	for _, c := range t.Columns {
		c.Reset(c.Type, 0)
	}
}
