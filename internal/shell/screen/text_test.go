package screen

import (
	"strings"
	"testing"
)

func TestVisible(t *testing.T) {
	if got, want := Visible("a\t\r\n\x1b\x7f\xff\u009b\u202e日\ufffd"), `a\t\r\n\x1b\x7f\xff\u009b\u202e日`+"\ufffd"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDefusedJoinsCharactersAcrossWrites(t *testing.T) {
	var out strings.Builder
	w := Defused(&out)
	for _, b := range []byte("日\t😀\u009b\xe6\n") {
		if _, err := w.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := "日\t😀\\u009b\\xe6\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
