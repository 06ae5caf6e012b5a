package sheetfile

import (
	"regexp"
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
	for _, minus := range []string{"-", "\u2212"} {
		if rest, negative := strings.CutPrefix(text, minus); negative && n.sign == "" {
			n.sign, text = "-", rest
		}
	}
	if text == "" || !isDigits(text[:1]) {
		return n, false
	}
	n.whole = text
	if at := strings.IndexByte(text, decimal); at >= 0 {
		if n.whole, n.fraction = text[:at], text[at+1:]; !isDigits(n.fraction) {
			return n, false
		}
		// Without a fraction, digits in groups may as well be a telephone number.
		if !isDigits(n.whole) {
			for _, space := range []string{" ", "\u00a0", "\u202f"} {
				n.whole = strings.ReplaceAll(n.whole, space, string(otherMark(decimal)))
			}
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
	// proven is whether the file's own numbers have that mark, and none has the other.
	proven  bool
	dates   dateOrders
	styles  map[string]*sheet.Style // by format
	remarks *notes
}

func newFieldReader(decimal byte, found findings, delimiter byte, remarks *notes) *fieldReader {
	marks := found.marks
	r := &fieldReader{dates: found.dates, proven: (marks.points > 0) != (marks.commas > 0), decimal: decimal, named: decimal != 0, certain: true, styles: map[string]*sheet.Style{}, remarks: remarks}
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
	value, format, remark := r.parse(column, field)
	if remark != "" {
		r.remarks.addAt(remark, place{csvSheetName, row, column})
	}
	if format != "" && r.styles[format] == nil {
		r.styles[format] = &sheet.Style{Props: sheet.Props{"format": format}}
	}
	return sheet.Cell{Row: row, Column: column, Value: value, Style: r.styles[format]}
}

// unpadded drops the spaces that some files have after each delimiter, or use to align a column.
func unpadded(field string) string { return strings.Trim(field, " ") }

var (
	// Without its point and its sign, as in 1e5, it is more often a code.
	scientific = regexp.MustCompile(`^-?\d[.,](\d{1,14})[eE][+-]\d\d?$`)
	// decorated matches amounts and percentages, and the negative numbers of accounts.
	decorated = regexp.MustCompile(`^(-?\p{Sc} ?-?\d[\d.,]*|-?\d[\d.,]*\p{Zs}?[\p{Sc}%-]|\(\p{Sc}?\d[\d.,]*\))$`)
)

func (r *fieldReader) parse(column int, field string) (value rawjson.Value, format, remark string) {
	bare := unpadded(field)
	n, isNumber := parseNumeral(bare, r.decimal)
	_, isOtherwise := parseNumeral(bare, otherMark(r.decimal))
	switch {
	case isNumber && (r.named || r.isClear(n, bare, isOtherwise)):
		return n.value(), n.format(), ""
	case !r.named && (isNumber || isOtherwise):
		return encode(field), "", "Numbers whose decimal mark is unclear stay text; to read them, set `decimal` to point or comma"
	case bare == "TRUE" || bare == "FALSE":
		return encode(bare == "TRUE"), "", ""
	case field[0] == '\'' && looksLikeFormula(field):
		return encode(field[1:]), "", "The ' that marks text before =, +, - or @ was removed"
	case field[0] == '=' && looksLikeFormula(field):
		return encode(field), "", "Formulas in CSV stay text"
	}
	if days, format, ok := parseDate(bare); ok {
		return encode(days), format, ""
	}
	if days, format, ok := r.dates.read(column, bare); ok {
		return encode(days), format, ""
	}
	if ordersOf(bare) != 0 {
		return encode(field), "", "Dates stay text where their column does not show whether the day or the month comes first"
	}
	if m := scientific.FindStringSubmatch(bare); m != nil {
		return rawjson.Value(strings.Replace(bare, ",", ".", 1)), "0." + strings.Repeat("0", len(m[1])) + "E+00", ""
	}
	if decorated.MatchString(bare) {
		return encode(field), "", "Numbers with a currency, a percent sign, brackets or a minus behind them stay text"
	}
	return encode(field), "", ""
}

// isClear reports whether the file leaves a number only one meaning.
func (r *fieldReader) isClear(n numeral, text string, isOtherwise bool) bool {
	if n.fraction != "" {
		return r.certain || !isOtherwise
	}
	// Four groups may as well be a network address.
	return !n.grouped || r.proven && strings.Count(text, ".") < 3
}

// looksLikeFormula reports whether a spreadsheet might run text that it found in
// a CSV file. Leading apostrophes are passed over, so that adding one can be undone.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	return len(text) > 1 && strings.IndexByte("=+-@", text[0]) >= 0
}
