package sheetfile

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/sheet"
)

// A sheetWriter leaves the errors of its writes to the final Flush.
type sheetWriter struct {
	*bufio.Writer
	sheet    *sheet.Sheet
	styleIDs map[[3]*sheet.Style]int
}

func writeSheet(out io.Writer, s *sheet.Sheet, styleIDs map[[3]*sheet.Style]int) error {
	w := sheetWriter{bufio.NewWriter(out), s, styleIDs}
	w.printf(`%s<worksheet xmlns="%s">`, xml.Header, excelize.NameSpaceSpreadSheet.Value)
	w.view()
	w.columns()
	w.rows()
	if len(s.Merges) > 0 {
		w.printf(`<mergeCells>`)
		for _, area := range s.Merges {
			w.printf(`<mergeCell ref="%s:%s"/>`, sheet.CellName(area[0], area[1]), sheet.CellName(area[2], area[3]))
		}
		w.printf(`</mergeCells>`)
	}
	w.printf(`</worksheet>`)
	return w.Flush()
}

func (w sheetWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func (w sheetWriter) view() {
	if color, set := w.sheet.Props["color"].(string); set {
		w.printf(`<sheetPr><tabColor rgb="FF%s"/></sheetPr>`, strings.ToUpper(color[1:]))
	}
	w.printf(`<sheetViews><sheetView workbookViewId="0" showGridLines="%t">`, w.sheet.Props["hideGridlines"] != true)
	if rows, columns := min(w.sheet.FrozenRows, sheet.MaxRows-1), min(w.sheet.FrozenColumns, sheet.MaxColumns-1); rows+columns > 0 {
		pane := "bottomRight"
		if rows == 0 {
			pane = "topRight"
		} else if columns == 0 {
			pane = "bottomLeft"
		}
		w.printf(`<pane xSplit="%d" ySplit="%d" topLeftCell="%s" activePane="%s" state="frozen"/>`, columns, rows, sheet.CellName(rows, columns), pane)
	}
	w.printf(`</sheetView></sheetViews>`)
}

func sortedKeys[V any](byIndex map[int]V) []int { return slices.Sorted(maps.Keys(byIndex)) }

// usualPixels is the width of a column that has none of its own. XLSX reads a missing one as 0.
const usualPixels = 64

func (w sheetWriter) columns() {
	if len(w.sheet.Columns) == 0 {
		return
	}
	w.printf(`<cols>`)
	for _, index := range sortedKeys(w.sheet.Columns) {
		style := w.sheet.Columns[index]
		pixels, custom := propsOf(style)["width"].(float64)
		if !custom {
			pixels = usualPixels
		}
		w.printf(`<col min="%[1]d" max="%[1]d" width="%.4f" customWidth="%t" hidden="%t" style="%d"/>`,
			index+1, pixels/pixelsPerDigit, custom, propsOf(style)["hidden"] == true, w.styleIDs[[3]*sheet.Style{style}])
	}
	w.printf(`</cols>`)
}

func (w sheetWriter) rows() {
	w.printf(`<sheetData>`)
	for cells, styled := w.sheet.Cells, sortedKeys(w.sheet.Rows); len(cells)+len(styled) > 0; {
		var row int
		if len(styled) > 0 && (len(cells) == 0 || styled[0] <= cells[0].Row) {
			row, styled = styled[0], styled[1:]
		} else {
			row = cells[0].Row
		}
		w.beginRow(row)
		for ; len(cells) > 0 && cells[0].Row == row; cells = cells[1:] {
			w.cell(&cells[0])
		}
		w.printf(`</row>`)
	}
	w.printf(`</sheetData>`)
}

func (w sheetWriter) beginRow(row int) {
	style := w.sheet.Rows[row]
	w.printf(`<row r="%d"`, row+1)
	if id := w.styleIDs[[3]*sheet.Style{style}]; id != 0 {
		w.printf(` s="%d" customFormat="1"`, id)
	}
	if pixels, set := propsOf(style)["height"].(float64); set {
		w.printf(` ht="%.2f" customHeight="1"`, pixels/pixelsPerPoint)
	}
	if propsOf(style)["hidden"] == true {
		w.printf(` hidden="1"`)
	}
	w.printf(`>`)
}

func (w sheetWriter) cell(cell *sheet.Cell) {
	name, formula := sheet.CellName(cell.Row, cell.Column), ""
	if w.printf(`<c r="%s"`, name); w.styleIDs[stylesOf(w.sheet, cell)] != 0 {
		w.printf(` s="%d"`, w.styleIDs[stylesOf(w.sheet, cell)])
	}
	if cell.Formula != "" {
		tag := "<f>"
		if needsArrayMode(cell.Formula) {
			tag = `<f t="array" ref="` + name + `">`
		}
		formula = tag + escapeText(exportFormula(cell.Formula)) + "</f>"
	}
	switch value := decode(cell.Value).(type) {
	case string:
		if formula == "" {
			w.printf(` t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, escapeText(value))
		} else {
			w.printf(` t="str">%s<v xml:space="preserve">%s</v></c>`, formula, escapeText(value))
		}
	case float64:
		w.printf(`>%s<v>%s</v></c>`, formula, []byte(cell.Value))
	case bool:
		w.printf(` t="b">%s<v>%g</v></c>`, formula, numberOfBool(value))
	case errorCode:
		w.printf(` t="e">%s<v>%s</v></c>`, formula, string(value))
	default:
		w.printf(`>%s</c>`, formula)
	}
}
