// Package serde turns records into rows and rows into records, as Hive's text SerDes do.
//
// A Decoder first cuts records into cells, which are spans of the caller's buffer. It parses a
// column only when the batch is asked for it, and only for the rows that are asked for.
package serde

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
)

// The values of format.Spec.SerDe.
const (
	Delimited    = ""
	MultiDelimit = "multidelimit"
	// DelimitedJSON is Delimited, but writes nested values as JSON. It is what a TRANSFORM script is given.
	DelimitedJSON = "delimitedjson"
	// Columnar is Delimited within the cells of an RC file.
	Columnar = "columnar"
	CSV      = "csv"
	JSON     = "json"
	Regex    = "regex"
)

// Properties reads a spec's properties. Its methods raise an error for a value that makes no sense.
type Properties map[string]string

// Or returns the property, or fallback if it is not set.
func (p Properties) Or(key, fallback string) string {
	if value, ok := p[key]; ok {
		return value
	}
	return fallback
}

// Flag reports whether the property is true.
func (p Properties) Flag(key string) bool { return strings.EqualFold(p[key], "true") }

// Splittable reports whether the table lets its files be read in ranges.
func (p Properties) Splittable() bool { return !strings.EqualFold(p["skep.splittable"], "false") }

// Count returns a property that is a whole number, or fallback if it is not set.
func (p Properties) Count(key string, fallback int) int {
	if p[key] == "" {
		return fallback
	}
	n, err := strconv.Atoi(strings.TrimSpace(p[key]))
	if err != nil || n < 0 || n > math.MaxInt32 {
		p.refuse(key, "a whole number")
	}
	return n
}

// character returns a property that is one ASCII character.
func (p Properties) character(key string, fallback byte) byte {
	switch value := p[key]; {
	case value == "":
		return fallback
	case value[0] >= 0x80:
		p.refuse(key, "an ASCII character")
	}
	return p[key][0]
}

func (p Properties) refuse(key, wanted string) {
	fault.Raise(fmt.Errorf("the property '%s' is %q, but must be %s", key, p[key], wanted))
}

// RecordDelimiter is the property that replaces line ends.
const RecordDelimiter = "textinputformat.record.delimiter"
