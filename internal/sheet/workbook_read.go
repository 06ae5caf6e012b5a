package sheet

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// ReadWorkbook returns a document's parts by position.
func ReadWorkbook(parts iter.Seq2[string, []byte]) (*Workbook, error) {
	structure := map[string][]byte{}
	for key, value := range parts {
		if strings.Count(key, ":") < 2 {
			structure[key] = value
		}
	}
	r := partReader{sheets: map[string]*placed{}, styles: map[string]*Style{}}
	order, err := ParseOrder(structure[OrderKey])
	workbook := &Workbook{}
	for i := 0; i < len(order) && err == nil; i++ {
		r.sheets[order[i]], err = place(order[i], func(key string) []byte { return structure[key] })
		workbook.Sheets = append(workbook.Sheets, &r.sheets[order[i]].Sheet)
	}
	for key, value := range parts {
		if err != nil {
			return nil, err
		}
		if k, ok := ParseKey(key); ok && r.sheets[k.Sheet] != nil {
			err = r.read(k, value)
		}
	}
	for _, s := range workbook.Sheets {
		s.Cells = joinCells(s.Cells)
	}
	return workbook, err
}

type placed struct {
	Sheet
	grid *Grid
}

func place(id string, get func(string) []byte) (*placed, error) {
	p := &placed{Sheet: Sheet{Rows: map[int]*Style{}, Columns: map[int]*Style{}}}
	props, err := ParseProps(get(PartKey(id, Properties)))
	if err == nil {
		p.grid, err = ParseGrid(id, get)
	}
	if err != nil {
		return p, err
	}
	p.Name, _ = props["name"].(string)
	p.FrozenRows, p.FrozenColumns = countUpTo(p.grid.Rows, props["frozenRow"]), countUpTo(p.grid.Columns, props["frozenColumn"])
	p.Props, p.Merges = props.With(Props{"name": nil, "frozenRow": nil, "frozenColumn": nil}), p.grid.Areas()
	return p, nil
}

func countUpTo(axis *Axis, id any) int {
	last, set := id.(float64)
	index, live := axis.Index(int(last))
	switch {
	case !set:
		return 0
	case live:
		return index + 1
	}
	return index
}

type partReader struct {
	sheets map[string]*placed
	styles map[string]*Style // by their stored form
}

func (r partReader) read(k Key, value rawjson.Value) error {
	s := r.sheets[k.Sheet]
	row, column, live := s.grid.Locate(k)
	if !live {
		return nil
	}
	if row >= MaxRows || column >= MaxColumns {
		return fmt.Errorf("inserts have pushed a cell of %q beyond the %d rows and %d columns that a file can have; delete some", s.Name, MaxRows, MaxColumns)
	}
	cell := Cell{Row: row, Column: column}
	switch {
	case k.Style:
		if cell.Style = r.styles[string(value)]; cell.Style == nil {
			props, err := ParseProps(value)
			if err != nil {
				return err
			}
			cell.Style = &Style{props}
			r.styles[string(value)] = cell.Style
		}
	case value.Kind() == jsontext.KindBeginObject:
		formula, err := ParseFormula(value)
		if err != nil {
			return err
		}
		cell.Formula = formula.A1(func(id string) (string, *Grid) {
			if target := r.sheets[cmp.Or(id, k.Sheet)]; target != nil {
				return target.Name, target.grid
			}
			return "", nil
		})
	default:
		cell.Value = value
	}

	switch {
	case column == Whole:
		s.Rows[row] = cell.Style
	case row == Whole:
		s.Columns[column] = cell.Style
	default:
		s.Cells = append(s.Cells, cell)
	}
	return nil
}

// joinCells sorts cells, and makes one of each content and its style.
func joinCells(cells []Cell) []Cell {
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	joined := cells[:0]
	for _, cell := range cells {
		last := len(joined) - 1
		switch {
		case last < 0 || joined[last].Row != cell.Row || joined[last].Column != cell.Column:
			joined = append(joined, cell)
		case cell.Style != nil:
			joined[last].Style = cell.Style
		default:
			joined[last].Value, joined[last].Formula = cell.Value, cell.Formula
		}
	}
	return joined
}
