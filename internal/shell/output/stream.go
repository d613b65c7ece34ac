package output

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// pieceRows is a goroutine's share of the rows at one turn. Their text is still in its cache when it is written.
	pieceRows = 4 * vector.BatchRows
	// mostPrinters is enough goroutines to keep any one file or pipe busy.
	mostPrinters = 8
)

// streamer has goroutines take pieces of a result, encode them at the same time, and write them in turn.
type streamer struct {
	layout
	out    io.Writer
	next   func() (*vector.Table, error)
	others sync.WaitGroup
	failed atomic.Bool

	taking sync.Mutex // guards the rest
	table  *vector.Table
	start  int // of the next piece in table
	rows   int64
	ended  error
	turn   chan error // the last piece's outcome
}

// piece is some rows, and its place in the queue of writers. An error is passed along that queue.
type piece struct {
	table      *vector.Table
	start, end int
	before     int64
	turn, done chan error
}

// stream prints nothing for a result that fails before its first row.
func stream(w io.Writer, r Result, l layout) (int64, error) {
	s := &streamer{layout: l, out: w, next: r.Next, table: new(vector.Table), turn: make(chan error, 1)}
	s.turn <- nil
	s.work()
	s.others.Wait()
	if err := <-s.turn; err != nil {
		return s.rows, err
	}
	if !errors.Is(s.ended, io.EOF) {
		return s.rows, s.ended
	}
	if s.rows == 0 {
		s.tail = append(s.head, s.tail...)
	}
	return s.rows, s.write(s.tail)
}

func (s *streamer) write(text []byte) (err error) {
	if len(text) > 0 {
		_, err = s.out.Write(text)
	}
	return err
}

func (s *streamer) work() {
	var encode encoder
	var cursor vector.Cursor
	var buffer []byte
	for p, ok := s.take(); ok; p, ok = s.take() {
		buffer = buffer[:0]
		failure := fault.Catch(func() {
			if encode == nil {
				encode = s.newEncoder()
			}
			for row := p.start; row < p.end; row += vector.BatchRows {
				buffer = encode(buffer, cursor.At(p.table, row, min(p.end, row+vector.BatchRows)), p.before+int64(row-p.start))
			}
			if p.before == 0 && len(s.head) > 0 {
				buffer = append(s.head, buffer[s.lead:]...)
			}
		})
		err := <-p.turn
		if err == nil {
			err = failure
		}
		if err == nil {
			err = s.write(buffer)
		}
		if p.done <- err; err != nil {
			s.failed.Store(true)
		}
	}
}

func (s *streamer) take() (p piece, ok bool) {
	s.taking.Lock()
	defer s.taking.Unlock()
	for s.ended == nil && !s.failed.Load() && s.start == s.table.Rows {
		s.table, s.ended = s.next()
		s.start = 0
	}
	if s.ended != nil || s.failed.Load() {
		return p, false
	}
	p = piece{s.table, s.start, min(s.table.Rows, s.start+pieceRows), s.rows, s.turn, make(chan error, 1)}
	s.start, s.rows, s.turn = p.end, s.rows+int64(p.end-p.start), p.done
	// A small result is printed by the caller's goroutine alone.
	if p.before < pieceRows && s.rows >= pieceRows {
		for range min(runtime.GOMAXPROCS(0), mostPrinters) - 1 {
			s.others.Go(s.work)
		}
	}
	return p, true
}
