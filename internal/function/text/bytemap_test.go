package text

import (
	"math/rand"
	"testing"

	"github.com/skepdb/skep/internal/function/calltest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Too few rows for a byteMap take the plain way.
func TestLongBatchesMatchSingleValues(t *testing.T) {
	random, e := rand.New(rand.NewSource(1)), calltest.New(Families())
	texts := vector.New(types.String, 0)
	for row := range 4 * rowsBeforeMapping {
		var text []rune
		for range random.Intn(30) {
			text = append(text, []rune("aabZ09 \t-é")[random.Intn(9+row%4/3)])
		}
		texts.AppendString([]byte(string(text)))
	}
	for _, call := range [][]string{
		{"initcap"}, {"translate", "ab0é", "é-"}, {"replace", "a", "xy"}, {"replace", "a", ""}, {"replace", "a", "a long one"}, {"replace", "ab", "c"},
		{"regexp_replace", "[0-9]+", "#"}, {"regexp_replace", "[^a-z]", ""}, {"regexp_replace", `\s+?`, "<>"}, {"regexp_replace", "a+", "$0$0"},
		{"regexp_replace", "a*", "-"}, {"regexp_replace", "[ab]{1,2}", "-"}, {"regexp_replace", "[ab]{2,}", "-"}, {"regexp_replace", "a", `\$`},
	} {
		apply := func(first *vector.Vector) *vector.Vector {
			args := []*vector.Vector{first}
			for _, constant := range call[1:] {
				args = append(args, vector.OfStrings(types.String, constant))
			}
			return e.Apply(call[0], args...)()
		}
		got := apply(texts)
		for row := range texts.Len() {
			if want := apply(vector.OfStrings(types.String, string(texts.String(row)))); vector.Compare(got, row, want, 0) != 0 {
				t.Fatalf("%q of %q: got %q, want %q", call, texts.String(row), got.String(row), want.String(0))
			}
		}
	}
}

func TestReverseOfLongText(t *testing.T) {
	calltest.New(Families()).Check(t, `
		reverse("abcdefghijklmnopqrs") => srqponmlkjihgfedcba
		reverse("abcdefghijklmnopé1234567890") => 0987654321éponmlkjihgfedcba`)
}
