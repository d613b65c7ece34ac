package main

import (
	"os"
	"testing"
)

func TestPageIsCurrent(t *testing.T) {
	if written, err := os.ReadFile(path); err != nil || string(written) != page() {
		t.Errorf("docs/functions.md is out of date (%v): run go generate ./internal/function/reference", err)
	}
}
