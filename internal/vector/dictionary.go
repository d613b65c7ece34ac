package vector

// Dictionary returns the values that an encoded vector's words index, or nil if the vector is flat.
// Only text and BINARY are encoded. A dictionary never changes, so its address can key a cache.
//
// Only code that asks for it meets an encoded vector: see Batch.Encoded.
func (v *Vector) Dictionary() *Vector { return v.dictionary }

// Encode declares that v's words are rows of dictionary: a flat vector that is not empty and never changes again.
func (v *Vector) Encode(dictionary *Vector) {
	v.dictionary = dictionary
	v.addNullsAt(dictionary.nulls, v.words)
}

// Flat returns v if it is flat, and otherwise its values in buffer.
func (v *Vector) Flat(buffer *Vector) *Vector {
	if v.dictionary == nil {
		return v
	}
	buffer.resetWords(v.Type, len(v.words))
	Gather(buffer.words, v.dictionary.words, v.words)
	buffer.Borrow(v.dictionary.bytes)
	buffer.AddNulls(v.nulls)
	return buffer
}

// decode replaces the codes of a vector that owns its words with copies of the values.
func (v *Vector) decode() {
	dictionary := v.dictionary
	v.dictionary = nil
	Gather(v.words, dictionary.words, v.words)
	v.adoptBytes(0, dictionary.bytes)
}

// TakeEncoded is Take from what can be a dictionary, and leaves dst encoded over it.
func TakeEncoded[I Index](dst, dictionary *Vector, rows []I) {
	dst.resetWords(dictionary.Type, len(rows))
	words := dst.words[:len(rows)]
	for i, row := range rows {
		words[i] = int64(row)
	}
	dst.Encode(dictionary)
}
