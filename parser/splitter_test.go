package parser

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func split(r io.Reader) (statements []Statement, err error) {
	for s := NewSplitter(r); ; {
		statement, err := s.Next()
		if err != nil {
			return statements, err
		}
		statements = append(statements, statement)
	}
}

func TestSplitter(t *testing.T) {
	for script, want := range map[string][]Statement{
		" ;; -- it's\n/* ; */":                      nil,
		"a; b\n;\n\n  c":                            {{"a", 1}, {"b", 1}, {"  c", 4}},
		"\ufeffa\r\n'\r\n';\r-- c\rb;":              {{"a\n'\n'", 1}, {"b", 5}},
		`a ';\';' ";" /* ';' */;b`:                  {{`a ';\';' ";" /* ';' */`, 1}, {"b", 1}},
		"a `;\\`; b '--' '\\\\';":                   {{"a `;\\`", 1}, {`b '--' '\\'`, 1}},
		"/* a\n*/\nb -- it's; ${c}\nd;":             {{"b \nd", 3}},
		"set a=it's; set b=it's;\nSET c=';\nd 'e';": {{"set a=it's", 1}, {"set b=it's", 1}, {"SET c='", 2}, {"d 'e'", 3}},
		`set a=";" b\;c '\;';d`:                     {{`set a=";" b;c ';'`, 1}, {"d", 1}},
		"set a=b--c --d -- it's;\n--e\n;":           {{"set a=b--c --d", 1}},
		"dfs -ls /a/*;!ls -- 'a;\nb */;":            {{"dfs -ls /a/*", 1}, {"!ls -- 'a", 1}, {"b */", 2}},
		"a;\n/* b;":                                 {{"a", 1}, {"/* b;", 2}},
	} {
		for _, r := range []io.Reader{strings.NewReader(script), iotest.OneByteReader(strings.NewReader(script))} {
			if got, err := split(r); !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
				t.Errorf("%q: got %#v, %v", script, got, err)
			}
		}
	}
}

type forbiddenReader struct{ t *testing.T }

func (r forbiddenReader) Read([]byte) (int, error) {
	r.t.Error("read beyond the semicolon")
	return 0, io.EOF
}

func TestSplitterDoesNotWait(t *testing.T) {
	for _, script := range []string{"a;", "select 'a';", "a -;", "a /;", "set a='b';", "set a=it's;", "set a= --;", "!a;"} {
		got, err := NewSplitter(io.MultiReader(strings.NewReader(script), forbiddenReader{t})).Next()
		if err != nil || got.Text+";" != script {
			t.Errorf("%q: got %q, %v", script, got.Text, err)
		}
	}
}

func TestSplitterDropsAStatementCutByAnError(t *testing.T) {
	got, err := split(io.MultiReader(strings.NewReader("a; drop table t"), iotest.ErrReader(io.ErrClosedPipe)))
	if !errors.Is(err, io.ErrClosedPipe) || len(got) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a ", len(p))), nil }

func TestSplitterRefusesAnEndlessStatement(t *testing.T) {
	if _, err := split(io.MultiReader(strings.NewReader("set a='"), endlessReader{})); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "-- a": true, "a; -- b": true, "set a=it's;": true,
		"a": false, "a; b": false, "a ';": false, "a -- ;": false, "a; /* b": false, `a\;`: false,
	} {
		if Complete(text) != want {
			t.Errorf("Complete(%q) is not %t", text, want)
		}
	}
}
