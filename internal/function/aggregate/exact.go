package aggregate

import (
	"math"
	"math/bits"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// bigSums is an integer of any size for each group: its word, plus 2^64 times its carry.
type bigSums struct {
	words   []int64
	bound   uint64   // no word's magnitude is greater
	carries *bigSums // nil while they are all 0
}

func (s *bigSums) grow(n int) {
	for ; s != nil; s = s.carries {
		s.words = grown(s.words, n)
	}
}

func (s *bigSums) size() (bytes int) {
	for ; s != nil; s = s.carries {
		bytes += 8 * cap(s.words)
	}
	return bytes
}

// carry returns the next word up.
func (s *bigSums) carry() *bigSums {
	if s.carries == nil {
		s.carries = &bigSums{words: make([]int64, len(s.words))}
	}
	return s.carries
}

func (s *bigSums) add(groups []int32, v *vector.Vector) {
	s.addWords(groups, v.Ints())
	// addWords took each low word as signed, which left out 2^64 for each negative one.
	for row, high := range v.High() {
		s.carry().addOne(groups[row], high)
		s.carries.addOne(groups[row], -(v.Ints()[row] >> 63))
	}
}

func (s *bigSums) addWords(groups []int32, words []int64) {
	if s.reserve(words) {
		addInts(s.words, groups, words)
		return
	}
	s.bound = math.MaxUint64
	for row := 0; ; row++ {
		if row += addUntilOverflow(s.words, groups[row:], words[row:]); row == len(groups) {
			return
		}
		s.addOne(groups[row], words[row])
	}
}

// addUntilOverflow returns how many rows it added.
func addUntilOverflow(sums []int64, groups []int32, words []int64) int {
	words = words[:len(groups)]
	for row, g := range groups {
		sum, overflowed := addChecked(sums[g], words[row])
		if overflowed {
			return row
		}
		sums[g] = sum
	}
	return len(groups)
}

func addChecked(x, y int64) (sum int64, overflowed bool) {
	sum = x + y
	return sum, (x^sum)&(y^sum) < 0
}

// reserve reports whether no sum can overflow, even if all the words go to one group.
func (s *bigSums) reserve(words []int64) bool {
	over, most := bits.Mul64(uint64(simd.Magnitude(words))+1, uint64(len(words)))
	if over != 0 || most > math.MaxInt64 {
		return false
	}
	if s.bound > math.MaxInt64-most && len(s.words) <= len(words) {
		s.bound = uint64(simd.Magnitude(s.words)) + 1
	}
	if s.bound > math.MaxInt64-most {
		return false
	}
	s.bound += most
	return true
}

func (s *bigSums) addOne(g int32, word int64) {
	sum, overflowed := addChecked(s.words[g], word)
	s.words[g], s.bound = sum, math.MaxUint64
	if overflowed {
		s.carry().addOne(g, word>>63|1)
	}
}

// at returns a group's sum as x + excess*2^128.
func (s *bigSums) at(g int) (x int128.Int, excess int64) {
	if s == nil {
		return x, 0
	}
	upper, _ := s.carries.at(g)
	upper = upper.Add(int128.From(s.words[g] >> 63))
	return int128.Int{Lo: uint64(s.words[g]), Hi: upper.Int64()}, upper.Hi - upper.Int64()>>63
}
