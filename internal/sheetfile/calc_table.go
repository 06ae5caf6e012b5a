package sheetfile

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/collabhub/collabhub/internal/sheet"
)

// An entry is a cell that is not empty. Its value is a *formula until that has a result.
type entry struct {
	row, column int
	value       any
}

// sheetValues holds a sheet by columns, so that a range costs only what is in it.
type sheetValues struct {
	*sheet.Sheet
	columns [][]entry // those that have any, in order; nil until one is needed
	// formulas are in the order of the sheet's cells.
	formulas []*formula
	// settled has large ranges whose formulas all have results.
	settled map[sheet.Range]*table
	spills  []spill
}

func (s *sheetValues) findFormulas() []*formula {
	for i := range s.Cells {
		if s.Cells[i].Formula != "" {
			s.formulas = append(s.formulas, &formula{sheet: s, cell: &s.Cells[i]})
		}
	}
	return s.formulas
}

func (s *sheetValues) index() {
	byColumn, formulas := map[int][]entry{}, s.formulas
	for i := range s.Cells {
		switch cell := &s.Cells[i]; {
		case cell.Formula != "":
			byColumn[cell.Column], formulas = append(byColumn[cell.Column], entry{cell.Row, cell.Column, formulas[0]}), formulas[1:]
		case cell.Value != nil:
			byColumn[cell.Column] = append(byColumn[cell.Column], entry{cell.Row, cell.Column, decode(cell.Value)})
		}
	}
	s.columns = [][]entry{}
	for _, column := range sortedKeys(byColumn) {
		s.columns = append(s.columns, byColumn[column])
	}
}

func (s *sheetValues) table(area sheet.Range) *table {
	if s.columns == nil {
		s.index()
	}
	return cut(s.columns, area)
}

const (
	minRemembered = 64   // cells
	maxRemembered = 1024 // ranges
)

func (s *sheetValues) remember(area sheet.Range, t *table) {
	if len(s.settled) == maxRemembered {
		clear(s.settled)
	}
	if t.count >= minRemembered {
		s.settled[area] = t
	}
}

// A table is a range's values. It shares them with the sheet.
type table struct {
	top, left, rows, columns int
	data                     [][]entry // the columns that have any
	count                    int
}

func cut(columns [][]entry, area sheet.Range) *table {
	t := &table{top: area[0], left: area[1], rows: area[2] - area[0] + 1, columns: area[3] - area[1] + 1}
	for _, column := range columns[firstColumn(columns, area[1]):firstColumn(columns, area[3]+1)] {
		if part := column[firstRow(column, area[0]):firstRow(column, area[2]+1)]; len(part) > 0 {
			t.data, t.count = append(t.data, part), t.count+len(part)
		}
	}
	return t
}

func firstColumn(columns [][]entry, from int) int {
	return sort.Search(len(columns), func(i int) bool { return columns[i][0].column >= from })
}

func firstRow(column []entry, from int) int {
	return sort.Search(len(column), func(i int) bool { return column[i].row >= from })
}

func tableOf(value any) *table {
	if t, ok := value.(*table); ok {
		return t
	}
	if value == nil {
		return &table{rows: 1, columns: 1}
	}
	return &table{rows: 1, columns: 1, data: [][]entry{{{value: value}}}, count: 1}
}

func (t *table) size() int64 { return int64(t.rows) * int64(t.columns) }

func (t *table) sameShape(other *table) bool {
	return t.rows == other.rows && t.columns == other.columns
}

// part takes a position within the table, from 0, and a size.
func (t *table) part(row, column, rows, columns int) *table {
	return cut(t.data, sheet.Range{t.top + row, t.left + column, t.top + row + rows - 1, t.left + column + columns - 1})
}

func (t *table) at(row, column int) any {
	if i := firstColumn(t.data, t.left+column); i < len(t.data) && t.data[i][0].column == t.left+column {
		if entries, j := t.data[i], firstRow(t.data[i], t.top+row); j < len(entries) && entries[j].row == t.top+row {
			return entries[j].value
		}
	}
	return nil
}

// entries yields the cells that are not empty, column by column, with positions from 0.
func (t *table) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, column := range t.data {
			for _, e := range column {
				if !yield(entry{e.row - t.top, e.column - t.left, e.value}) {
					return
				}
			}
		}
	}
}

// inReadingOrder yields them row by row.
func (t *table) inReadingOrder() iter.Seq[entry] {
	if len(t.data) < 2 {
		return t.entries()
	}
	return slices.Values(slices.SortedFunc(t.entries(), func(a, b entry) int { return cmp.Or(a.row-b.row, a.column-b.column) }))
}
