package sheetfile

import (
	"strings"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

const (
	// maxDigits is how many a spreadsheet's number keeps, and maxDecimals how many a format can show.
	maxDigits, maxDecimals = 15, 30
	// generalWidth is the longest number that a cell without a format shows in full.
	generalWidth = 11
)

// A numeral is a number as people write it.
type numeral struct {
	sign, whole, fraction string
	grouped               bool
}

// parseNumeral reads a number with this decimal mark, and the other mark between
// thousands. It refuses any whose digits a spreadsheet would not give back.
func parseNumeral(text string, decimal byte) (n numeral, ok bool) {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		n.sign, text = "-", rest
	}
	if text == "" || !isDigits(text[:1]) {
		return n, false
	}
	n.whole = text
	if at := strings.IndexByte(text, decimal); at >= 0 {
		if n.whole, n.fraction = text[:at], text[at+1:]; !isDigits(n.fraction) {
			return n, false
		}
	}
	if group := otherMark(decimal); strings.IndexByte(n.whole, group) >= 0 {
		for i := range len(n.whole) {
			if (n.whole[i] == group) != ((len(n.whole)-i)%4 == 0) {
				return n, false
			}
		}
		n.whole, n.grouped = strings.ReplaceAll(n.whole, string(group), ""), true
	}
	digits := len(n.whole) + len(n.fraction)
	if n.whole == "0" {
		digits = len(strings.TrimLeft(n.fraction, "0"))
	}
	leadingZero, negativeZero := n.whole[0] == '0' && n.whole != "0", digits == 0 && n.sign != ""
	return n, isDigits(n.whole) && !leadingZero && !negativeZero && digits <= maxDigits && len(n.fraction) <= maxDecimals
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

func (n numeral) value() rawjson.Value {
	value := append(append(make([]byte, 0, len(n.whole)+len(n.fraction)+2), n.sign...), n.whole...)
	if n.fraction != "" {
		value = append(append(value, '.'), n.fraction...)
	}
	return value
}

// format returns the number format that shows the digits as they were written, or "" if it takes none.
func (n numeral) format() string {
	format := "0"
	if n.grouped {
		format = "#,##0"
	} else if !strings.HasSuffix(n.fraction, "0") && len(n.whole)+len(n.fraction) < generalWidth {
		return ""
	}
	if n.fraction != "" {
		format += "." + strings.Repeat("0", len(n.fraction))
	}
	return format
}

// decimalMarks counts the fields that can only be read with one decimal mark: 1,5 but not 1,234.
type decimalMarks struct{ points, commas int }

func (m *decimalMarks) observe(field string) {
	withPoint, point := parseNumeral(field, '.')
	withComma, comma := parseNumeral(field, ',')
	switch {
	case point && !comma && withPoint.fraction != "":
		m.points++
	case comma && !point && withComma.fraction != "":
		m.commas++
	}
}

// A fieldReader gives fields their types.
type fieldReader struct {
	decimal byte
	// named is whether the caller named the decimal mark, and certain whether the file leaves no doubt of it.
	named, certain bool
	styles         map[string]*sheet.Style // by format
	remarks        *notes
}

func newFieldReader(decimal byte, marks decimalMarks, delimiter byte, remarks *notes) *fieldReader {
	r := &fieldReader{decimal: decimal, named: decimal != 0, certain: true, styles: map[string]*sheet.Style{}, remarks: remarks}
	switch {
	case r.named:
	case marks.commas > 0 && (marks.points == 0 || delimiter != ',' && marks.commas >= marks.points):
		r.decimal, r.certain = ',', marks.points == 0
	default:
		r.decimal, r.certain = '.', delimiter == ',' || marks.points > 0 && marks.commas == 0
	}
	return r
}

func (r *fieldReader) read(row, column int, field string) sheet.Cell {
	value, format, remark := r.parse(field)
	if remark != "" {
		r.remarks.addAt(remark, place{csvSheetName, row, column})
	}
	if format != "" && r.styles[format] == nil {
		r.styles[format] = &sheet.Style{Props: sheet.Props{"format": format}}
	}
	return sheet.Cell{Row: row, Column: column, Value: value, Style: r.styles[format]}
}

func (r *fieldReader) parse(field string) (value rawjson.Value, format, remark string) {
	n, isNumber := parseNumeral(field, r.decimal)
	_, isOtherwise := parseNumeral(field, otherMark(r.decimal))
	switch {
	// Groups alone may as well be an address or a version.
	case isNumber && (r.named || n.fraction == "" && !n.grouped || n.fraction != "" && (r.certain || !isOtherwise)):
		return n.value(), n.format(), ""
	case !r.named && (isNumber || isOtherwise):
		return encode(field), "", "Numbers whose decimal mark is unclear stay text; to read them, set `decimal` to point or comma"
	case field == "TRUE" || field == "FALSE":
		return encode(field == "TRUE"), "", ""
	case field[0] == '\'' && looksLikeFormula(field):
		return encode(field[1:]), "", "The ' that marks text before =, +, - or @ was removed"
	case field[0] == '=' && looksLikeFormula(field):
		return encode(field), "", "Formulas in CSV stay text"
	}
	if days, format, ok := parseDate(field); ok {
		return encode(days), format, ""
	}
	return encode(field), "", ""
}

// looksLikeFormula reports whether a spreadsheet might run text that it found in
// a CSV file. Leading apostrophes are passed over, so that adding one can be undone.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	return len(text) > 1 && strings.IndexByte("=+-@", text[0]) >= 0
}
