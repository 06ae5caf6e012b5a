package sheetfile

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/sheet"
)

func readCSV(t testing.TB, text string, options CSVOptions) (*sheet.Sheet, []string) {
	t.Helper()
	workbook, notes, err := ReadCSV(t.Context(), []byte(text), options, roomy)
	must(t, err)
	expectStorable(t, workbook)
	return workbook.Sheets[0], notes
}

func TestReadCSV(t *testing.T) {
	for name, test := range map[string]struct {
		text    string
		options CSVOptions
		want    cells
		notes   []string
	}{
		"nothing":           {want: cells{}},
		"a BOM and CRLF":    {text: "\uFEFFa,b\r\n1,TRUE\r\n", want: cells{"A1": "a", "B1": "b", "A2": 1.0, "B2": true}},
		"tabs and CR":       {text: "a,b\tc\r1\t2", want: cells{"A1": "a,b", "B1": "c", "A2": 1.0, "B2": 2.0}},
		"empty rows":        {text: "\n\"a\n\nb\"\n\n,c", want: cells{"A2": "a\n\nb", "B4": "c"}},
		"a title":           {text: "Costs, May\na;b\n1,5;1.234,5", want: cells{"A1": "Costs, May", "A2": "a", "B2": "b", "A3": 1.5, "B3": 1234.5}},
		"a separator line":  {text: "sep=|\na|b", want: cells{"A1": "a", "B1": "b"}},
		"a bare quote":      {text: "5\" nail,2\nx,3", want: cells{"A1": `5" nail`, "B1": 2.0, "A2": "x", "B2": 3.0}},
		"spaced quotes":     {text: `a, "b, c"`, want: cells{"A1": "a", "B1": "b, c"}},
		"one column":        {text: "a\n1,5", want: cells{"A1": "a", "A2": 1.5}, notes: []string{"one column"}},
		"an unclear mark":   {text: "1,234;1.234", want: cells{"A1": "1,234", "B1": "1.234"}, notes: []string{"(Sheet1!A1 and 1 more)"}},
		"a named mark":      {text: "1,234;1.234", options: CSVOptions{Decimal: "comma"}, want: cells{"A1": 1.234, "B1": 1234.0}},
		"a named charset":   {text: "\x80 caf\xe9", options: CSVOptions{Charset: "windows-1252"}, want: cells{"A1": "€ café"}},
		"a named delimiter": {text: "a;b,c", options: CSVOptions{Delimiter: "comma"}, want: cells{"A1": "a;b", "B1": "c"}},
		"spaced fields":     {text: "a, b, c\n1, 2.5 , 2024-01-31", want: cells{"A1": "a", "B1": " b", "C1": " c", "A2": 1.0, "B2": 2.5, "C2": 45322.0}},
		"proven groups":     {text: "1.200;0,5;1\u00a0234,5;\u22122;1,5E-03", want: cells{"A1": 1200.0, "B1": 0.5, "C1": 1234.5, "D1": -2.0, "E1": 0.0015}},
		"other groups":      {text: "192.168.100.200;0,5;123 456", want: cells{"A1": "192.168.100.200", "B1": 0.5, "C1": "123 456"}, notes: []string{"unclear"}},
		"amounts":           {text: "$5;12%;(0.25);3-", want: cells{"A1": "$5", "B1": "12%", "C1": "(0.25)", "D1": "3-"}, notes: []string{"(Sheet1!A1 and 3 more)"}},
		"settled dates":     {text: "01.02.2024,1/2/2024,2024/01/31\n31.01.2024,1/31/2024 12:00,31 Jan 2024", want: cells{"A1": 45323.0, "B1": 45293.0, "C1": 45322.0, "A2": 45322.0, "B2": 45322.5, "C2": 45322.0}},
		"unsettled dates":   {text: "1/2/2024,31/1/2024\n3/4/2024,1/31/2024", want: cells{"A1": "1/2/2024", "B1": "31/1/2024", "A2": "3/4/2024", "B2": "1/31/2024"}, notes: []string{"the day or the month"}},
		"a date":            {text: "2024-01-31 12:00", want: cells{"A1": 45322.5}},
	} {
		t.Run(name, func(t *testing.T) {
			s, notes := readCSV(t, test.text, test.options)
			expect(t, "cells", contentOf(s), test.want)
			expectNotes(t, notes, test.notes...)
		})
	}
}

func TestCSVKeepsWhatWasTyped(t *testing.T) {
	for _, text := range []string{"007", "1234567890123456", "+4930", "1e5", "01/02/2024", "2023-02-29", "-0", " x", "1.2.3", "31/01/24", "12%", "=1+1"} {
		s, _ := readCSV(t, text, CSVOptions{})
		expect(t, text, s.Cells[0], sheet.Cell{Value: encode(text)})
	}
	for text, format := range map[string]string{"1.50": "0.00", "1.5": "", "123456789012345": "0", "2024-01-31": "yyyy-mm-dd"} {
		s, _ := readCSV(t, text, CSVOptions{})
		expect(t, "format", formatOf(s, &s.Cells[0]), format)
		expect(t, "export", csvOf(t, s), text+"\n")
	}
}

func TestCSVDatesLookAsTheyWereWritten(t *testing.T) {
	for text, format := range map[string]string{"31.01.2024": `dd\.mm\.yyyy`, "1/31/2024 9:30": "m/dd/yyyy h:mm", "31-Jan-2024": "dd-mmm-yyyy"} {
		s, _ := readCSV(t, text, CSVOptions{})
		expect(t, text, formatOf(s, &s.Cells[0]), format)
	}
}

func TestCSVRefusals(t *testing.T) {
	for text, phrase := range map[string]string{
		"caf\xe9": "--charset", "a\x00b\x00": "--charset", "a\n\"b\nc": "line 2", "first\nsecond\x00": "line 2 has a NUL", zipSignature: "import it as XLSX",
		"1,2,3,4": "too large", strings.Repeat(",", sheet.MaxColumns) + "x": "too large", strings.Repeat("x", 40_000): "too large",
	} {
		_, _, err := ReadCSV(t.Context(), []byte(text), CSVOptions{}, Limits{Cells: 3, UnpackedBytes: 1 << 20})
		expectError(t, err, phrase)
		expect(t, "is for size", errors.Is(err, ErrTooLarge), phrase == "too large")
	}
}

func TestWriteCSV(t *testing.T) {
	s := newSheet("S", cells{"A1": "@x", "B1": "=1/0", "C1": "=NOPE()", "A3": "é", "B3": "=0.1+0.2"})
	calculate(t, book(s))
	expect(t, "file", csvOf(t, s), "\uFEFF'@x,#DIV/0!,#NOT_CALCULATED\n,,\né,0.3,\n")
	expect(t, "size", len(csvOf(t, newSheet("S", cells{"XFD1048576": "x"}))), sheet.MaxRows+sheet.MaxColumns)
}

func randomText(random *rand.Rand) string {
	pieces := []string{"a", "é", "😀", " ", "\n", "\t", `"`, "'", ",", ";", "=", "-", "<", "&", "_x0041_", "_x005F", "\a"}
	var text strings.Builder
	for range 1 + random.IntN(4) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomSheet(seed uint64) *sheet.Sheet {
	s, random := newSheet("S", nil), rand.New(rand.NewPCG(seed, 0))
	for position := random.IntN(9); position < 80; position += 1 + random.IntN(6) {
		values := []any{randomText(random), randomText(random), float64(random.IntN(1e9)-5e8) / 1000, random.IntN(2) == 0}
		s.Cells = append(s.Cells, sheet.Cell{Row: position / 5, Column: position % 5, Value: encode(values[random.IntN(len(values))])})
	}
	return s
}

func TestValuesSurviveBothFormats(t *testing.T) {
	for seed := range uint64(60) {
		s := randomSheet(seed)
		fromCSV, _ := readCSV(t, csvOf(t, s), CSVOptions{Delimiter: "comma"})
		fromXLSX, _ := readXLSX(t, xlsxOf(t, book(s)))
		expect(t, "through CSV", contentOf(fromCSV), contentOf(s))
		expect(t, "through XLSX", fromXLSX.Sheets[0].Cells, s.Cells)
	}
}
