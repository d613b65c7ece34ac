package warehouse

import (
	"strconv"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/warehouse/layout"
)

// The properties of a table or partition that describe its files.
const (
	NumRows   = "numRows"
	NumFiles  = "numFiles"
	TotalSize = "totalSize"
)

// UnknownRows is a number of rows that nobody has counted.
const UnknownRows = -1

// SetStatistics records what a partition holds.
func SetStatistics(p *catalog.Partition, files []dfs.File, rows int64) {
	p.Properties = layout.Merged(p.Properties, map[string]string{
		NumRows:   strconv.FormatInt(rows, 10),
		NumFiles:  strconv.Itoa(len(files)),
		TotalSize: strconv.FormatInt(SizeOf(files), 10),
	})
	if rows == UnknownRows {
		delete(p.Properties, NumRows)
	}
}

// KnownRows returns how many rows a partition's files hold, or UnknownRows if they have changed since that was recorded.
func KnownRows(p *catalog.Partition, files []dfs.File) int64 {
	size := SizeOf(files)
	if size == 0 {
		return 0
	} else if rows, err := strconv.ParseInt(p.Properties[NumRows], 10, 64); err == nil && p.Properties[TotalSize] == strconv.FormatInt(size, 10) {
		return rows
	}
	return UnknownRows
}

// SizeOf returns the bytes in files.
func SizeOf(files []dfs.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}
