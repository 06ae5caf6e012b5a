package sheet

import (
	"strings"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A Workbook is a sheet document as files see it: by position from 0, with no ids.
type Workbook struct{ Sheets []*Sheet }

// A Sheet is one of a workbook's.
type Sheet struct {
	Name string
	// Props has those of SheetProperties that no field here stands for.
	Props                     Props
	FrozenRows, FrozenColumns int
	// Cells are in order of rows, and then of columns.
	Cells []Cell
	// Rows and Columns have the styles and sizes of whole lines, by index.
	Rows, Columns map[int]*Style
	Merges        []Range
}

// A Cell has any of a Value, a Formula and a Style. Beside a Formula, a Value is its result, which is never stored.
type Cell struct {
	Row, Column int
	// Value is a JSON string, number or boolean. A number keeps its digits, and a date is a number with a format.
	Value rawjson.Value
	// Formula is in A1 notation, without its "=".
	Formula string
	Style   *Style
}

// A Style is shared by all that look alike.
type Style struct{ Props Props }

// MaxSheets bounds the sheets of a workbook.
const MaxSheets = 1000

// FoldName returns what two sheets' names may not have in common.
func FoldName(name string) string { return strings.ToLower(name) }

// ParseOrder reads the ids of the sheets.
func ParseOrder(stored []byte) (order []string, err error) {
	err = rawjson.Unmarshal(stored, &order)
	return order, err
}
