package fsshell

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
)

// newEnv has a.txt, b.txt and dir/sub/c.txt in the working directory, and "typed\n" on standard input.
func newEnv(t *testing.T) Env {
	c, err := catalog.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"a.txt": "alpha\n", "b.txt": strings.Repeat("b", 1535) + "\n", "dir/sub/c.txt": "c\n"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return Env{Catalog: c, Resolver: dfs.Resolver{User: "ann"}, Stdin: strings.NewReader("typed\n")}
}

// play runs the lines of a transcript that start with $. The others are the output, and ! starts an error.
func play(t *testing.T, env Env, transcript string) {
	t.Helper()
	dir, _ := os.Getwd()
	times := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`)
	for _, step := range strings.Split(strings.ReplaceAll(transcript, "$PWD", dir), "\n$ ")[1:] {
		line, want, _ := strings.Cut(step, "\n")
		var out strings.Builder
		env.Stdout = &out
		if err := Run(context.Background(), env, strings.Fields(line)); err != nil {
			out.WriteString("! " + err.Error())
		}
		if got := times.ReplaceAllString(strings.TrimSuffix(out.String(), "\n"), "DATE TIME"); got != want {
			t.Fatalf("dfs %s\ngot:\n%s\nwant:\n%s", line, got, want)
		}
	}
}

func quoted(transcript string) string { return strings.ReplaceAll(transcript, "‘", "`") }

func TestDescribing(t *testing.T) {
	play(t, newEnv(t), quoted(`
$ -ls
$ -mkdir /d
$ -D dfs.blocksize=1k -Ddfs.replication=2 -put b.txt /d
$ -put a.txt dir /d
$ -ls /d
Found 3 items
-rw-r--r--   3 ann supergroup          6 DATE TIME /d/a.txt
-rw-r--r--   2 ann supergroup       1536 DATE TIME /d/b.txt
drwxr-xr-x   - ann supergroup          0 DATE TIME /d/dir
$ -ls -R -C hdfs:///d/d*
hdfs:///d/dir/sub
hdfs:///d/dir/sub/c.txt
$ -ls -S -C /d /nothing-here
/d/b.txt
/d/a.txt
/d/dir
! ls: ‘/nothing-here': No such file or directory
$ -du -h /d
6      18   /d/a.txt
1.5 K  3 K  /d/b.txt
2      6    /d/dir
$ -du -s /d
1544  3096  /d
$ -count /d
           3            3               1544 /d
$ -stat %n:%b:%o:%r:%F /d/b.txt
b.txt:1536:1024:2:regular file
$ -test -d /d
$ -test -z /d/a.txt
! test: false
$ -test -e /nothing-here
! test: false
$ -setrep -w 1 /d/dir
Replication 1 set: /d/dir/sub/c.txt
$ -du /d/dir
2  2  /d/dir/sub
$ -tail /d/b.txt
`+strings.Repeat("b", 1023)+`
$ -cat /d
! cat: ‘/d': Is a directory
$ -lss
! -lss: unknown command; did you mean -ls?; dfs -help lists them
$ -cat -x /d
! cat: illegal option -x
Usage: dfs -cat PATH...`))
}

func TestChanging(t *testing.T) {
	play(t, newEnv(t), quoted(`
$ -put a.txt
$ -put - notes
$ -appendToFile a.txt dir/sub/c.txt notes
$ -cat /user/ann/notes
typed
alpha
c
$ -put b.txt a.txt .
! put: ‘a.txt': File exists
$ -ls -C
a.txt
notes
$ -put -f dir/sub/c.txt a.txt
$ -mkdir /x/y
! mkdir: ‘/x': No such file or directory (-p makes it)
$ -mkdir -p /x/y /x/y
$ -mkdir /x
! mkdir: ‘/x': File exists
$ -cp * /x
$ -cp /x /x/y
! cp: cannot copy ‘/x' onto or into itself
$ -touchz /x/_SUCCESS
$ -touchz /x/notes
! touchz: ‘/x/notes': Not a zero-length file
$ -getmerge -nl -skip-empty-file /x merged
$ -cat file://$PWD/merged
c

typed
alpha
c

$ -mv /x/a.txt /x/notes
! mv: ‘/x/notes': File exists
$ -mv /x/{a.txt,notes} /x/y
$ -get /x/y out
$ -get /x/y/a.txt a.txt
! get: ‘a.txt': File exists
$ -cat file://$PWD/out/a.txt file://$PWD/a.txt
c
alpha
$ -rm notes /x
! rm: ‘/x': Is a directory
$ -rmdir /x
! rmdir: ‘/x': Directory is not empty
$ -rm -rf notes /x /nothing-here
Deleted notes
Deleted /x
$ -rm -r /
! rm: the root folder cannot be moved or removed
$ -moveFromLocal dir /moved
$ -cat /moved/sub/c.txt file://$PWD/dir
c
! cat: ‘file://$PWD/dir': No such file or directory`))
}

func TestTextUsesTheDecoder(t *testing.T) {
	env := newEnv(t)
	env.Decode = func(w io.Writer, f dfs.File, contents io.ReaderAt) error {
		_, err := io.Copy(w, io.NewSectionReader(contents, 2, f.Size))
		return err
	}
	play(t, env, "\n$ -put a.txt /a\n$ -text /a\npha")
}

func TestTailFollowsAppends(t *testing.T) {
	env := newEnv(t)
	play(t, env, "\n$ -put a.txt /log")
	ctx, cancel := context.WithCancel(context.Background())
	r, w := io.Pipe()
	follower := env
	follower.Stdout = w
	done := make(chan error)
	go func() { done <- Run(ctx, follower, []string{"-tail", "-f", "/log"}) }()
	text := make([]byte, len("alpha\ntyped\n"))
	_, first := io.ReadFull(r, text[:6])
	play(t, env, "\n$ -appendToFile - /log")
	_, second := io.ReadFull(r, text[6:])
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) || first != nil || second != nil || string(text) != "alpha\ntyped\n" {
		t.Fatalf("got %q, %v", text, err)
	}
}

func TestDiskFreeCountsReplicas(t *testing.T) {
	env := newEnv(t)
	play(t, env, "\n$ -put a.txt /a")
	var out strings.Builder
	env.Stdout = &out
	err := Run(context.Background(), env, []string{"-df"})
	if !regexp.MustCompile(`^Filesystem +Size +Used +Available +Use%\nhdfs:/// +\d+ +18 +\d+ +0%\n$`).MatchString(out.String()) || err != nil {
		t.Fatalf("got %q, %v", &out, err)
	}
}
