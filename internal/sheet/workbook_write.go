package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// Parts yields the workbook as the parts of a new document. It first refuses
// anything that a write would, so that no import can store what no edit could.
func (w *Workbook) Parts(yield func(key string, value []byte) error) error {
	order, ids := make([]string, len(w.Sheets)), map[string]string{}
	for i, s := range w.Sheets {
		order[i] = "s" + strconv.Itoa(i+1)
		if _, taken := ids[FoldName(s.Name)]; taken || !IsName(s.Name) {
			return fmt.Errorf("%.40q cannot be the name of a sheet", s.Name)
		}
		ids[FoldName(s.Name)] = order[i]
	}
	if len(order) == 0 || len(order) > MaxSheets {
		return fmt.Errorf("a workbook has from 1 to %d sheets", MaxSheets)
	}
	writer := partWriter{yield: yield, sheetID: func(name string) string { return ids[FoldName(name)] }, styles: map[styleUse][]byte{}}
	for i, s := range w.Sheets {
		if err := writer.sheet(order[i], s); err != nil {
			return fmt.Errorf("sheet %q: %w", s.Name, err)
		}
	}
	return yield(OrderKey, rawjson.Marshal(order))
}

type partWriter struct {
	yield   func(key string, value []byte) error
	sheetID func(name string) string
	styles  map[styleUse][]byte
}

type styleUse struct {
	style       *Style
	row, column bool
}

func (w partWriter) sheet(id string, s *Sheet) error {
	props := s.Props.With(Props{"name": s.Name, "frozenRow": lastID(s.FrozenRows), "frozenColumn": lastID(s.FrozenColumns)})
	if err := SheetProperties.Check(props); err != nil {
		return err
	}
	grid, err := s.grid()
	if err == nil {
		err = w.yield(PartKey(id, Properties), props.Encode())
	}
	if err == nil && len(grid.Merges) > 0 {
		err = w.yield(PartKey(id, Merges), rawjson.Marshal(grid.Merges))
	}
	for index, style := range s.Rows {
		err = cmp.Or(err, w.style(grid, Key{Sheet: id, Row: index, Column: Whole}, style))
	}
	for index, style := range s.Columns {
		err = cmp.Or(err, w.style(grid, Key{Sheet: id, Row: Whole, Column: index}, style))
	}
	for i := 0; i < len(s.Cells) && err == nil; i++ {
		cell := &s.Cells[i]
		if err = w.cell(grid, Key{Sheet: id, Row: cell.Row, Column: cell.Column}, cell); err != nil {
			err = fmt.Errorf("cell %s: %w", CellName(cell.Row, cell.Column), err)
		}
	}
	return err
}

func lastID(count int) any {
	if count == 0 {
		return nil
	}
	return float64(count - 1)
}

func (s *Sheet) grid() (*Grid, error) {
	if len(s.Merges) > MaxMerges {
		return nil, fmt.Errorf("a sheet may have %d merges", MaxMerges)
	}
	for i, area := range s.Merges {
		if slices.ContainsFunc(s.Merges[:i], area.Overlaps) {
			return nil, fmt.Errorf("the merge at %s overlaps another", CellName(area[0], area[1]))
		}
	}
	grid, err := ParseGrid("", func(string) []byte { return nil })
	if err == nil {
		grid.SetMerges(s.Merges)
	}
	return grid, err
}

func (w partWriter) cell(grid *Grid, key Key, cell *Cell) error {
	value := cell.Value
	if cell.Formula != "" {
		value = rawjson.Marshal(formulaCell{FromA1(cell.Formula, w.sheetID)})
	}
	if value != nil {
		if _, _, live := grid.Locate(key); !live || grid.Covered(key.Row, key.Column) {
			return errOutside
		}
		if err := CheckCell(value); err != nil {
			return err
		}
		if err := w.yield(key.String(), value); err != nil {
			return err
		}
	}
	return w.style(grid, key, cell.Style)
}

var errOutside = fmt.Errorf("it is under a merge, or beyond %d rows and %d columns", MaxRows, MaxColumns)

func (w partWriter) style(grid *Grid, key Key, style *Style) error {
	if style == nil || len(style.Props) == 0 {
		return nil
	}
	if _, _, live := grid.Locate(key); !live {
		return errOutside
	}
	key.Style = true
	use := styleUse{style, key.Column == Whole, key.Row == Whole}
	if w.styles[use] == nil {
		if err := StyleSchema(key).Check(style.Props); err != nil {
			return err
		}
		w.styles[use] = style.Props.Encode()
	}
	return w.yield(key.String(), w.styles[use])
}
