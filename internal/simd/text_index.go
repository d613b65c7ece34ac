package simd

// Syntax names the bytes that IndexFields looks for, besides line ends. The kernels know its layout.
type Syntax struct {
	Delimiter byte
	Watch     byte // only its presence is reported
	Quote     byte
	Quoted    bool // whether Quote hides the delimiters and line ends up to the next Quote
}

// Census is what IndexFields saw.
type Census struct {
	Lines, Returns int // line feeds and carriage returns, outside quotes
	Watched        bool
	Quotes         bool
	// Doubled means that some quote opens elsewhere than at the start of a field,
	// and Stray that it does not follow a closing quote either.
	Doubled, Stray bool
}

// indexState is a Census in the making. The kernels know its layout.
type indexState struct {
	marks, lines, returns           int
	watched, quotes, doubled, stray uint64 // true unless 0
	inside                          uint64 // all ones within quotes
	lastMarks, lastQuotes           uint64 // 1 if the last byte was one
}

// MarkSlack is how many entries past the last mark IndexFields may overwrite.
const MarkSlack = 8

// IndexFields returns the position of every delimiter and line feed in data, which starts at the
// start of a field. They are stored in marks, which has room for len(data)+MarkSlack.
func IndexFields(marks []uint32, data []byte, syntax Syntax) ([]uint32, Census) {
	marks = marks[:len(data)+MarkSlack]
	state := indexState{lastMarks: 1}
	done := indexFast(marks, data, &syntax, &state)
	return indexPortable(marks, data, done, syntax, state)
}

func indexPortable(marks []uint32, data []byte, start int, syntax Syntax, s indexState) ([]uint32, Census) {
	var notable [256]bool
	notable['\n'], notable['\r'], notable[syntax.Delimiter], notable[syntax.Watch] = true, true, true, true
	notable[syntax.Quote] = notable[syntax.Quote] || syntax.Quoted
	afterMark, afterQuote := start-1+int(s.lastMarks), start-1+int(s.lastQuotes)
	for i := start; i < len(data); i++ {
		b := data[i]
		if !notable[b] {
			continue
		}
		if b == syntax.Watch {
			s.watched = 1
		}
		if syntax.Quoted && b == syntax.Quote {
			if s.inside == 0 && i != afterMark {
				s.doubled = 1
				if i != afterQuote {
					s.stray = 1
				}
			}
			s.quotes, s.inside, afterQuote = 1, ^s.inside, i+1
		}
		if s.inside != 0 {
			continue
		}
		switch b {
		case '\n':
			s.lines++
		case '\r':
			s.returns++
		}
		if b == '\n' || b == syntax.Delimiter {
			marks[s.marks], afterMark = uint32(i), i+1
			s.marks++
		}
	}
	return marks[:s.marks], Census{s.lines, s.returns, s.watched != 0, s.quotes != 0, s.doubled != 0, s.stray != 0}
}
