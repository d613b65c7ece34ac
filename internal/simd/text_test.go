package simd

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func randomText(random *rand.Rand, alphabet string, n int) []byte {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return text
}

func TestIndexFieldsMatchesPortableTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "some longer text without any marks", ",", ",", "\n", "\r\n", `,"x,y",`, `,"x""",`, `\`, `"`}
	for range 5000 {
		var data []byte
		kinds := 1 + random.IntN(len(pieces))
		for range random.IntN(80) {
			data = append(data, pieces[random.IntN(kinds)]...)
		}
		syntax := Syntax{Delimiter: ',', Watch: '\\', Quote: '"', Quoted: random.IntN(2) == 0}
		got, census := IndexFields(make([]uint32, len(data)+MarkSlack), data, syntax)
		want, wantCensus := indexPortable(make([]uint32, len(data)), data, 0, syntax, indexState{lastMarks: 1})
		if !slices.Equal(got, want) || census != wantCensus {
			t.Fatalf("IndexFields(%q, %v) = %v, %+v; want %v, %+v", data, syntax, got, census, want, wantCensus)
		}
	}
}

// checkParser holds a parser equal to its portable twin, and what they accept to a reference.
func checkParser(t *testing.T, texts []string, fast func(Fields, []int64) []int32, portable func([]byte) (int64, bool), reference func(string) int64) {
	t.Helper()
	f := Fields{Rest: make([]int32, len(texts))}
	for _, text := range texts {
		f.Spans = append(f.Spans, int64(len(f.Data)<<spanLengthBits|len(text)))
		f.Data = append(f.Data, text...)
	}
	f.Data = append(f.Data, make([]byte, TextSlack)...)
	got, want := make([]int64, len(texts)), make([]int64, len(texts))
	failed := slices.Clone(fast(f, got))
	if wantFailed := f.finish(want, f.rowsFrom(0, 0), portable); !slices.Equal(failed, wantFailed) || len(failed) == len(texts) {
		t.Fatalf("failed on %d rows, and the portable twin on %d", len(failed), len(wantFailed))
	}
	for i, text := range texts {
		if _, bad := slices.BinarySearch(failed, int32(i)); !bad && (got[i] != want[i] || got[i] != reference(text)) {
			t.Fatalf("%q = %d; portable %d, reference %d", text, got[i], want[i], reference(text))
		}
	}
}

func TestNumberParsers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var texts []string
	for range 10001 {
		alphabet := []string{"0123456789", "00123456789.", "0123456789.-", "019.-+e /:\xb1"}[random.IntN(4)]
		texts = append(texts, "-"[:random.IntN(2)]+string(randomText(random, alphabet, random.IntN(1+random.IntN(22)))))
	}
	checkParser(t, texts, Fields.ParseDoubles, parseDouble, func(text string) int64 {
		x, _ := strconv.ParseFloat(text, 64)
		return int64(math.Float64bits(x))
	})
	for _, scale := range []int{0, 1, 2, 7, 9, 18} {
		for _, limit := range []int64{127, 1e10 - 1, math.MaxInt64} {
			checkParser(t, texts,
				func(f Fields, words []int64) []int32 { return f.ParseDecimals(words, scale, limit) },
				func(text []byte) (int64, bool) { return parseDecimal(text, scale, limit) },
				func(text string) int64 {
					x, _ := new(big.Rat).SetString(fmt.Sprintf("%se%d", text, scale))
					return x.Num().Int64()
				})
		}
	}
}

func TestDateParsers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var dates, timestamps []string
	for i := range 50001 {
		year := []int{random.IntN(10000), 100 * random.IntN(100), 1600 + random.IntN(700)}[i%3]
		text := fmt.Appendf(nil, "%04d-%02d-%02d %02d:%02d:%02d.%010d", year, random.IntN(19), random.IntN(34),
			random.IntN(25), random.IntN(61), random.IntN(61), random.Int64N(1e10))
		if i%4 == 0 {
			text[random.IntN(len(text))] = randomText(random, "09-:/ \xb0", 1)[0]
		}
		dates, timestamps = append(dates, string(text[:10+i%7/6])), append(timestamps, string(text[:18+random.IntN(13)]))
	}
	checkParser(t, dates, Fields.ParseDates, parseDate, func(text string) int64 {
		date, _ := time.Parse(time.DateOnly, text)
		return date.Unix() / 86400
	})
	checkParser(t, timestamps, Fields.ParseTimestamps, parseTimestamp, func(text string) int64 {
		instant, _ := time.Parse(time.DateTime, text)
		return instant.UnixNano()
	})
}

func TestPrintersMatchPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		n, drop, scale := 1+random.IntN(40), random.IntN(64), random.IntN(MaxPrintedScale+1)
		words, dates := make([]int64, n), make([]int64, n)
		var want []byte
		for i := range words {
			words[i], dates[i] = int64(random.Uint64())>>drop>>random.IntN(20), random.Int64N(1e8)
			if random.IntN(4) == 0 {
				words[i] = words[i]/1e8*1e8 - random.Int64N(2)
			}
			number := new(big.Rat).SetFrac64(words[i], powersOfTen[scale]).FloatString(scale)
			want = fmt.Appendf(want, "%s, %04d-%02d-%02d%s\n", number, dates[i]/1e4, dates[i]/100%100, dates[i]%100, strings.Repeat("x", drop))
		}
		for _, portable := range []bool{false, true} {
			numberText, dateText := make([]byte, n*NumberSize+TextSlack), make([]byte, n*NumberSize+TextSlack)
			numberSpans, dateSpans, lanes := make([]int64, n), make([]int64, n), make([]Lane, 3)
			lanes[0].SetTexts(numberText, numberSpans)
			lanes[0].SetGlue(", ")
			lanes[1].SetTexts(dateText, dateSpans)
			lanes[2].SetTexts(bytes.Repeat([]byte("x"), drop+TextSlack), []int64{int64(drop)})
			lanes[2].SetGlue("\n")
			got, ends := make([]byte, 1+len(want)+TextSlack), make([]int, n)
			if portable {
				printDecimalsPortable(numberText, numberSpans, words, 0, scale)
				printDatesPortable(dateText, dateSpans, dates, 0)
				interleavePortable(got, 1, lanes, ends)
			} else {
				PrintDecimals(numberText, numberSpans, words, scale)
				PrintDates(dateText, dateSpans, dates)
				Interleave(got, 1, lanes, ends)
			}
			if got = got[1:ends[n-1]]; !bytes.Equal(got, want) {
				t.Fatalf("portable %v: got %q, want %q", portable, got, want)
			}
		}
	}
}
