package editor

import (
	"slices"
	"testing"
	"unicode/utf8"

	prompt "github.com/c-bata/go-prompt"
)

// edited returns the text after the keys, with | at the cursor. They arrive in reads of the given size.
func edited(keys string, readSize int) string {
	e := New(Config{History: &History{recall: prompt.NewHistory()}, Complete: func(_, _ string) Completion { return Completion{} }})
	e.History.remember("old")
	e.History.remember("two\nlines")
	e.menu = prompt.NewCompletionManager(func(prompt.Document) []prompt.Suggest { return nil }, menuRows)
	e.setText("", "")
	var input []byte
	for read := range slices.Chunk([]byte(keys), readSize) {
		input = append(input, read...)
		for s, size := decode(input, false); size > 0; s, size = decode(input, false) {
			e.edit(s)
			input = input[size:]
		}
	}
	before, after := e.sides()
	return before + "|" + after
}

func TestEditing(t *testing.T) {
	const up, down, right, left, del = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[3~"
	for keys, want := range map[string]string{
		"日本語" + left + left + del:              "日|語",
		"日本\rab\x01" + left + "\x7f":           "日|\nab",
		"日本語\rab" + up:                         "日本|語\nab",
		"日本語\ra" + up + right + down:           "日本語\na|",
		"one twó\x17\x01\x19":                  "twó|one ",
		"f(a, béc)\x1bb\x0b":                   "f(a, |",
		"a\rb\x15\x15":                         "a|",
		"new" + up + up:                        "old|",
		"new" + up + up + down + down:          "new|",
		up + left + up:                         "two|\nlines",
		"\x1b[200~a\tb\r\nc\x03\x1b[201~":      "a\tb\nc\x03|",
		"a\x1b[99;99zb" + right + "\x1bOH\x04": "|b",
	} {
		for _, readSize := range []int{1, 2, 100} {
			if got := edited(keys, readSize); got != want {
				t.Errorf("%q in reads of %d: got %q, want %q", keys, readSize, got, want)
			}
		}
	}
}

func TestWideCharactersWrapWhole(t *testing.T) {
	e := &Editor{prefix: "s> "}
	f := e.layOut("a日本語\n日", "本語x", 8)
	want := []row{{"s> a日", 6}, {"本語", 4}, {" > 日本", 7}, {"語x", 3}}
	if !slices.Equal(f.rows, want) || f.line != 2 || f.place != 5 {
		t.Errorf("got %+v", f)
	}
}

func FuzzEditing(f *testing.F) {
	f.Add("é \x1bb\x1bf\x17\r\x10\x0e\x15\x0b\x19\xff")
	f.Fuzz(func(t *testing.T, keys string) {
		if text := edited(keys, 3); !utf8.ValidString(text) {
			t.Errorf("a character is cut in %q", text)
		}
	})
}
