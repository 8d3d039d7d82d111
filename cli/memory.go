package cli

import (
	"context"
	"runtime/debug"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
)

// gcPercent returns the collector's setting, which readLean changes for the rest of a command.
func gcPercent() int {
	percent := debug.SetGCPercent(100)
	debug.SetGCPercent(percent)
	return percent
}

// readLean reads a table that will stay in memory, and keeps the garbage beside it small. Go would let garbage
// grow to the size of the table, but a table has few pointers, so collecting more often costs little.
func readLean(ctx context.Context, path string, format data.Format, schema data.Schema) (*data.Table, error) {
	const whileReading, least, garbageBytes = 10, 1, 4 << 20
	percent := debug.SetGCPercent(whileReading)
	table, err := tablefile.ReadAs(ctx, path, format, schema)
	if err == nil && len(table.Columns) > 0 {
		tableBytes := 8 * int64(table.Len()) * int64(len(table.Columns))
		percent = int(min(max(100*garbageBytes/tableBytes, least), int64(percent)))
	}
	debug.SetGCPercent(percent)
	return table, err
}
