// Package fault carries errors out of vector kernels. A kernel's loop has no error
// result to check: it calls Raise, and the task that runs it calls Catch.
package fault

import "fmt"

type raised struct{ err error }

// Raise ends the current computation with err.
func Raise(err error) { panic(raised{err}) }

// Raisef is Raise with a formatted error.
func Raisef(format string, args ...any) { Raise(fmt.Errorf(format, args...)) }

// Check raises err unless it is nil.
func Check(err error) {
	if err != nil {
		Raise(err)
	}
}

// Must returns value, or raises err.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Catch runs f and returns the error that it raised. Any other panic is a bug, and goes on.
func Catch(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case raised:
			err = r.err
		default:
			panic(r)
		}
	}()
	f()
	return nil
}
