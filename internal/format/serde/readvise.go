package serde

import (
	"errors"
	"strings"
)

// Readvise replaces the advice in an error about a malformed record, for records that are not a table's.
func Readvise(err error, advice string) error {
	if problem, ok := strings.CutSuffix(err.Error(), wayOut); ok {
		return errors.New(problem + advice)
	}
	return err
}
