package javaregex

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/internal/fault"
)

// matches lists every match of p in text, each with its groups.
func matches(p *Pattern, text string) string {
	var all []string
	for found := p.Find(append(make([]byte, 0, 200), text...)); found; found = p.FindNext() {
		var groups []string
		for i := range p.Groups() + 1 {
			if start, end := p.Group(i); start < 0 {
				groups = append(groups, "~")
			} else {
				groups = append(groups, text[start:end])
			}
		}
		all = append(all, "<"+strings.Join(groups, ",")+">")
	}
	return strings.Join(all, "")
}

func TestSyntax(t *testing.T) {
	for _, c := range [][3]string{
		{`a*`, "baac", "<><aa><><>"},
		{`(a)|(b)`, "ab", "<a,a,~><b,~,b>"},
		{`\w+$`, "a b\r\n", "<b>"},
		{`(?m)^.|.$`, "ab\r\ncd\n", "<a><b><c><d>"},
		{`(?s)a.`, "a\n", "<a\n>"},
		{`a.`, "a\u2028a\r", ""},
		{`(?i)é|K(?-i)x`, "Ékx kX", "<kx>"},
		{`(?iu)é`, "É", "<É>"},
		{`\bé\w*\b`, "aé éa", "<éa>"},
		{`[a-z&&[^aeiou]]+`, "bcaxy", "<bc><xy>"},
		{`[]\d-]+`, "a]-1", "<]-1>"},
		{`\Qa.\E+`, "a..ab", "<a..>"},
		{"(?x) a b # c\n c", "abc", "<abc>"},
		{`\p{Lu}\p{IsGreek}\P{Alpha}\p{InCyrillic}\p{javaLowerCase}`, "Éλ1жé", "<Éλ1жé>"},
		{`\x41\u00e9\0101\t\ud83d\ude00\x{1F600}`, "AéA\t😀😀", "<AéA\t😀😀>"},
		{`(?<q>['"])(.*?)\k<q>`, `é"a'b"`, `<"a'b",",a'b>`},
		{`(?<n>a)(b)\2`, "abb", "<abb,a,b>"},
		{`(?<=\$)\d+(?!%)`, "$1% é$22", "<22>"},
		{`a++a|(?>b+)b|c`, "aabbc", "<c>"},
		{`(a*)*b`, "aab", "<aab,>"},
		{`\Ga`, "aaba", "<a><a>"},
		{`a\Rb`, "a\r\nb", "<a\r\nb>"},
		{`[^a]`, "a\xff", "<\xff>"},
	} {
		p, err := Compile(c[0])
		if err != nil {
			t.Error(err)
		} else if got := matches(p, c[1]); got != c[2] {
			t.Errorf("%s in %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
	for _, bad := range []string{`(`, `)`, `[a`, `*a`, `a**`, `(?i)*`, `a{`, `a{2,1}`, `\`, `\y`, `[z-a]`, `\p{Nope}`, `(?P<a>b)`, `\k<a>`, `\xg`, strings.Repeat("(", 1e5)} {
		if _, err := Compile(bad); err == nil {
			t.Errorf("%.20s compiles", bad)
		}
	}
}

func randomPattern(random *rand.Rand, depth int) (pattern string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1 + random.IntN(3) {
		switch kind := random.IntN(10); {
		case kind == 0:
			pattern += pick("^", "$", `\b`, `\B`, `\z`)
			continue
		case kind < 3 && depth > 0:
			pattern += pick("(", "(?:") + randomPattern(random, depth-1) + pick("", "|"+randomPattern(random, depth-1)) + ")"
		default:
			pattern += pick("a", "b", "ab", "é", ".", "[ab]", "[^a]", `\s`)
		}
		pattern += pick("", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}")
	}
	return pattern
}

func TestEnginesAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		expr := randomPattern(random, 2)
		quick, linear, backtracking := fault.Must(Compile(expr)), fault.Must(Compile(expr)), fault.Must(Compile(expr))
		linear.quick.program, backtracking.quick.program, backtracking.linear = nil, nil, &linearMatcher{}
		for range 10 {
			text := ""
			for range random.IntN(10) {
				text += string([]rune("aaabbé \n")[random.IntN(8)])
			}
			if a, b, c := matches(quick, text), matches(linear, text), matches(backtracking, text); a != b || a != c {
				t.Fatalf("%s in %q: quick %q, linear %q, backtracking %q", expr, text, a, b, c)
			}
		}
	}
}

func TestHardCasesEnd(t *testing.T) {
	long := bytes.Repeat([]byte("a"), 50_000)
	for expr, want := range map[string]bool{`(a+)+[bc]`: false, `(a|aa)+$`: true, `a*a*a*a*[bc]`: false, `(?:a|b){5000}`: true} {
		if fault.Must(Compile(expr)).Find(long) != want {
			t.Errorf("%s is not %v", expr, want)
		}
	}
	p := fault.Must(Compile(`^(?=a)(a|aa)+\1[bc]`))
	p.backtracking.re.MatchTimeout = time.Millisecond
	if err := fault.Catch(func() { p.Find(long[:100]) }); err == nil || !strings.Contains(err.Error(), "backtracks too much") {
		t.Errorf("got %v", err)
	}
}

func TestWholeMatch(t *testing.T) {
	p := fault.Must(CompileWhole(`(a|ab)`))
	if got := matches(p, "ab") + matches(p, "abc") + matches(p, "ab\n"); got != "<ab,ab>" {
		t.Errorf("got %s", got)
	}
}

func TestReplaceAll(t *testing.T) {
	p := fault.Must(Compile(`(?<key>\w)=(\d)?`))
	for template, want := range map[string]string{
		`$2:${key}`: "1:a :b", `$10\$\\`: `a0$\ b0$\`, `$3`: "no group 3", `$`: "names no group", `\`: "ends in a backslash", `${x}`: "no group is named x",
	} {
		var got string
		err := fault.Catch(func() { got = string(p.ReplaceAll(nil, []byte("a=1 b="), p.Replacement(template))) })
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %s", template, got, err, want)
		}
	}
}
