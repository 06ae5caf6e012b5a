package sheetfile

import "github.com/collabhub/collabhub/internal/sheet"

// findFirst returns the position in a row or column of the first value that passes.
func findFirst(line *table, passes func(any) bool) (int, error) {
	for e := range line.entries() {
		if passes(e.value) {
			return e.row + e.column, nil
		}
	}
	return 0, errNotFound
}

// findSorted returns the position of the last value that has not gone past the
// one sought. The order is "<=" for a line that ascends and ">=" for one that descends.
func findSorted(line *table, sought any, order string) (position int, err error) {
	position, err = 0, errNotFound
	var previous any
	for e := range line.entries() {
		if isError(e.value) || typeRank(e.value) != typeRank(sought) {
			continue
		}
		if previous != nil {
			// Each spreadsheet's binary search would end somewhere else.
			if inOrder, err := holds(order, previous, e.value); err != nil || !inOrder {
				return 0, obstacle("look for the nearest value in a range that is not sorted")
			}
		}
		before, orderErr := holds(order, e.value, sought)
		if orderErr != nil {
			return 0, orderErr
		}
		if previous = e.value; before {
			position, err = e.row+e.column, nil
		}
	}
	return position, err
}

func (a *arguments) findByMode(line *table, sought any, exact int) (int, error) {
	if len(a.args) > exact && !a.condition(exact) {
		return findFirst(line, sameAs(sought))
	}
	return findSorted(line, emptyAs(sought, 0.0), "<=")
}

func verticalLookup(a *arguments) (any, error) {
	sought, t, column := a.scalar(0), a.table(1), a.integer(2)
	row, err := a.findByMode(t.part(0, 0, t.rows, 1), sought, 3)
	if err != nil {
		return nil, err
	}
	return cellOf(t, row, column-1)
}

func horizontalLookup(a *arguments) (any, error) {
	sought, t, row := a.scalar(0), a.table(1), a.integer(2)
	column, err := a.findByMode(t.part(0, 0, 1, t.columns), sought, 3)
	if err != nil {
		return nil, err
	}
	return cellOf(t, row-1, column)
}

func cellOf(t *table, row, column int) (any, error) {
	switch {
	case row < 0 || column < 0:
		return nil, errValue
	case row >= t.rows || column >= t.columns:
		return nil, errRef
	}
	return t.part(row, column, 1, 1), nil
}

func exactLookup(a *arguments) (any, error) {
	sought, line, results := a.scalar(0), a.table(1), a.table(2)
	if sought == nil || min(line.rows, line.columns) > 1 || !line.sameShape(results) {
		return nil, a.unsupported()
	}
	position, err := findFirst(line, func(value any) bool { return equal(sought, value) })
	switch {
	case err == nil:
		return cellOf(results, position%results.rows, position%results.columns)
	case a.given(3):
		return a.value(3), nil
	}
	return nil, err
}

func match(a *arguments) (any, error) {
	sought, line, mode := a.scalar(0), a.table(1), 1
	if len(a.args) > 2 {
		mode = a.integer(2)
	}
	position, err := 0, error(errNotFound)
	switch {
	case min(line.rows, line.columns) > 1:
	case mode == 0:
		position, err = findFirst(line, sameAs(sought))
	case mode > 0:
		position, err = findSorted(line, emptyAs(sought, 0.0), "<=")
	default:
		position, err = findSorted(line, emptyAs(sought, 0.0), ">=")
	}
	return float64(position + 1), err
}

func index(a *arguments) (any, error) {
	t, row, column := a.table(0), a.integer(1), a.integer(2)
	if len(a.args) == 2 && t.rows == 1 {
		row, column = 1, row
	}
	// 0 stands for all rows or columns.
	rows, columns := 1, 1
	if row == 0 {
		row, rows = 1, t.rows
	}
	if column == 0 {
		column, columns = 1, t.columns
	}
	if _, err := cellOf(t, row-1, column-1); err != nil {
		return nil, err
	}
	return t.part(row-1, column-1, rows, columns), nil
}

// area returns where the first argument is. Its cells are not read, so it may include the formula's own.
func (a *arguments) area() sheet.Range {
	if len(a.args) == 0 {
		return sheet.Range{a.cell.Row, a.cell.Column, a.cell.Row, a.cell.Column}
	}
	ref, isRef := a.args[0].(*sheet.Ref)
	if !isRef {
		a.fail(a.unsupported())
		return sheet.Range{}
	}
	return areaOf(ref)
}

func position(axis int) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		area := a.area()
		if area[axis] != area[axis+2] {
			return nil, errArray
		}
		return float64(area[axis] + 1), nil
	}
}

func length(axis int) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		area := a.area()
		return float64(area[axis+2] - area[axis] + 1), nil
	}
}
