package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// OrderKey is the part that lists the sheets' ids in their order.
const OrderKey = "sheets"

// The parts that each sheet may have one of, after its id and a colon.
const (
	Properties = "sheet"
	Rows       = "rows"
	Columns    = "columns"
	Merges     = "merges"
)

var sheetID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,36}$`)

// IsID reports whether id can name a sheet.
func IsID(id string) bool { return sheetID.MatchString(id) }

// PartKey returns the key of one of a sheet's own parts.
func PartKey(sheet, part string) string { return sheet + ":" + part }

// Whole stands for every row in a column's key or reference, or every column in a row's.
const Whole = -1

// A Key is "sheet:row:column" for a cell's content. With ":style" added it is
// that cell's style, or with one id left empty a whole row's or column's.
type Key struct {
	Sheet       string
	Row, Column int
	Style       bool
}

func (k Key) String() string {
	text := make([]byte, 0, 48)
	text = appendID(append(appendID(append(append(text, k.Sheet...), ':'), k.Row), ':'), k.Column)
	if k.Style {
		text = append(text, ":style"...)
	}
	return string(text)
}

func appendID(text []byte, id int) []byte {
	if id == Whole {
		return text
	}
	return strconv.AppendInt(text, int64(id), 10)
}

// ParseKey accepts only what String writes, so that no cell has two keys.
func ParseKey(key string) (k Key, ok bool) {
	var row, column string
	k.Sheet, key, _ = strings.Cut(key, ":")
	row, key, ok = strings.Cut(key, ":")
	column, k.Style = strings.CutSuffix(key, ":style")
	var rowOK, columnOK bool
	k.Row, rowOK = parseID(row)
	k.Column, columnOK = parseID(column)
	wholes := k.Row == Whole || k.Column == Whole
	return k, ok && rowOK && columnOK && (!wholes || k.Style && k.Row != k.Column)
}

func parseID(text string) (int, bool) {
	if text == "" {
		return Whole, true
	}
	id, err := strconv.ParseUint(text, 10, 31)
	return int(id), err == nil && (text[0] != '0' || text == "0")
}
