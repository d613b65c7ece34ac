package vector

// Index is a row number: an int32 in a selection, or an int64 in a vector's words.
type Index interface{ int32 | int64 }

// Gather sets dst[i] to src[rows[i]].
func Gather[T any, I Index](dst, src []T, rows []I) {
	dst = dst[:len(rows)]
	for ; len(rows) >= 4 && len(dst) >= 4; dst, rows = dst[4:], rows[4:] {
		dst[0], dst[1], dst[2], dst[3] = src[rows[0]], src[rows[1]], src[rows[2]], src[rows[3]]
	}
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Take resets dst to the given rows of src. It borrows src's bytes, list elements and dictionary.
func Take[I Index](dst, src *Vector, rows []I) {
	dst.resetWords(src.Type, len(rows))
	Gather(dst.words, src.words, rows)
	if src.high != nil {
		dst.Widen()
		Gather(dst.high, src.high, rows)
	}
	if src.nulls != nil {
		Gather(dst.allocateNulls(), src.nulls, rows)
		dst.dropUnusedNulls()
	}
	dst.Borrow(src.bytes)
	dst.dictionary = src.dictionary
	for i, child := range src.children {
		if src.Type.IsList() {
			dst.children[i] = child
		} else {
			Take(dst.children[i], child, rows)
		}
	}
}

// Select is Take, where nil rows mean all of src.
func (v *Vector) Select(src *Vector, rows []int32) {
	if rows == nil {
		v.Alias(src)
	} else {
		Take(v, src, rows)
	}
}

// Slice makes v show the rows of src from start up to end. It is otherwise like Alias.
func (v *Vector) Slice(src *Vector, start, end int) {
	v.resetWords(src.Type, 0)
	v.Borrow(src.bytes)
	v.words, v.dictionary = src.words[start:end], src.dictionary
	if src.high != nil {
		v.high = src.high[start:end]
	}
	if src.nulls != nil {
		v.AddNulls(src.nulls[start:end])
	}
	for i, child := range src.children {
		if src.Type.IsList() {
			v.children[i] = child
		} else {
			v.children[i].Slice(child, start, end)
		}
	}
	v.constant = src.constant
}

// Repeat resets v to n times the given row of src, as a constant. It borrows as Take does.
func (v *Vector) Repeat(src *Vector, row, n int) {
	v.resetWords(src.Type, n)
	word := src.words[row]
	if src.dictionary != nil {
		word = src.dictionary.words[word]
		v.Borrow(src.dictionary.bytes)
	} else {
		v.Borrow(src.bytes)
	}
	Fill(v.words, word)
	if x := src.Wide(row); !x.IsInt64() {
		v.Widen()
		Fill(v.high, x.Hi)
	}
	if src.IsNull(row) {
		v.SetAllNull()
	}
	for i, child := range src.children {
		if src.Type.IsList() {
			v.children[i] = child
		} else {
			v.children[i].Repeat(child, row, n)
		}
	}
	v.constant = true
}

// Sequence returns the rows from start up to end, in buffer's memory if they fit.
func Sequence(buffer []int32, start, end int) []int32 {
	rows := resize(buffer, end-start)
	for i := range rows {
		rows[i] = int32(start + i)
	}
	return rows
}

// Resize returns n elements of arbitrary value, in s's memory if they fit. It is never nil.
func Resize[T any](s []T, n int) []T { return resize(s, max(n, 1))[:n] }

// Scatter copies each row i of src to row rows[i] of v, which is flat.
func (v *Vector) Scatter(rows []int32, src *Vector) {
	if v.Type.IsBytes() || v.Type.IsNested() || v.high != nil || src.high != nil {
		for i, row := range rows {
			v.Set(int(row), src, i)
		}
		return
	}
	scatter(v.words, rows, src.words)
	if src.nulls != nil {
		scatter(v.EditNulls(), rows, src.nulls)
	} else if nulls := v.nulls; nulls != nil {
		for _, row := range rows {
			nulls[row] = false
		}
	}
}

func scatter[T any](dst []T, rows []int32, src []T) {
	for i, x := range src[:len(rows)] {
		dst[rows[i]] = x
	}
}
