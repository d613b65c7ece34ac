package parser

import "io"

// readSize is how much of a script one read asks for.
const readSize = 32 << 10

// lookahead reads a script only as far as it is asked to look. Every line ending arrives as \n.
type lookahead struct {
	reader  io.Reader
	chunk   []byte
	pending []byte
	// previous is the last byte popped, or 0 at the start.
	previous    byte
	afterReturn bool
	err         error
}

// has reports whether there is a byte i places ahead, and waits for it if need be.
func (l *lookahead) has(i int) bool { return i < len(l.pending) || l.fill(i) }

func (l *lookahead) fill(i int) bool {
	if i > MaxStatementSize {
		l.abort(errTooLarge)
	}
	if l.chunk == nil {
		l.chunk = make([]byte, readSize)
	}
	for i >= len(l.pending) && l.err == nil {
		var n int
		n, l.err = l.reader.Read(l.chunk)
		for _, c := range l.chunk[:n] {
			if c == '\r' {
				l.pending = append(l.pending, '\n')
			} else if c != '\n' || !l.afterReturn {
				l.pending = append(l.pending, c)
			}
			l.afterReturn = c == '\r'
		}
	}
	return i < len(l.pending)
}

// at returns the byte i places ahead, or 0 beyond the end.
func (l *lookahead) at(i int) byte {
	if !l.has(i) {
		return 0
	}
	return l.pending[i]
}

// startsWith looks no further than the first byte that differs.
func (l *lookahead) startsWith(prefix string) bool {
	for i := range len(prefix) {
		if l.at(i) != prefix[i] {
			return false
		}
	}
	return true
}

func (l *lookahead) pop() byte {
	l.previous, l.pending = l.pending[0], l.pending[1:]
	return l.previous
}

// abort ends the input with err.
func (l *lookahead) abort(err error) { l.pending, l.err = nil, err }
