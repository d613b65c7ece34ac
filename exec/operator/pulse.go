package operator

import (
	"errors"
	"sync/atomic"
)

// ErrCrashed marks a failure that is no fault of the query or its data, so that another attempt may succeed.
var ErrCrashed = errors.New("the attempt crashed")

// Pulse is how an attempt shows that it is alive.
type Pulse struct{ beats, vouched atomic.Int64 }

// Beat reports progress.
func (p *Pulse) Beat() { p.beats.Add(1) }

// Beats returns how often Beat has been called.
func (p *Pulse) Beats() int64 { return p.beats.Load() }

// Vouch with 1 says that the attempt is alive even without beats, as one in this process is while
// it computes or waits for a script. With -1 it takes that back, as for the length of a read.
func (p *Pulse) Vouch(change int64) { p.vouched.Add(change) }

// Vouched reports whether the attempt needs no beats.
func (p *Pulse) Vouched() bool { return p.vouched.Load() > 0 }
