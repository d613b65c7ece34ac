package text

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/function/collection"

	"github.com/skepdb/skep/internal/function/calltest"
)

var calls = calltest.New(Families(), collection.Families())

func TestJoining(t *testing.T) {
	calls.Check(t, `
		concat(column("a", null, "a text that is longer than thirty-two bytes"), 1, "é") => a1é | NULL | a text that is longer than thirty-two bytes1é
		concat(char("a", 3), char("b", 4)) => type: char(7)
		concat(char("a", 3), varchar("b", 4)) => type: varchar(7)
		concat(char("a", 200), char("b", 200)) => type: string
		concat(binary("a"), binary("b")) => type: binary
		concat("a", binary("b")) => type: string
		concat(array(1)) => error: must be string
		concat_ws(column("-", null), "a", null, array("b", null, ""), "c") => a-b-null--c | NULL
		repeat("ab", column(3, 0, -1)) => ababab |  |
		repeat("ab", 2000000000) => error: over the limit
		length(space(5)) => 5
		lpad("hé", column(5, 1, 2, -1), "é.") => é.éhé | h | hé | NULL
		rpad("hi", 7, column("123", "")) => hi12312 | NULL
		elt(column(0, 1, 2, 3, 4, null), "a", null, 7) => NULL | a | NULL | 7 | NULL | NULL
		field(column("5", "b", null), 5, null, "b") => 0 | 3 | 0`)
}

func TestSubstrings(t *testing.T) {
	calls.Check(t, `
		length(column("", "héllo wörld, again", null, "\xff")) => 0 | 18 | NULL | 1
		length(binary("é")) => 2
		octet_length("é") => 2
		length(char("a", 5)) => 1
		substr("héllo", column(0, 2, -2, -5, -6, 6, 2147483647)) => héllo | éllo | lo | héllo |  |  |
		substr("hello", 2, column(2, 0, -1, 2147483647)) => el |  |  | ello
		hex(substr(binary("é"), 2)) => A9
		substring_index("a::b::c", "::", column(1, 2, 3, 0, -1, -2, -3)) => a | a::b | a::b::c |  | c | b::c | a::b::c
		concat(trim(" \ta "), ltrim("  b "), rtrim(" c  "), trim("xdx", "x"), trim("   ")) => `+"\t"+`ab  cd
		instr("héllo", column("l", "x", "")) => 3 | 0 | 1
		locate("l", column("héllo", "héllo", "héllo", "l", null), column(4, 5, 0, null, 1)) => 4 | 0 | 0 | 0 | NULL
		locate("", "abc", 2) => 1
		locate("a", "a", "no number") => 0
		find_in_set(column("b", "a,b", "", "x"), "a,b,,c") => 2 | 0 | 3 | 0`)
}

func TestSubstrCountsCharacters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		chars := make([]rune, random.IntN(20))
		for i := range chars {
			chars[i] = []rune("abcdefghijklmnoé€😀")[random.IntN(18)]
		}
		from, length, want := random.IntN(44)-22, random.IntN(12), ""
		start := max(from-1, 0)
		if from < 0 {
			start = len(chars) + from
		}
		if start >= 0 && start < len(chars) {
			want = string(chars[start:min(start+length, len(chars))])
		}
		calls.Check(t, fmt.Sprintf("substr(%q, %d, %d) => %s", string(chars), from, length, want))
	}
}

func TestEditing(t *testing.T) {
	calls.Check(t, `
		upper(column("az@[{ and more than eight", "straße", "", null, "x")) => AZ@[{ AND MORE THAN EIGHT | STRASSE |  | NULL | X
		lower(column("AZ@[{", "ÉCOLE")) => az@[{ | école
		upper(varchar("a", 4)) => type: varchar(4)
		initcap("aB-cD éF") => Ab-cd Éf
		reverse("aé😀b") => b😀éa
		replace("abab", column("ab", "", "x"), "-") => -- | -a-b-a-b- | abab
		translate("àbcda", column("àba", "aa"), "1é") => 1écd | àbcd1
		quote("it's") => 'it\'s'
		levenshtein("flaw", column("lawn", "", "fláw")) => 2 | 4 | 1
		soundex(column("Ashcraft", "Tymczak", "Pfister", "o'brien", "Lee", "é", "123")) => A261 | T522 | P236 | O165 | L000 | NULL |
		sentences(column("Good day! It's a well-kept bee. Are 3,000.5 enough...or not", "", null)) => [["Good","day"],["It's","a","well-kept","bee"],["Are","3,000.5","enough","or","not"]] | [] | NULL
		sentences("Mr. Smith paid $3,000.50 for it. he said no. Then x_y, a@b.com is 5% e.g. U.S.A. Yes? ok") => [["Mr"],["Smith","paid","for","it","he","said","no"],["Then","x_y","a","b.com","is","5%","e.g"],["U.S.A"],["Yes"],["ok"]]`)
}

func TestInFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	if err := os.WriteFile(path, []byte("a\r\nb c\nlast"), 0o600); err != nil {
		t.Fatal(err)
	}
	calls.Check(t, fmt.Sprintf(`in_file(column("a", "b", "last", null), %q) => true | false | true | NULL
		in_file("a", %q) => error: no such file`, path, path+"2"))
}

func TestPatterns(t *testing.T) {
	calls.Check(t, `
		like("a%b_c\\", column("a\\%b\\_c\\", "a\\_%", null)) => true | false | NULL
		likeany("abc", "x%", column("%c", "%x")) => true | false
		likeall("abc", "a%", column("%c", "%x")) => true | false
		rlike("abc", column("^a.c$", "x", "", "(?<=a)b", null, "x")) => true | false | false | true | NULL | false
		rlike("a", "(a") => error: bad regular expression '(a'
		regexp_extract(column("k=12", "none", "k=", null), "k=(\\d+)?") => 12 |  | NULL | NULL
		regexp_extract("ab", "a") => error: has no group 1
		regexp_replace("a1b22", "(\\d)+", column("<$1>", "\\$", "")) => a<1>b<2> | a$b$ | ab
		split(column("a b  c ", "", null), " ") => ["a","b","","c",""] | [""] | NULL
		split("a1b22c", column("\\d+", "", "2", "(?=b)")) => ["a","b","c"] | ["a","1","b","2","2","c",""] | ["a1b","","c"] | ["a1","b22c"]
		str_to_map(column("a,b:1:2,a:3,,", "", null)) => {"a":"3","b":"1:2"} | {"":null} | {}
		str_to_map("a=1; b=2", "; *", "=")["b"] => 2
		str_to_map(concat(repeat("a:1,b:2,", 40), "a:3")) => {"a":"3","b":"2"}`)
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(alphabet string, most int) (s string) {
		for chars, n := []rune(alphabet), random.IntN(most); n > 0; n-- {
			s += string(chars[random.IntN(len(chars))])
		}
		return s
	}
	for range 3000 {
		pattern := draw("abé%%_", 7)
		like, _ := compileLike(pattern)
		re := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		for range 10 {
			if s := draw("aabé\n", 9); like.matches(append(make([]byte, 0, 100), s...)) != re.MatchString(s) {
				t.Fatalf("%q LIKE %q is not %v", s, pattern, re.MatchString(s))
			}
		}
	}
}

func TestEncodings(t *testing.T) {
	calls.Check(t, `
		ascii(column("A", "", "é")) => 65 | 0 | -61
		hex(chr(column(65, 321, 200, 256, -1))) => 41 | 41 | C388 | 00 |
		concat(chr(65.7), chr(bigint("9007199254741057"))) => AA
		hex(column(255, -2)) => FF | FFFFFFFFFFFFFFFE
		hex(unhex(column("6a6B", "abc", "xy"))) => 6A6B | 0ABC | NULL
		base64("bees") => YmVlcw==
		unbase64(column("YmVlcw==", "Ym Vl$cw", "YmVlc", "Pz8_")) => bees | bees | bee | ???
		hex(encode("aé", column("UTF-16", "utf-16le", "ISO-8859-1", "utf8"))) => FEFF006100E9 | 6100E900 | 61E9 | 61C3A9
		decode(unhex(column("FEFF00E9", "00E9", "FFFD")), "UTF-16") => é | é | �
		encode("é", "US-ASCII") => error: cannot encode
		decode(unhex("FF"), "UTF-8") => error: cannot decode
		encode("a", "klingon") => error: no known character set
		md5("abc") => 900150983cd24fb0d6963f7d28e17f72
		sha1("abc") => a9993e364706816aba3e25717850c26c9cd0d89d
		substr(sha2("abc", column(224, 0, 384, 512, 1)), 1, 8) => 23097d22 | ba7816bf | cb00753f | ddaf35a1 | NULL
		crc32("123456789") => 3421780262
		substr(hex(aes_encrypt(unhex("00112233445566778899aabbccddeeff"), unhex("000102030405060708090a0b0c0d0e0f"))), 1, 32) => 69C4E0D86A7B0430D8CDB78070B4C55A
		aes_decrypt(aes_encrypt(column("honey", "", "x"), "0123456789abcdef"), column("0123456789abcdef", "0123456789abcdef", "short")) => honey |  | NULL
		aes_decrypt("abc", "0123456789abcdef") => error: not whole blocks`)
}

func TestMasks(t *testing.T) {
	calls.Check(t, `
		mask(column("Ab-1é", null)) => Xx-nx | NULL
		mask("Ab-1", -1, null, "#", "*") => Ax*#
		mask_first_n("abcDEF12") => xxxXEF12
		mask_last_n(char("ab", 4), 3, "X", "x", "n", "*") => ax**
		mask_show_first_n("abcDEF12", 2) => abxXXXnn
		mask_show_last_n("abc", 5) => abc
		mask_show_first_n(column(-123456, 0)) => -123411 | 0
		mask(tinyint(100), -1, -1, -1, -1, 9) => -25
		mask(date("2020-05-06")) => 0001-01-01
		mask(date("2020-05-06"), -1, -1, -1, -1, -1, -1, 2, -1) => 2020-03-06
		mask(1.5) => NULL
		substr(mask_hash("abc"), 1, 8) => ba7816bf
		mask_hash(1) => NULL`)
}

func TestPrintf(t *testing.T) {
	calls.Check(t, `
		printf("%,d|%(d|%-6s|%6.2s|%S|%o|%x|%#X", 1234567, -5, "ab", "xyz", "q", 8, -1, 255) => 1,234,567|(5)|ab    |    xy|Q|10|ffffffff|0XFF
		printf("%08.2f|%.0f|%,.2f|%.1f|%.2f|%f", -3.145, 2.5, 1234567.005, 9.96, 0.004, 0.0) => -0003.15|3|1,234,567.01|10.0|0.00|0.000000
		printf("%e|%g|%g|%g|%10.3E|%a", 0.0, 0.00001, 123456789.0, 0.0001, 12345.678, 1.0) => 0.000000e+00|1.00000e-05|1.23457e+08|0.000100000| 1.235E+04|0x1.0p0
		printf("%b %b %2$s %<s %% % d %c %h", "x", null, 4, 233, "ab") => true false null null %  4 é c21
		printf("%s %.1f %s", decimal(1.5, 5, 2), decimal(0.25, 5, 2), binary("ab")) => 1.5 0.3 61 62
		printf(column("%d", "%03d", null), 7) => 7 | 007 | NULL
		printf("%d", 1.5) => error: needs an integer
		printf("%s %s", 1) => error: has no argument
		printf("100%") => error: is no conversion
		printf("%99999999999999999999d", 1) => error: over the limit`)
}

func BenchmarkText(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	line := func(int) string {
		words := make([]string, 12)
		for i := range words {
			words[i] = "abcdefghij"[:1+random.IntN(10)]
		}
		return strings.Join(words, " ")
	}
	request := func(int) string {
		return fmt.Sprintf(`10.0.%d.7 - "%s" https://www.example.org/%s/%d 200 "curl/8.4"`,
			random.IntN(256), pick("GET", "POST", "PUT"), pick("docs", "images", "api"), random.IntN(99999))
	}
	calls.Benchmark(b, line, "split", `" "`)
	calls.Benchmark(b, line, "split", `"\\s+"`)
	for _, call := range [][]string{
		{"like", `"%\"PUT\"%"`}, {"like", `"10.0.1%"`}, {"rlike", `"(docs|api)/\\d{3} "`},
		{"regexp_extract", `"org/([a-z]+)/"`}, {"regexp_extract", `"^(\\S+) \\S+ \"(\\w+)\" (.*?) "`, "3"},
		{"regexp_replace", `"\\d+"`, `"#"`}, {"substr", "4", "8"}, {"upper"}, {"length"}, {"concat", `"-"`, `"x"`},
	} {
		calls.Benchmark(b, request, call[0], call[1:]...)
	}
}
