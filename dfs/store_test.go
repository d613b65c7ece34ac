package dfs

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/skepdb/skep/dfs/disk"
	"github.com/skepdb/skep/dfs/disk/faulty"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB, d disk.FS) *Store {
	s := NewStore(t.TempDir(), Config{Disk: d})
	t.Cleanup(func() { s.Close() })
	return s
}

func noise(size int) []byte {
	data := make([]byte, size)
	rand.New(rand.NewSource(int64(size))).Read(data)
	return data
}

func stage(s *Store, data []byte, options WriteOptions) (File, error) {
	return s.Stage(ctx, bytes.NewReader(data), StorePath("/t"), options)
}

func readAll(s *Store, f File) ([]byte, error) {
	r := s.Open(f)
	defer r.Close()
	data := make([]byte, f.Size)
	_, err := r.ReadAt(data, 0)
	return data, err
}

func holds(t testing.TB, s *Store, f File, want []byte) {
	t.Helper()
	if got, err := readAll(s, f); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("read %d bytes, want %d others: %v", len(got), len(want), err)
	}
}

func replicaFiles(s *Store) []string { return must(filepath.Glob(s.nodesDir() + "/*/blocks/*")) }

func flipByte(t *testing.T, name string, offset int) {
	data := must(os.ReadFile(name))
	data[offset] ^= 1
	check(t, os.WriteFile(name, data, 0o666))
}

func allIntact(t *testing.T, s *Store, f File, replicas int) {
	t.Helper()
	for _, b := range f.Blocks {
		if len(b.Nodes) != replicas {
			t.Fatalf("block is on %v", b.Nodes)
		}
		for _, node := range b.Nodes {
			check(t, s.Verify(ctx, b, node))
		}
	}
}

func TestAnyRangeReadsWhatWasWritten(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	s := newStore(t, nil)
	for _, c := range []struct{ size, blockSize int }{
		{0, 0}, {1, 0}, {700, 7}, {chunkSize, chunkSize}, {3*chunkSize + 1, chunkSize + 1}, {bufferSize, 0}, {2*bufferSize + 5, 3<<20 + 1},
	} {
		for _, folder := range []Path{StorePath("/t"), LocalPath(t.TempDir()).Join("not/yet")} {
			data := noise(c.size)
			w := must(s.Create(folder, WriteOptions{BlockSize: int64(c.blockSize)}))
			for rest := data; len(rest) > 0; {
				n := min(len(rest), random.Intn(1<<random.Intn(23)+1))
				rest = rest[must(w.Write(rest[:n])):]
			}
			var f File // as a task on another machine would get it
			check(t, json.Unmarshal(must(json.Marshal(must(w.Finish()))), &f))
			allIntact(t, s, f, 3)
			r := NewStore(s.home, Config{}).Open(f)
			var readers sync.WaitGroup
			for range 40 {
				offset, length := int64(random.Intn(c.size+2)), 1+random.Intn(1<<random.Intn(20))
				readers.Go(func() {
					got, want := make([]byte, length), make([]byte, length)
					n, err := r.ReadAt(got, offset)
					wantN, wantErr := bytes.NewReader(data).ReadAt(want, offset)
					if n != wantN || !errors.Is(err, wantErr) || !bytes.Equal(got[:n], want[:n]) {
						t.Errorf("%+v in %v: %d bytes at %d gave %d, %v", c, folder, length, offset, n, err)
					}
				})
			}
			readers.Wait()
			check(t, r.Close())
		}
	}
}

func TestOpenIsLazy(t *testing.T) {
	d := faulty.New(t.TempDir())
	s := newStore(t, d)
	f := must(stage(s, noise(10), WriteOptions{}))
	d.Fail(func(op faulty.Op) error { t.Errorf("%+v", op); return nil })
	check(t, errors.Join(s.Open(f).Close(), s.Open(File{Path: LocalPath("/x")}).Close()))
	d.Fail(nil)
}

func TestReadFailsOverAndRepairs(t *testing.T) {
	data := noise(3 * chunkSize)
	for name, damage := range map[string]func(name string){
		"bit flipped":     func(name string) { flipByte(t, name, chunkSize+5) },
		"trailer flipped": func(name string) { flipByte(t, name, len(data)+1) },
		"truncated":       func(name string) { check(t, os.Truncate(name, 100)) },
		"deleted":         func(name string) { check(t, os.Remove(name)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t, nil)
			f := must(stage(s, data, WriteOptions{}))
			b := f.Blocks[0]
			path := func(i int) string { return s.node(b.Nodes[i]).blockPath(b.ID) }
			damage(path(0))
			damage(path(1))
			holds(t, s, f, data)
			allIntact(t, s, f, 3)

			for i := range 3 {
				damage(path(i))
			}
			if _, err := readAll(s, f); err == nil || !strings.Contains(err.Error(), f.Path.String()+": no intact replica of block "+string(b.ID)) {
				t.Fatalf("got %v", err)
			}
		})
	}
}

func TestBlockIsPiecedTogetherFromDamagedReplicas(t *testing.T) {
	s, data := newStore(t, nil), noise(3*chunkSize)
	f := must(stage(s, data, WriteOptions{}))
	for i, name := range f.Blocks[0].Nodes {
		flipByte(t, s.node(name).blockPath(f.Blocks[0].ID), i*chunkSize)
	}
	holds(t, s, f, data)
	allIntact(t, s, f, 3)
}

func TestAnotherBlocksReplicaIsNotAccepted(t *testing.T) {
	s := newStore(t, nil)
	options := WriteOptions{Replication: 1, Node: "node2"}
	a, b := must(stage(s, []byte("a"), options)), must(stage(s, []byte("b"), options))
	check(t, os.Rename(s.node("node2").blockPath(b.Blocks[0].ID), s.node("node2").blockPath(a.Blocks[0].ID)))
	if _, err := readAll(s, a); !errors.Is(err, ErrCorrupt) {
		t.Fatalf("got %v", err)
	}
}

func TestPipelineCarriesOnWithAnotherNode(t *testing.T) {
	data := noise(bufferSize + largeWrite)
	for survives := range 6 {
		d := faulty.New(t.TempDir())
		s := newStore(t, d)
		check(t, s.Format())
		d.Fail(func(op faulty.Op) error {
			if op.Writes && strings.Contains(op.Path, "node2") {
				if survives--; survives < 0 {
					return syscall.EIO
				}
			}
			return nil
		})
		f := must(stage(s, data, WriteOptions{Node: "node2"}))
		if slices.Contains(f.Blocks[0].Nodes, "node2") || s.node("node2").health() == nil {
			t.Fatalf("the failed node is in use: %v", f.Blocks)
		}
		allIntact(t, s, f, 3)
		holds(t, s, f, data)
	}
}

func TestPlacementPrefersOtherDisks(t *testing.T) {
	s := newStore(t, nil)
	nodes := []*node{{name: "a", device: 1}, {name: "b", device: 1}, {name: "c", device: 1}, {name: "d", device: 2}, {name: "e", device: 3}}
	for range nodes {
		chosen := s.place(nodes, "b", nil)
		if chosen[0].name != "b" || chosen[1].device+chosen[2].device != 5 {
			t.Fatalf("chose %s, %s and %s", chosen[0].name, chosen[1].name, chosen[2].name)
		}
	}
}

func TestNodeThatMissesBeatsIsLeftOutUntilItAnswers(t *testing.T) {
	n := &node{}
	n.beat() // and the probe hangs
	for range beatsToChange {
		if n.health() != nil || n.beat() {
			t.Fatal("left out early, or probed twice at once")
		}
	}
	if !n.isHung() {
		t.Fatal("not hung")
	}
	for range beatsToChange {
		if n.health() == nil {
			t.Fatal("let in early")
		}
		n.answer(nil)
	}
	check(t, n.health())
}

func TestUnpublishedFilesLeaveNothing(t *testing.T) {
	s, dir := newStore(t, nil), t.TempDir()
	for _, folder := range []Path{StorePath("/"), LocalPath(dir)} {
		aborted := must(s.Create(folder, WriteOptions{BlockSize: bufferSize - 1}))
		must(aborted.Write(noise(bufferSize)))
		aborted.Abort()
		s.Discard(must(s.Stage(ctx, strings.NewReader("x"), folder, WriteOptions{})))
		must(s.Stage(ctx, strings.NewReader("left for Close"), folder, WriteOptions{}))
	}
	if len(replicaFiles(s)) != 3 || len(must(os.ReadDir(dir))) != 1 {
		t.Fatal("Abort or Discard left something")
	}
	check(t, s.Close())
	if len(replicaFiles(s))+len(must(os.ReadDir(dir)))+len(must(os.ReadDir(s.leasePath("")))) > 0 {
		t.Fatal("Close left something")
	}
}

func TestManyWritersHoldLittle(t *testing.T) {
	s, data := newStore(t, nil), noise(2*smallBuffer)
	check(t, s.Format())
	descriptors := len(must(os.ReadDir("/dev/fd")))
	writers := make([]*Writer, 10*maxBuffers)
	held := 0
	for i := range writers {
		writers[i] = must(s.Create(StorePath("/"), WriteOptions{Replication: 1}))
		must(writers[i].Write(data[:100]))
		must(writers[i].Write(data[100:]))
		held += cap(writers[i].buffer)
	}
	if more := len(must(os.ReadDir("/dev/fd"))) - descriptors; more > 2 || held > maxBuffers*bufferSize+len(writers)*smallBuffer {
		t.Fatalf("%d descriptors and %d bytes are held", more, held)
	}
	for _, w := range writers {
		holds(t, s, must(w.Finish()), data)
	}
}

func TestLocalFileMayGrowButNotChange(t *testing.T) {
	s, name := newStore(t, nil), filepath.Join(t.TempDir(), "log")
	check(t, os.WriteFile(name, []byte("one"), 0o666))
	f := LocalFile(LocalPath(name), must(os.Stat(name)))
	check(t, os.WriteFile(name, []byte("one two"), 0o666))
	holds(t, s, f, []byte("one"))
	check(t, os.Truncate(name, 1))
	if _, err := readAll(s, f); err == nil || errors.Is(err, io.EOF) {
		t.Fatalf("a shrunken file gave %v", err)
	}
	check(t, errors.Join(os.WriteFile(name+".new", []byte("two"), 0o666), os.Rename(name+".new", name)))
	if _, err := readAll(s, f); err == nil {
		t.Fatal("a replaced file was read")
	}
}

func TestLaterAttemptAtAGenerationWins(t *testing.T) {
	s := newStore(t, nil)
	check(t, s.AppendLog(NewLogRecord(LogPosition{}, []byte("failed"), false), nil))
	s.node("node1").fail(syscall.EIO) // so it keeps the first attempt
	check(t, s.AppendLog(NewLogRecord(LogPosition{}, []byte("stands"), false), nil))
	log := must(s.ReadLog(LogPosition{}))
	defer log.Close()
	if first := must(log.Next()); string(first.Payload) != "stands" || must(log.Next()) != nil {
		t.Fatalf("read %q", first.Payload)
	}
}

func TestNewerBlockAndLogAreRefused(t *testing.T) {
	s := newStore(t, nil)
	f := must(stage(s, []byte("x"), WriteOptions{Replication: 1}))
	name := s.node(f.Blocks[0].Nodes[0]).blockPath(f.Blocks[0].ID)
	data := must(os.ReadFile(name))
	end := len(data) - 4
	data[end-1]++
	binary.LittleEndian.PutUint32(data[end:], Checksum([]byte(f.Blocks[0].ID), data[1:end]))
	check(t, os.WriteFile(name, data, 0o666))
	_, blockErr := readAll(s, f)

	record := NewLogRecord(LogPosition{}, nil, false)
	record.header.Version++
	record.header.Sum = record.header.checksum()
	check(t, s.AppendLog(record, nil))
	log := must(s.ReadLog(LogPosition{}))
	defer log.Close()
	if _, logErr := log.Next(); !errors.Is(blockErr, ErrNewerFormat) || !errors.Is(logErr, ErrNewerFormat) {
		t.Fatalf("got %v and %v", blockErr, logErr)
	}
}

func BenchmarkWrite(b *testing.B) {
	s, data := newStore(b, nil), noise(1<<20)
	b.SetBytes(256 << 20)
	for b.Loop() {
		w := must(s.Create(StorePath("/"), WriteOptions{}))
		for range 256 {
			must(w.Write(data))
		}
		f := must(w.Finish())
		b.StopTimer()
		s.Discard(f)
		b.StartTimer()
	}
}

func BenchmarkRead(b *testing.B) {
	s, buffer := newStore(b, nil), make([]byte, 1<<20)
	f := must(stage(s, noise(64<<20), WriteOptions{}))
	b.SetBytes(f.Size)
	for b.Loop() {
		r := s.Open(f)
		for offset := int64(0); offset < f.Size; offset += int64(len(buffer)) {
			must(r.ReadAt(buffer, offset))
		}
		r.Close()
	}
}

func TestStartingSessionIsNeverSeenDead(t *testing.T) {
	watcher := newStore(t, nil)
	var starters sync.WaitGroup
	var done atomic.Bool
	starters.Go(func() {
		defer done.Store(true)
		for range 300 {
			s := NewStore(watcher.home, Config{})
			t.Cleanup(func() { s.Close() })
			if err := s.Pin(7); err != nil {
				t.Error(err)
			}
		}
	})
	for !done.Load() {
		if dead := must(watcher.Sessions()).Dead; len(dead) > 0 {
			t.Errorf("%v seen dead", dead)
		}
	}
	starters.Wait()
	if sessions := must(watcher.Sessions()); len(sessions.Live) != 300 || sessions.OldestPin != 7 {
		t.Fatalf("%d sessions pin %d", len(sessions.Live), sessions.OldestPin)
	}
}
