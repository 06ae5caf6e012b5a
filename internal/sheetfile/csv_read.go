package sheetfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/collabhub/collabhub/internal/sheet"
)

// CSVOptions settle what a file cannot say for itself. Each may be empty.
type CSVOptions struct {
	// Charset is a name such as "windows-1252" or "utf-16". The default is UTF-8.
	Charset string
	// Delimiter is "comma", "semicolon", "tab" or "pipe", or that character.
	Delimiter string
	// Decimal is "point" or "comma", or that character.
	Decimal string
}

const (
	byteOrderMark = "\uFEFF"
	csvSheetName  = "Sheet1"
)

var (
	delimiterNames = map[string]byte{"": 0, "comma": ',', ",": ',', "semicolon": ';', ";": ';', "tab": '\t', "\t": '\t', "pipe": '|', "|": '|'}
	decimalNames   = map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}
)

// ReadCSV returns a workbook of one sheet, and notes.
func ReadCSV(ctx context.Context, data []byte, options CSVOptions, limits Limits) (*sheet.Workbook, []string, error) {
	delimiter, known := delimiterNames[options.Delimiter]
	if !known {
		return nil, nil, fmt.Errorf("%.20q is not a delimiter; use comma, semicolon, tab or pipe", options.Delimiter)
	}
	decimal, known := decimalNames[options.Decimal]
	if !known {
		return nil, nil, fmt.Errorf("%.20q is not a decimal mark; use point or comma", options.Decimal)
	}
	if err := limits.checkSize(int64(len(data))); err != nil {
		return nil, nil, err
	}
	text, err := decodeText(data, options.Charset)
	if err != nil {
		return nil, nil, err
	}
	var remarks notes
	table := newCSVText(text, delimiter, decimal, &remarks)
	found, err := survey(ctx, table, limits)
	if err != nil {
		return nil, nil, err
	}
	fields := newFieldReader(decimal, found, table.delimiter, &remarks)
	s := &sheet.Sheet{Name: csvSheetName, Cells: make([]sheet.Cell, 0, found.cells)}
	err = table.eachField(ctx, func(row, column int, field string) error {
		s.Cells = append(s.Cells, fields.read(row, column, field))
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &sheet.Workbook{Sheets: []*sheet.Sheet{s}}, remarks.list(), nil
}

// decodeText returns UTF-8 with no byte order mark, whose lines end in "\n".
func decodeText(data []byte, charset string) ([]byte, error) {
	if bytes.HasPrefix(data, []byte(zipSignature)) || bytes.HasPrefix(data, []byte(compoundSignature)) {
		return nil, errors.New("this is a workbook or an archive, not CSV; import it as XLSX, or save it as CSV")
	}
	if charset != "" {
		encoding, err := htmlindex.Get(charset)
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a known charset; use a name such as windows-1252, shift_jis or utf-16", charset)
		}
		// The decoder of UTF-8 would replace the very bytes that must be refused.
		if name, _ := htmlindex.Name(encoding); name != "utf-8" {
			if data, err = encoding.NewDecoder().Bytes(data); err != nil || bytes.ContainsRune(data, utf8.RuneError) {
				return nil, fmt.Errorf("the file is not %s text; name the charset that it was saved in", name)
			}
		}
	}
	// UTF-16 has a NUL in every other byte, or so.
	if nul := bytes.IndexByte(data, 0); nul >= 0 && utf8.Valid(data) && bytes.Count(data, []byte{0})*8 < len(data) {
		return nil, fmt.Errorf("line %d has a NUL character, which a cell cannot hold; remove it", bytes.Count(data[:nul], []byte("\n"))+1)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text; save it as CSV UTF-8, or name its charset, " +
			"such as windows-1252 or utf-16, with `charset` in the Content-Type or with `--charset`")
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data, nil
}

type findings struct {
	cells int
	marks decimalMarks
	dates dateOrders
}

// survey goes through the file without keeping anything, so that a refusal costs no memory.
func survey(ctx context.Context, t csvText, limits Limits) (findings, error) {
	used, marks, dates := budget{Limits: limits}, decimalMarks{}, dateOrders{}
	err := t.eachField(ctx, func(row, column int, field string) error {
		switch {
		case row >= sheet.MaxRows:
			return tooLarge("the file has more than %d rows; split it", sheet.MaxRows)
		case len(field) > sheet.MaxTextUnits && sheet.Units(field) > sheet.MaxTextUnits:
			return tooLarge("cell %s has more than %d characters; shorten it", sheet.CellName(row, column), sheet.MaxTextUnits)
		}
		marks.observe(unpadded(field))
		dates.observe(column, unpadded(field))
		return used.spend(len(field))
	})
	return findings{used.cells, marks, dates}, err
}
