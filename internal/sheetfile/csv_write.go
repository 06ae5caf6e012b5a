package sheetfile

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/sheet"
)

// NotCalculated stands in a CSV file for a formula that has no result.
const NotCalculated = "#NOT_CALCULATED"

const (
	// maxPadding bounds the empty fields that are written only to make all rows equally long.
	maxPadding = 16 << 20
	// maxFields bounds those that are needed to put each value in its column.
	maxFields = 128 << 20
)

// WriteCSV writes a sheet's values, and the results that Calculate gave its
// formulas. If it fails with ErrTooLarge, it has written nothing.
func WriteCSV(w io.Writer, s *sheet.Sheet) error {
	shape := measure(s)
	if shape.fields > maxFields {
		return tooLarge("the sheet's cells lie so far to the right that CSV would need %d fields; export it as XLSX", shape.fields)
	}
	width := shape.columns
	if int64(shape.rows)*int64(shape.columns)-shape.fields > maxPadding {
		width = 0
	}
	if !shape.ascii { // or Excel would not read it as UTF-8
		if _, err := io.WriteString(w, byteOrderMark); err != nil {
			return err
		}
	}
	out, fields, cells := csv.NewWriter(w), fieldWriter{s, map[string]calendarFormat{}}, s.Cells
	record := make([]string, shape.columns)
	for row := range shape.rows {
		length := width
		for ; len(cells) > 0 && cells[0].Row == row; cells = cells[1:] {
			if cell := &cells[0]; hasContent(cell) {
				record[cell.Column], length = fields.text(cell), max(length, cell.Column+1)
			}
		}
		if err := out.Write(record[:length]); err != nil {
			return err
		}
		clear(record[:length])
	}
	out.Flush()
	return out.Error()
}

// An extent describes a sheet's content.
type extent struct {
	rows, columns int
	fields        int64 // up to the last of each row
	ascii         bool
}

func measure(s *sheet.Sheet) extent {
	e, lastRow := extent{ascii: true}, -1
	for i := range slices.Backward(s.Cells) {
		cell := &s.Cells[i]
		if !hasContent(cell) {
			continue
		}
		if cell.Row != lastRow {
			e.fields, lastRow = e.fields+int64(cell.Column)+1, cell.Row
		}
		e.rows, e.columns = max(e.rows, cell.Row+1), max(e.columns, cell.Column+1)
		e.ascii = e.ascii && isASCII(cell.Value)
	}
	return e
}

func isASCII(value []byte) bool {
	if slices.Contains(value, '\\') {
		value = []byte(textOf(value))
	}
	return !slices.ContainsFunc(value, func(b byte) bool { return b >= utf8.RuneSelf })
}

type fieldWriter struct {
	sheet   *sheet.Sheet
	formats map[string]calendarFormat
}

func (w fieldWriter) text(cell *sheet.Cell) string {
	switch value := decode(cell.Value).(type) {
	case string:
		if looksLikeFormula(value) {
			return "'" + value
		}
		return value
	case float64:
		format := formatOf(w.sheet, cell)
		calendar, known := w.formats[format]
		if !known {
			calendar = parseCalendarFormat(format)
			w.formats[format] = calendar
		}
		if date, ok := calendar.formatDate(value); ok {
			return date
		}
		return string(cell.Value)
	case bool:
		return strings.ToUpper(string(cell.Value))
	case errorCode:
		return string(value)
	}
	return NotCalculated
}
