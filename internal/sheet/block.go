package sheet

import (
	"iter"
	"strings"
)

// A Block is the cells where some rows and columns of a sheet cross, by their ids.
type Block struct{ Rows, Columns []Run }

// Everywhere returns the block of all live cells.
func (g *Grid) Everywhere() Block {
	return g.Block(Range{0, 0, g.Rows.Len() - 1, g.Columns.Len() - 1})
}

// Block returns the cells in a range of indexes.
func (g *Grid) Block(area Range) Block {
	return Block{g.Rows.liveRuns(area[0], area[2]), g.Columns.liveRuns(area[1], area[3])}
}

func (a *Axis) liveRuns(first, last int) (runs []Run) {
	for i, r := range a.runs {
		if from, end := max(first, a.before[i]), min(last+1, a.before[i+1]); from < end {
			runs = append(runs, Run{r[0] + from - a.before[i], end - from})
		}
	}
	return runs
}

// Size returns how many keys Keys yields.
func (b Block) Size() int64 { return 2 * (count(b.Rows) + 1) * (count(b.Columns) + 1) }

func count(runs []Run) (n int64) {
	for _, r := range runs {
		n += int64(r.size())
	}
	return n
}

// Keys yields every key that the block's cells, rows and columns could have, and some that none can.
func (b Block) Keys(sheet string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range wholeAndEach(b.Rows) {
			for column := range wholeAndEach(b.Columns) {
				style := Key{Sheet: sheet, Row: row, Column: column, Style: true}.String()
				if !yield(style) || !yield(strings.TrimSuffix(style, ":style")) {
					return
				}
			}
		}
	}
}

func wholeAndEach(runs []Run) iter.Seq[int] {
	return func(yield func(int) bool) {
		more := yield(Whole)
		for _, r := range runs {
			for id := r[0]; more && id < r.end(); id++ {
				more = yield(id)
			}
		}
	}
}
