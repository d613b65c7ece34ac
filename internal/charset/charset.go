// Package charset finds character sets by the names that Hive's users give them.
package charset

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Named takes IANA's names, the web's, and Java's, such as ISO8859_1. It returns nil for any other.
func Named(name string) encoding.Encoding {
	name = strings.NewReplacer("ISO8859_", "ISO-8859-", "ISO8859-", "ISO-8859-").Replace(strings.ToUpper(name))
	if name == "ASCII" {
		name = "US-ASCII" // on the web it means windows-1252
	}
	e, _ := ianaindex.IANA.Encoding(name)
	if e == nil {
		e, _ = htmlindex.Get(name)
	}
	return e
}
