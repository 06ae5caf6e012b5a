package sheetfile

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/sheet"
)

var roomy = Limits{Cells: 2_000_000, UnpackedBytes: 256 << 20}

// cells are values by name. Text that begins with "=" is a formula.
type cells map[string]any

func newSheet(name string, content cells) *sheet.Sheet {
	s := &sheet.Sheet{Name: name, Props: sheet.Props{}, Rows: map[int]*sheet.Style{}, Columns: map[int]*sheet.Style{}}
	for cellName, value := range content {
		at, _ := parseRange(cellName)
		cell := sheet.Cell{Row: at[0], Column: at[1]}
		if text, _ := value.(string); strings.HasPrefix(text, "=") {
			cell.Formula = text[1:]
		} else {
			cell.Value = encode(value)
		}
		s.Cells = append(s.Cells, cell)
	}
	slices.SortFunc(s.Cells, byPosition)
	return s
}

func book(sheets ...*sheet.Sheet) *sheet.Workbook { return &sheet.Workbook{Sheets: sheets} }

func contentOf(s *sheet.Sheet) cells {
	content := cells{}
	for _, cell := range s.Cells {
		if name := sheet.CellName(cell.Row, cell.Column); cell.Formula != "" {
			content[name] = "=" + cell.Formula
		} else if cell.Value != nil {
			content[name] = decode(cell.Value)
		}
	}
	return content
}

func cellAt(s *sheet.Sheet, name string) *sheet.Cell {
	at, _ := parseRange(name)
	if i, found := slices.BinarySearchFunc(s.Cells, sheet.Cell{Row: at[0], Column: at[1]}, byPosition); found {
		return &s.Cells[i]
	}
	return &sheet.Cell{}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// expectNotes wants one note for each phrase, in any order.
func expectNotes(t testing.TB, notes []string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(notes, "\n"), phrase) {
			t.Errorf("no note says %q in %q", phrase, notes)
		}
	}
	if len(notes) != len(phrases) {
		t.Errorf("got the notes %q, want %d", notes, len(phrases))
	}
}

func expectError(t testing.TB, err error, phrase string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), phrase) {
		t.Errorf("got the error %v, want one that says %q", err, phrase)
	}
}

func expectStorable(t testing.TB, workbook *sheet.Workbook) {
	t.Helper()
	must(t, workbook.Parts(func(string, []byte) error { return nil }))
}

func calculate(t testing.TB, workbook *sheet.Workbook) []string {
	t.Helper()
	notes, err := Calculate(t.Context(), workbook)
	must(t, err)
	return notes
}

func csvOf(t testing.TB, s *sheet.Sheet) string {
	t.Helper()
	var out strings.Builder
	must(t, WriteCSV(&out, s))
	return out.String()
}

func xlsxOf(t testing.TB, workbook *sheet.Workbook) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, WriteXLSX(&out, workbook))
	return out.Bytes()
}

func readXLSX(t testing.TB, data []byte) (*sheet.Workbook, []string) {
	t.Helper()
	workbook, notes, err := ReadXLSX(t.Context(), data, roomy)
	must(t, err)
	expectStorable(t, workbook)
	return workbook, notes
}
