package fault

import "fmt"

// Contain returns what f does, and raises any error or panic of it. It is for libraries that panic at bad input.
func Contain[T any](f func() (T, error)) T {
	return Must(func() (value T, err error) {
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("%v", r)
			}
		}()
		return f()
	}())
}
