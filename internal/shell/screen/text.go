// Package screen makes text safe for a terminal, measures it and colours it.
package screen

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// AppendVisible appends text with what a terminal would obey, or could not decode, written as escapes.
// The control characters in keep stay as they are.
func AppendVisible(dst, text []byte, keep string) []byte {
	for len(text) > 0 {
		if c := text[0]; c >= ' ' && c <= '~' || strings.IndexByte(keep, c) >= 0 {
			dst, text = append(dst, c), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		switch named := strings.IndexRune("\t\n\r", r); {
		case named >= 0:
			dst = append(dst, '\\', "tnr"[named])
		case size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, text[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

// Visible is AppendVisible for one line.
func Visible(text string) string { return string(AppendVisible(nil, []byte(text), "")) }

// Defused returns a writer that lets no control character but tab and line feed through to w.
func Defused(w io.Writer) io.Writer { return &defused{out: w} }

type defused struct {
	out  io.Writer
	held []byte // the start of a character
}

func (d *defused) Write(p []byte) (int, error) {
	text := append(d.held, p...)
	whole := len(text)
	for i := max(0, whole-utf8.UTFMax); i < whole; i++ {
		if !utf8.FullRune(text[i:]) {
			whole = i
		}
	}
	_, err := d.out.Write(AppendVisible(nil, text[:whole], "\t\n"))
	d.held = text[:copy(text, text[whole:])]
	return len(p), err
}

// Width returns how many columns visible text takes.
func Width(text []byte) int {
	for _, c := range text {
		if c >= utf8.RuneSelf {
			return runewidth.StringWidth(string(text))
		}
	}
	return len(text)
}

// Cut splits visible text after as many columns as fit in width, which is at least 2, and at a space if one is near.
func Cut(text []byte, width int) (line, rest []byte) {
	end, space := 0, 0
	for room := width; end < len(text); {
		r, size := utf8.DecodeRune(text[end:])
		if room -= runewidth.RuneWidth(r); room < 0 {
			if space > 0 {
				end = space
			}
			break
		}
		if end += size; r == ' ' && room < width/2 {
			space = end
		}
	}
	return text[:end], text[end:]
}

// Fit shortens or pads visible text to exactly width columns.
func Fit(text string, width int) string {
	return runewidth.FillRight(runewidth.Truncate(text, width, "…"), width)
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// IsDumb reports whether the terminal understands no escape sequences.
func IsDumb() bool { return os.Getenv("TERM") == "dumb" }

// Size returns a terminal's columns and rows, or the usual ones if it does not say.
func Size(f *os.File) (width, height int) {
	if width, height, _ = term.GetSize(int(f.Fd())); width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// Style is the escape sequence that starts a look, or empty for plain text.
type Style string

const reset = "\x1b[0m"

// Append appends text in the style.
func (s Style) Append(dst, text []byte) []byte {
	if s == "" {
		return append(dst, text...)
	}
	return append(append(append(dst, s...), text...), reset...)
}

// Paint returns text in the style.
func (s Style) Paint(text string) string { return string(s.Append(nil, []byte(text))) }

// Palette is the styles in use. The zero Palette is plain.
type Palette struct{ Strong, Faint, Accent, Alarm, Chosen Style }

// PaletteOf returns the styles for f: none unless it is a terminal, and NO_COLOR is unset.
func PaletteOf(f *os.File) Palette {
	if os.Getenv("NO_COLOR") != "" || IsDumb() || !IsTerminal(f) {
		return Palette{}
	}
	return Palette{Strong: "\x1b[1m", Faint: "\x1b[2m", Accent: "\x1b[33m", Alarm: "\x1b[31m", Chosen: "\x1b[7m"}
}
