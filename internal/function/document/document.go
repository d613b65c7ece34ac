// Package document holds the functions that read JSON, XML and URLs.
package document

import "github.com/skepdb/skep/internal/function"

// Families returns the functions of this package.
func Families() []function.Family { return nil }
