package sheetfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// A storedCell is what a <c> holds.
type storedCell struct {
	kind, value string
	rich        bool
	formula     string
	formulaTag  element
}

func readStoredCell(stream *xmlStream, e element) (c storedCell, err error) {
	c.kind = e.attr("t")
	err = stream.within(func(child element) (err error) {
		switch child.Name.Local {
		case "v":
			c.value, err = stream.text()
			c.value = unescapeText(c.value)
		case "is":
			c.value, c.rich, err = readString(stream)
		case "f":
			c.formula, err = stream.text()
			c.formula, c.formulaTag = unescapeText(c.formula), child
		}
		return err
	})
	return c, err
}

func (r *sheetReader) readCell(stream *xmlStream, e element) (err error) {
	r.column++
	if name := e.attr("r"); name != "" {
		r.column, r.row, err = excelize.CellNameToCoordinates(name)
	}
	if err != nil || min(r.row, r.column) < 1 || r.column > sheet.MaxColumns {
		return damaged(r.part, errors.New("a cell is outside the sheet"))
	}
	stored, err := readStoredCell(stream, e)
	if err != nil {
		return err
	}
	cell := sheet.Cell{Row: r.row - 1, Column: r.column - 1}
	style, err := r.styles.ofCell(e.attr("s"), r.sheet.Rows[cell.Row], r.sheet.Columns[cell.Column])
	if err != nil {
		return err
	}
	cell.Style, cell.Formula = style.own, r.formulaOf(stored)
	switch {
	case cell.Formula != "":
	case stored.kind == "e" && slices.Contains(errorCodes, errorCode(stored.value)):
		cell.Formula = stored.value // only a formula can be an error
	case stored.value != "":
		if cell.Value, err = r.valueOf(stored, style.isDate); err != nil {
			return damaged(r.part, fmt.Errorf("cell %s: %w", sheet.CellName(cell.Row, cell.Column), err))
		}
		if len(cell.Value) > sheet.MaxTextUnits && sheet.CheckCell(cell.Value) != nil {
			return tooLarge("%s has more than %d characters; shorten it", r.here(), sheet.MaxTextUnits)
		}
	}
	if !hasContent(&cell) && cell.Style == nil {
		return nil
	}
	r.sheet.Cells = append(r.sheet.Cells, cell)
	return r.used.spend(len(cell.Value) + len(cell.Formula))
}

func (r *sheetReader) here() place { return place{r.sheet.Name, r.row - 1, r.column - 1} }

func (r *sheetReader) valueOf(stored storedCell, isDate bool) (rawjson.Value, error) {
	switch text := strings.TrimSpace(stored.value); stored.kind {
	case "", "n":
		return r.numberOf(text, isDate)
	case "b":
		return encode(isTrue(text)), nil
	case "d":
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
			if t, err := time.Parse(layout, text); err == nil {
				return encode(daysOf(t)), nil
			}
		}
	case "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(r.strings) {
			return nil, errors.New("its text is missing")
		}
		return r.plainText(r.strings[index]), nil
	}
	return r.plainText(sharedString{encode(stored.value), stored.rich}), nil
}

func (r *sheetReader) plainText(text sharedString) rawjson.Value {
	if text.rich {
		r.remarks.addAt("Styles within a cell's text were not kept", r.here())
	}
	return text.value
}

func (r *sheetReader) numberOf(text string, isDate bool) (rawjson.Value, error) {
	number, ok := parseFinite(text)
	switch {
	case !ok:
		return nil, fmt.Errorf("%.20q is not a number", text)
	case isDate && r.from1904:
		return encode(number + days1904), nil
	case isDigits(text) && text[0] != '0':
		return rawjson.Value(text), nil
	}
	return encode(number), nil // the shortest digits of the same number: 0.1 for Excel's 0.10000000000000001
}

// formulaOf returns "" if the cell has none, or if its last result is worth more than a formula that would fail.
func (r *sheetReader) formulaOf(stored storedCell) string {
	tag, text := stored.formulaTag, stored.formula
	switch kind := tag.attr("t"); {
	case kind == "dataTable", kind == "array" && spansCells(tag.attr("ref")):
		r.remarks.addAt("Array formulas that fill several cells became their values", r.here())
		return ""
	case kind == "shared" && text != "":
		r.shared[tag.attr("si")] = newSharedFormula(text, r.row, r.column)
	case kind == "shared":
		origin, known := r.shared[tag.attr("si")]
		if !known {
			r.remarks.addAt("Copies of a formula that the file lacks became their values", r.here())
			return ""
		}
		text = origin.at(r.row, r.column)
	}
	formula, obstacle := r.formulas.convert(text, r.index)
	switch {
	case obstacle == "":
		return formula
	case stored.value == "" && stored.kind != "str" && sheet.Units(formula) <= sheet.MaxFormulaUnits:
		r.remarks.addAt("Formulas that "+obstacle+" will not work", r.here())
		return formula
	}
	r.remarks.addAt("Formulas that "+obstacle+" became their values", r.here())
	return ""
}

func spansCells(ref string) bool {
	area, _ := parseRange(ref)
	return area[0] != area[2] || area[1] != area[3]
}
