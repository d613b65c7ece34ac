package pattern

import (
	"math/rand"
	"testing"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
)

func TestLayoutsMatchFields(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, source := range []string{"yyyy-MM-dd HH:mm:ss", "yyyyMMdd", "dd/MM/yyyy", "'at' HH:mm.", "MM", "yyyy年 ss", "dd"} {
		quick := fault.Must(Compile(source))
		plain := &Pattern{fields: quick.fields}
		if quick.layout == nil {
			t.Fatalf("%s has no layout", source)
		}
		for range 3000 {
			days, nanos := random.Int63n(5e6)-1e6, random.Int63n(calendar.Day)
			text := plain.Append(nil, days, nanos)
			if got := quick.Append(nil, days, nanos); string(got) != string(text) {
				t.Fatalf("%s: got %s, want %s", source, got, text)
			}
			text[random.Intn(len(text))] = "0123456789 -:"[random.Intn(13)]
			got, gotOK := quick.Parse(text, time.Time{})
			if want, ok := plain.Parse(text, time.Time{}); got != want || gotOK != ok {
				t.Fatalf("%s as %s: got %d, want %d", text, source, got, want)
			}
		}
	}
}
