package document

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func urlFunctions() []function.Function {
	return []function.Function{
		{Name: "parse_url", Usage: "parse_url(url, part[, key])", Scalar: bindParseURL,
			Help: "Returns the HOST, PATH, QUERY, REF, PROTOCOL, AUTHORITY, FILE or USERINFO of a URL, or the value of a key in its QUERY. Nothing is decoded."},
		{Name: "parse_url_tuple", Usage: "parse_url_tuple(url, part, ...)", Table: bindParseURLTuple,
			Help: "Makes one row of the parts of a URL, as the columns c0, c1 and so on. 'QUERY:key' is the value of a key."},
	}
}

func bindParseURL(c *function.Call) (*function.Scalar, error) {
	var u url
	return c.Bind(types.String, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		if !u.load(args[0].String(row)) {
			return dst, false
		}
		name := args[1].String(row)
		part := u.part(name)
		if len(args) > 2 {
			part = u.parameter(args[2].String(row))
		}
		return append(dst, part...), part != nil && (len(args) == 2 || string(name) == "QUERY")
	}), 1, types.String, types.String, types.String)
}

func bindParseURLTuple(c *function.Call) (*function.Table, error) {
	var u url
	return bindTuple(c, u.load, func(dst, name []byte) ([]byte, bool) {
		part := u.part(name)
		if key, ok := bytes.CutPrefix(name, []byte("QUERY:")); ok {
			part = u.parameter(key)
		}
		return append(dst, part...), part != nil
	})
}

// url is the parts of a URL as java.net.URL finds them: unlike net/url, it neither checks nor decodes them.
// A part that is absent is nil.
type url struct {
	protocol, authority, userInfo, host, file, path, query, ref []byte
}

// protocols are those that Java can open. It takes no other for a URL.
var protocols = [][]byte{[]byte("https"), []byte("http"), []byte("ftp"), []byte("file"), []byte("mailto"), []byte("jar"), []byte("netdoc")}

// cut returns a nil after if the separator is absent.
func cut(s []byte, separator byte) (before, after []byte) {
	if i := bytes.IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, nil
}

func (u *url) load(text []byte) bool {
	protocol, rest := cut(literal.Trim(text), ':')
	known := slices.IndexFunc(protocols, func(p []byte) bool { return len(p) == len(protocol) && bytes.EqualFold(p, protocol) })
	if known < 0 || rest == nil {
		return false
	}
	*u = url{protocol: protocols[known], host: rest[:0]}
	u.file, u.ref = cut(rest, '#')
	u.path, u.query = cut(u.file, '?')
	if !bytes.HasPrefix(u.path, []byte("//")) || bytes.HasPrefix(u.path, []byte("////")) {
		return true
	}
	u.authority, _ = cut(u.path[2:], '/')
	u.path, u.file = u.path[2+len(u.authority):], u.file[2+len(u.authority):]
	return u.loadAuthority()
}

func (u *url) loadAuthority() bool {
	address := u.authority
	if user, rest := cut(address, '@'); bytes.IndexByte(rest, '@') >= 0 {
		return true
	} else if rest != nil {
		u.userInfo, address = user, rest
	}
	var port []byte
	if u.host, port = cut(address, ':'); bytes.HasPrefix(address, []byte("[")) {
		inside, rest := cut(address, ']')
		if rest == nil || len(rest) > 0 && rest[0] != ':' {
			return false
		}
		u.host, port = address[:len(inside)+1], rest[min(1, len(rest)):]
	}
	if len(port) == 0 {
		return true
	}
	n, err := strconv.ParseInt(string(port), 10, 32)
	return err == nil && n >= -1
}

func (u *url) part(name []byte) []byte {
	switch string(name) {
	case "HOST":
		return u.host
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "REF":
		return u.ref
	case "PROTOCOL":
		return u.protocol
	case "FILE":
		return u.file
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.userInfo
	}
	return nil
}

func (u *url) parameter(key []byte) []byte {
	for pair, rest := cut(u.query, '&'); pair != nil; pair, rest = cut(rest, '&') {
		if len(pair) > len(key) && pair[len(key)] == '=' && bytes.HasPrefix(pair, key) {
			return pair[len(key)+1:]
		}
	}
	return nil
}
