package literal

// scanner consumes text from the front. A method that finds nothing consumes nothing.
type scanner struct{ rest []byte }

func (s *scanner) done() bool { return len(s.rest) == 0 }

func (s *scanner) take(n int) []byte {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) skip(c byte) bool {
	if len(s.rest) == 0 || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// skipAny consumes a run of the given characters, and reports whether there were any.
func (s *scanner) skipAny(set string) (found bool) {
	for i := 0; i < len(set); i++ {
		if s.skip(set[i]) {
			found, i = true, -1
		}
	}
	return found
}

func (s *scanner) sign() (negative bool) { return !s.skip('+') && s.skip('-') }

func (s *scanner) digits() []byte {
	n := 0
	for n < len(s.rest) && s.rest[n]-'0' <= 9 {
		n++
	}
	return s.take(n)
}

func (s *scanner) letters() []byte {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	return s.take(n)
}

// number reads from least to most digits into x, and leaves any further digits.
func (s *scanner) number(x *int, least, most int) bool {
	n, value := 0, 0
	for ; n < most && n < len(s.rest) && s.rest[n]-'0' <= 9; n++ {
		value = 10*value + int(s.rest[n]-'0')
	}
	if n < least {
		return false
	}
	*x, s.rest = value, s.rest[n:]
	return true
}

// fraction reads the digits after a point as nanoseconds, dropping any past the ninth.
func (s *scanner) fraction(nanos *int) bool {
	digits := s.digits()
	*nanos = 0
	for i := range 9 {
		if *nanos *= 10; i < len(digits) {
			*nanos += int(digits[i] - '0')
		}
	}
	return len(digits) > 0
}
