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
		"a; b\n;\n\n  c":                            {{"a", 1, 0}, {"b", 1, 3}, {"  c", 4, 0}},
		"\ufeffa\r\n'\r\n';\r-- c\rb;":              {{"a\n'\n'", 1, 0}, {"b", 5, 0}},
		`a ';\';' ";" /* ';' */;b`:                  {{`a ';\';' ";" /* ';' */`, 1, 0}, {"b", 1, 23}},
		"a `;\\`; b '--' '\\\\';":                   {{"a `;\\`", 1, 0}, {`b '--' '\\'`, 1, 8}},
		"/* a\n*/\nb -- it's; ${c}\nd;":             {{"b \nd", 3, 0}},
		"set a=it's; set b=it's;\nSET c=';\nd 'e';": {{"set a=it's", 1, 0}, {"set b=it's", 1, 12}, {"SET c='", 2, 0}, {"d 'e'", 3, 0}},
		`set a=";" b\;c '\;';d`:                     {{`set a=";" b;c ';'`, 1, 0}, {"d", 1, 20}},
		"set a=b--c --d -- it's;\n--e\n;":           {{"set a=b--c --d", 1, 0}},
		"dfs -ls /a/*;!ls -- 'a;\nb */;":            {{"dfs -ls /a/*", 1, 0}, {"!ls -- 'a", 1, 13}, {"b */", 2, 0}},
		"a;\n/* b;":                                 {{"a", 1, 0}, {"/* b;", 2, 0}},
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

func TestErrorsCountWhatPrecedesAStatementOnItsLine(t *testing.T) {
	statements, _ := split(strings.NewReader("SELECT 'é'; SELECT ); SELECT\n )"))
	for i, want := range []string{"line 1, column 20:", "line 2, column 2:"} {
		s := statements[i+1]
		_, err := Parse(s.Text)
		if err = s.Place(Locate(err, s.Text, s.Line)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", s.Text, err, want)
		}
	}
}
