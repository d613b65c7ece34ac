package infer_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Whatever the text, the types that are inferred from it hold all its values.
func TestInferredTypesFit(t *testing.T) {
	pieces := []string{
		",", ",", ";", "\t", "\n", "\n", "\n", "\r", `"`, " ", "a", "0", "1", "234", ".", "-", "e", "$", "(", ")", "/", "#", `\`,
		"2026-01-31", "13/01/2026", "true", "NaN", "Total", "sep=", `{"a":`, "}", "[", "]", "99999999999999999999",
	}
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text strings.Builder
		text.WriteString([]string{"", "n\n", "n;m\n1;"}[random.IntN(3)])
		for range 1 + random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Close()
		f.Input = strings.NewReader(text.String())
		if _, err := f.infer("-", nil); err != nil {
			continue
		}
		if got := f.read("-", nil); strings.HasPrefix(got, "error: ") {
			t.Errorf("%q: %s", &text, got)
		}
	}
}
