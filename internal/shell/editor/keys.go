package editor

import (
	"bytes"
	"strings"
	"unicode/utf8"

	prompt "github.com/c-bata/go-prompt"
)

// stroke is a key, or with the key NotDefined some text that was typed or pasted.
type stroke struct {
	key  prompt.Key
	text string
}

const escape, pasteStart, pasteEnd = '\x1b', "\x1b[200~", "\x1b[201~"

var resized = stroke{key: prompt.Ignore}

// newLine is Alt-Enter, which go-prompt has no key for.
const newLine = prompt.NotDefined + 1

// decode returns the first stroke in input and its size, which is 0 if it has not all come. go-prompt
// takes each read for one key, and so garbles pastes, fast typing and characters that two reads share.
// waited says that no more is coming.
func decode(input []byte, waited bool) (stroke, int) {
	switch {
	case len(input) == 0:
		return stroke{}, 0
	case bytes.HasPrefix(input, []byte(pasteStart)):
		end := bytes.Index(input, []byte(pasteEnd))
		if end < 0 {
			return stroke{}, 0
		}
		return typed(input[len(pasteStart):end]), end + len(pasteEnd)
	case input[0] == escape:
		size := escapeSize(input)
		if size == 0 && waited {
			size = len(input)
		}
		return stroke{key: keyOf(input[:size])}, size
	case bytes.HasPrefix(input, []byte("\r\n")):
		return stroke{key: prompt.Enter}, 2
	case input[0] == '\t' && bytes.ContainsAny(input, "\r\n"): // nobody types that fast
		return typed(input[:1]), 1
	case isControl(input[0]):
		return stroke{key: keyOf(input[:1])}, 1
	}
	size := 0
	for size < len(input) && !isControl(input[size]) && utf8.FullRune(input[size:]) {
		_, n := utf8.DecodeRune(input[size:])
		size += n
	}
	return typed(input[:size]), size
}

func isControl(c byte) bool { return c < ' ' || c == '\x7f' }

func typed(text []byte) stroke {
	lines := strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n")
	return stroke{prompt.NotDefined, strings.ToValidUTF8(lines, string(utf8.RuneError))}
}

// escapeSize returns the length of the escape sequence that starts input, or 0 if it is unfinished.
func escapeSize(input []byte) int {
	if len(input) < 2 {
		return 0
	}
	switch c := input[1]; {
	case c == escape || c >= utf8.RuneSelf:
		return 1
	case c != '[' && c != 'O':
		return 2
	}
	for i := 2; i < len(input); i++ {
		if input[i] >= '@' || isControl(input[i]) {
			return i + 1
		}
	}
	return 0
}

func keyOf(sequence []byte) prompt.Key {
	switch string(sequence) {
	case "\r":
		return prompt.Enter
	case "\x1b\r":
		return newLine
	case "\x1bb", "\x1b[1;3D":
		return prompt.ControlLeft
	case "\x1bf", "\x1b[1;3C":
		return prompt.ControlRight
	case "\x1b\x7f":
		return prompt.ControlW
	case "\x1bOH":
		return prompt.Home
	case "\x1bOF":
		return prompt.End
	}
	if key := prompt.GetKey(sequence); key != prompt.NotDefined {
		return key
	}
	return prompt.Ignore
}
