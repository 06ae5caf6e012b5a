// Package sheetfile reads and writes workbooks as CSV and XLSX files.
//
// No value is changed silently. What a reader cannot keep, and what Calculate
// cannot work out, comes back as notes: a few sentences for the user. An error
// is for the user too, and names the cause and the fix.
//
// The package keeps no state, so its functions may run at once on different workbooks.
package sheetfile

import (
	"errors"
	"fmt"
)

// Limits bound what a file may cost to read.
type Limits struct {
	// Cells counts those with content or a style, and the rows and columns with a style or size, in all sheets.
	Cells int
	// UnpackedBytes bounds an XLSX file's unzipped size, and the text of either format's cells.
	UnpackedBytes int64
}

// ErrTooLarge is wrapped by every refusal for size.
var ErrTooLarge = errors.New("too large")

func tooLarge(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrTooLarge, fmt.Sprintf(format, args...))
}

// A budget is what a file has used of its limits.
type budget struct {
	Limits
	cells int
	bytes int64
}

// spend counts one cell with content of this size.
func (b *budget) spend(bytes int) error {
	b.cells++
	b.bytes += int64(bytes)
	if b.cells > b.Cells {
		return b.tooManyCells()
	}
	return b.checkSize(b.bytes)
}

func (l Limits) checkSize(bytes int64) error {
	if bytes > l.UnpackedBytes {
		return tooLarge("the file holds more than %d bytes when unpacked; split it", l.UnpackedBytes)
	}
	return nil
}

func (l Limits) tooManyCells() error {
	return tooLarge("the file has more than %d cells; split it, or delete rows and formatting that it does not need", l.Cells)
}
