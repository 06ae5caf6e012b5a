package sheet

import (
	"errors"
	"slices"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// MaxMerges bounds the merges of a sheet, which every write to it looks through.
const MaxMerges = 10_000

// A Range is its top row, left column, bottom row and right column, all included.
type Range [4]int

// Contains is for a range of indexes.
func (r Range) Contains(row, column int) bool {
	return r[0] <= row && row <= r[2] && r[1] <= column && column <= r[3]
}

// Overlaps is for ranges of indexes.
func (r Range) Overlaps(other Range) bool {
	return r[0] <= other[2] && other[0] <= r[2] && r[1] <= other[3] && other[1] <= r[3]
}

func (r Range) single() bool { return r[0] == r[2] && r[1] == r[3] }

// A Grid is the structure of one sheet.
type Grid struct {
	Rows, Columns *Axis
	// Merges are ranges of live ids.
	Merges []Range
	// areas are the same as indexes.
	areas []Range
	// lastRow's merges are kept, because writes mostly go along a row.
	lastRow      int
	lastRowAreas []Range
}

// ParseGrid reads a sheet's structure. Get returns a part's value, or nil.
func ParseGrid(sheet string, get func(key string) []byte) (*Grid, error) {
	rows, rowsErr := ParseAxis(get(PartKey(sheet, Rows)), MaxRows)
	columns, columnsErr := ParseAxis(get(PartKey(sheet, Columns)), MaxColumns)
	var merges []Range
	var mergesErr error
	if stored := get(PartKey(sheet, Merges)); stored != nil {
		mergesErr = rawjson.Unmarshal(stored, &merges)
	}
	if err := errors.Join(rowsErr, columnsErr, mergesErr); err != nil {
		return nil, err
	}
	g := &Grid{Rows: rows, Columns: columns}
	g.SetMerges(merges)
	return g, nil
}

// Area returns what is left of a range of ids, as indexes.
func (g *Grid) Area(ids Range) (Range, bool) {
	top, bottom, hasRows := g.Rows.Span(ids[0], ids[2])
	left, right, hasColumns := g.Columns.Span(ids[1], ids[3])
	return Range{top, left, bottom, right}, hasRows && hasColumns
}

// Areas returns the merges as indexes.
func (g *Grid) Areas() []Range { return g.areas }

// SetMerges shrinks each range to what is live, and drops those that are one cell or none.
func (g *Grid) SetMerges(merges []Range) {
	g.Merges, g.areas, g.lastRow = nil, nil, -1
	for _, ids := range merges {
		if a, ok := g.Area(ids); ok && !a.single() {
			g.Merges = append(g.Merges, Range{g.Rows.ID(a[0]), g.Columns.ID(a[1]), g.Rows.ID(a[2]), g.Columns.ID(a[3])})
			g.areas = append(g.areas, a)
		}
	}
}

// Locate returns a key's indexes, Whole where it has no id, and whether its row and column are live.
func (g *Grid) Locate(k Key) (row, column int, live bool) {
	row, column, live = Whole, Whole, true
	if k.Row != Whole {
		row, live = g.Rows.Index(k.Row)
	}
	if k.Column != Whole && live {
		column, live = g.Columns.Index(k.Column)
	}
	return row, column, live
}

// Covered reports whether a merge hides the cell at these indexes.
func (g *Grid) Covered(row, column int) bool {
	if row != g.lastRow {
		g.lastRow, g.lastRowAreas = row, g.lastRowAreas[:0]
		for _, a := range g.areas {
			if a[0] <= row && row <= a[2] {
				g.lastRowAreas = append(g.lastRowAreas, a)
			}
		}
	}
	return slices.ContainsFunc(g.lastRowAreas, func(a Range) bool { return a.Contains(row, column) && (row != a[0] || column != a[1]) })
}
