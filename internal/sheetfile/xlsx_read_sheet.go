package sheetfile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/sheet"
)

const (
	pixelsPerPoint = 4.0 / 3
	// pixelsPerDigit is XLSX's unit of width, in its usual font.
	pixelsPerDigit = 7
	maxPixels      = 2000
)

// A sheetReader streams one worksheet.
type sheetReader struct {
	*workbookReader
	sheet *sheet.Sheet
	index int // among all of the file's sheets
	part  string
	// row and column are those last read, counted from 1. A file need not number the next.
	row, column int
	shared      map[string]sharedFormula
}

// lostElements name what is not kept, by its element in a worksheet.
var lostElements = map[string]string{
	"conditionalFormatting": "Conditional formats", "dataValidation": "Data validation rules", "hyperlink": "Links, apart from their text,",
	"autoFilter": "Filters", "sheetProtection": "Protections of sheets", "sparklineGroup": "Sparklines", "drawing": "Drawings",
	"oddHeader": "Page headers and footers", "oddFooter": "Page headers and footers",
}

func (r *sheetReader) read(ctx context.Context) error {
	r.shared = map[string]sharedFormula{}
	err := r.archive.eachElement(ctx, r.part, func(stream *xmlStream, e element) error {
		switch e.Name.Local {
		case "c":
			return r.readCell(stream, e)
		case "row":
			return r.readRow(e)
		case "col":
			return r.readColumns(e)
		case "mergeCell":
			r.readMerge(e.attr("ref"))
		case "customSheetViews": // they have panes of their own
			_, err := stream.text()
			return err
		case "oddHeader", "oddFooter":
			text, err := stream.text()
			if text != "" {
				r.remarks.add(lostElements[e.Name.Local] + " were not kept")
			}
			return err
		default:
			r.readSetting(e)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.tidyCells()
}

func (r *sheetReader) readSetting(e element) {
	switch name := e.Name.Local; {
	case name == "sheetView" && e.attr("showGridLines") != "" && !e.flag("showGridLines"):
		r.sheet.Props["hideGridlines"] = true
	case name == "pane" && strings.HasPrefix(e.attr("state"), "frozen"):
		r.sheet.FrozenRows = int(clamp(e.number("ySplit"), 0, sheet.MaxRows-1))
		r.sheet.FrozenColumns = int(clamp(e.number("xSplit"), 0, sheet.MaxColumns-1))
	case name == "tabColor":
		if color := r.styles.colorOf(e); color != "" {
			r.sheet.Props["color"] = color
		}
	case lostElements[name] != "":
		r.remarks.add(lostElements[name] + " were not kept")
	}
}

// number returns 0 for an attribute that is not one.
func (e element) number(name string) float64 {
	number, _ := parseFinite(e.attr(name))
	return number
}

func parseFinite(text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, false
	}
	return number, true
}

func clamp(n, low, high float64) float64 { return max(low, min(n, high)) }

func (r *sheetReader) readRow(e element) error {
	r.row, r.column = r.row+1, 0
	if e.attr("r") != "" {
		r.row = int(clamp(e.number("r"), 0, sheet.MaxRows+1))
	}
	if r.row < 1 || r.row > sheet.MaxRows {
		return damaged(r.part, errors.New("a row is outside the sheet"))
	}
	line := lineStyle{hidden: e.flag("hidden"), dimension: "height"}
	if e.flag("customFormat") {
		line.id = e.attr("s")
	}
	if e.flag("customHeight") { // other rows fit their content
		line.pixels = e.number("ht") * pixelsPerPoint
	}
	return r.setLines(r.sheet.Rows, r.row, r.row, line, e)
}

func (r *sheetReader) readColumns(e element) error {
	first, last := int(clamp(e.number("min"), 1, sheet.MaxColumns+1)), int(clamp(e.number("max"), 0, sheet.MaxColumns))
	line := lineStyle{id: e.attr("style"), hidden: e.flag("hidden"), dimension: "width"}
	if e.flag("customWidth") || e.attr("customWidth") == "" && last < sheet.MaxColumns { // or it repeats the default
		line.pixels = e.number("width") * pixelsPerDigit
	}
	return r.setLines(r.sheet.Columns, first, last, line, e)
}

func (r *sheetReader) setLines(lines map[int]*sheet.Style, first, last int, line lineStyle, e element) error {
	if e.number("outlineLevel") > 0 {
		r.remarks.add("Groups of rows and columns were not kept")
	}
	if line.pixels > 0 {
		line.pixels = clamp(math.Round(line.pixels), 1, maxPixels)
	}
	style, err := r.styles.ofLine(line)
	for number := first; number <= last && style != nil && err == nil; number++ {
		lines[number-1], err = style, r.used.spend(0)
	}
	return err
}

func (r *sheetReader) readMerge(ref string) {
	area, ok := parseRange(ref)
	switch {
	case ok && area[0] == area[2] && area[1] == area[3]:
	case len(r.sheet.Merges) == sheet.MaxMerges:
		r.remarks.add(fmt.Sprintf("Merges after a sheet's first %d were not kept", sheet.MaxMerges))
	case !ok || slices.ContainsFunc(r.sheet.Merges, area.Overlaps):
		r.remarks.add("Merges that overlap others or leave the sheet were not kept")
	default:
		r.sheet.Merges = append(r.sheet.Merges, area)
	}
}

// parseRange reads "A1:B2" or "A1".
func parseRange(ref string) (area sheet.Range, ok bool) {
	from, to, isRange := strings.Cut(ref, ":")
	if !isRange {
		to = from
	}
	left, top, fromErr := excelize.CellNameToCoordinates(from)
	right, bottom, toErr := excelize.CellNameToCoordinates(to)
	area = sheet.Range{min(top, bottom) - 1, min(left, right) - 1, max(top, bottom) - 1, max(left, right) - 1}
	return area, fromErr == nil && toErr == nil && min(area[0], area[1]) >= 0
}

// tidyCells puts the cells in order, and clears those under merges.
func (r *sheetReader) tidyCells() error {
	cells := r.sheet.Cells
	if !slices.IsSortedFunc(cells, byPosition) {
		slices.SortFunc(cells, byPosition)
	}
	grid := newGrid()
	grid.SetMerges(r.sheet.Merges)
	for i := range cells {
		cell := &cells[i]
		if i > 0 && byPosition(cells[i-1], *cell) == 0 {
			return damaged(r.part, fmt.Errorf("it has the cell %s twice", sheet.CellName(cell.Row, cell.Column)))
		}
		if hasContent(cell) && grid.Covered(cell.Row, cell.Column) {
			cell.Value, cell.Formula = nil, ""
			r.remarks.addAt("Content hidden under a merge was not kept", place{r.sheet.Name, cell.Row, cell.Column})
		}
	}
	r.sheet.Cells = slices.DeleteFunc(cells, func(cell sheet.Cell) bool { return !hasContent(&cell) && cell.Style == nil })
	return nil
}

// newGrid returns that of a new sheet, whose ids are indexes.
func newGrid() *sheet.Grid {
	grid, _ := sheet.ParseGrid("", func(string) []byte { return nil }) // there is nothing to parse
	return grid
}
