package sheetfile

import (
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/sheet"
)

// In the editor, a formula whose result is an array fills the empty cells below
// and beside it. Those values are not stored, so here they must not pass for empty.

// A spill is the most that a formula could fill.
type spill struct {
	from *formula
	area sheet.Range
}

func (s spill) reaches(area sheet.Range) bool { return s.area.Overlaps(area) }

// reserveSpill ends at the first content in each direction, which would block a larger array.
func (s *sheetValues) reserveSpill(f *formula) {
	row, column := f.cell.Row, f.cell.Column
	area := sheet.Range{row, column, sheet.MaxRows - 1, sheet.MaxColumns - 1}
	if below := s.table(sheet.Range{row + 1, column, area[2], column}); below.count > 0 {
		area[2] = below.data[0][0].row - 1
	}
	if beside := s.table(sheet.Range{row, column + 1, row, area[3]}); beside.count > 0 {
		area[3] = beside.data[0][0].column - 1
	}
	if area[2] > row || area[3] > column {
		s.spills = append(s.spills, spill{f, area})
	}
}

var (
	// arrayMakers can return an array though they are given none.
	arrayMakers = setOf(`SEQUENCE RANDARRAY MUNIT MAKEARRAY TEXTSPLIT REGEXEXTRACT OFFSET INDIRECT EXPAND HSTACK VSTACK`)
	// reducers return one value whatever they are given.
	reducers = setOf(`SUM AVERAGE MIN MAX COUNT COUNTA COUNTBLANK PRODUCT SUMPRODUCT AND OR XOR CONCAT TEXTJOIN ROWS COLUMNS SUBTOTAL
		MEDIAN STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P VARP SUMSQ GEOMEAN MODE AVERAGEA NPV IRR XIRR XNPV CORREL SLOPE INTERCEPT`)
	// rangeArguments are the positions at which other functions take a range and still return one value.
	rangeArguments = map[string]func(position int) bool{
		"VLOOKUP": at(1), "HLOOKUP": at(1), "MATCH": at(1), "LOOKUP": at(1, 2), "XLOOKUP": at(1, 2), "INDEX": at(0),
		"COUNTIF": at(0), "SUMIF": at(0, 2), "AVERAGEIF": at(0, 2), "COUNTIFS": func(i int) bool { return i%2 == 0 },
		"SUMIFS": firstAndOdd, "AVERAGEIFS": firstAndOdd, "MINIFS": firstAndOdd, "MAXIFS": firstAndOdd, //nolint:misspell // a function's name
		"LARGE": at(0), "SMALL": at(0), "PERCENTILE": at(0), "PERCENTILE.INC": at(0), "QUARTILE": at(0), "QUARTILE.INC": at(0),
		"RANK": at(1), "RANK.EQ": at(1), "NETWORKDAYS": at(2), "WORKDAY": at(2),
	}
)

func at(positions ...int) func(int) bool {
	return func(position int) bool { return slices.Contains(positions, position) }
}

func firstAndOdd(position int) bool { return position == 0 || position%2 == 1 }

// maySpill reports whether an expression's result could be an array.
func maySpill(e expression) bool {
	switch e := e.(type) {
	case *sheet.Ref:
		return e.To != nil && (*e.To != e.From || slices.Contains(e.From[:], sheet.Whole))
	case operation:
		return maySpill(e.left) || maySpill(e.right)
	case call:
		if arrayMakers[e.name] || returnsLine(e) {
			return true
		}
		for i, arg := range e.args {
			if takesRange := rangeArguments[e.name]; !reducers[e.name] && (takesRange == nil || !takesRange(i)) && maySpill(arg) {
				return true
			}
		}
	}
	return false
}

// returnsLine reports whether a lookup is written so as to return a whole row or column.
func returnsLine(e call) bool {
	isBlock := func(arg expression) bool {
		ref, isRef := arg.(*sheet.Ref)
		return !isRef || areaOf(ref)[0] != areaOf(ref)[2] && areaOf(ref)[1] != areaOf(ref)[3]
	}
	switch {
	case e.name == "XLOOKUP" && len(e.args) > 2:
		return isBlock(e.args[2])
	case e.name == "INDEX" && len(e.args) > 1:
		return len(e.args) == 2 && isBlock(e.args[0]) || slices.ContainsFunc(e.args, func(arg expression) bool { return arg == nil || arg == 0.0 })
	}
	return false
}

// textMaySpill is maySpill for a formula that does not parse.
func textMaySpill(formula string) bool { return strings.ContainsAny(formula, ":{(") }

// needsArrayMode reports whether Excel would reduce a range in the formula to
// one cell, where the editor does not, unless the file marks it as an array formula.
func needsArrayMode(formula string) bool {
	if !strings.Contains(formula, ":") {
		return false
	}
	tree, parsed := parse(formula)
	return parsed && hasArrayStep(tree)
}

func hasArrayStep(e expression) bool {
	switch e := e.(type) {
	case operation:
		return maySpill(e) || hasArrayStep(e.left) || hasArrayStep(e.right)
	case call:
		return e.name == "IF" && len(e.args) > 0 && maySpill(e.args[0]) || e.name != "SUMPRODUCT" && slices.ContainsFunc(e.args, hasArrayStep)
	}
	return false
}
