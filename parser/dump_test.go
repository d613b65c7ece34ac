package parser

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
)

// dump spells a tree without its positions and empty fields.
func dump(tree any) string {
	switch n := tree.(type) {
	case *types.Type:
		return n.String()
	case ast.TableName:
		return n.String()
	case ast.Ident:
		return n.Name
	case *ast.Literal:
		return fmt.Sprintf([]string{
			"NULL%s", "%s", "%s", "num:%s", "%sY", "%sS", "%sL", "%sBD", "%sD", "%q", "date:%s", "timestamp:%s",
		}[n.Kind], n.Text)
	case *ast.Name:
		if !n.Quoted {
			return n.Name
		}
	case *ast.Call:
		if n.Over == nil && !n.Distinct && !n.Star && !n.IgnoreNulls {
			return n.Name + "(" + strings.TrimSuffix(dump(n.Args)[1:], "]") + ")"
		}
	}
	var parts []string
	switch v := reflect.ValueOf(tree); v.Kind() {
	case reflect.Pointer:
		return dump(v.Elem().Interface())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case field.Name == "Pos" || value.IsZero():
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			default:
				parts = append(parts, field.Name+":"+dump(value.Interface()))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(tree)
}

// checkTrees holds each text to the dump of its tree.
func checkTrees[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := mustDump(t, parse, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

// checkSame holds each text to the tree of a plainer spelling.
func checkSame[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, plainer := range cases {
		checkTrees(t, parse, map[string]string{text: mustDump(t, parse, plainer)})
	}
}

func mustDump[T any](t *testing.T, parse func(string) (T, error), text string) string {
	t.Helper()
	tree, err := parse(text)
	if err != nil {
		t.Error(Locate(err, text, 1))
		return ""
	}
	return dump(tree)
}
