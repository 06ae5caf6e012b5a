package sheetfile

import (
	"context"
	"errors"
	"slices"

	"github.com/collabhub/collabhub/internal/sheet"
)

// An obstacle is why a formula has no result, worded to follow "Formulas that".
type obstacle string

func (o obstacle) Error() string { return string(o) }

const (
	errCycle      obstacle = "depend on themselves"
	errDependent  obstacle = "depend on one without a result"
	errSyntax     obstacle = "have a name, a list in braces or a mistake"
	errArray      obstacle = "work on whole ranges as arrays"
	errSpilled    obstacle = "read cells that an array formula may fill"
	errLocale     obstacle = "depend on a language's way to write numbers or order text"
	errOverBudget obstacle = "came after the limit on work"
)

const (
	// maxWork bounds the cells that all formulas may look at: some tens of seconds.
	maxWork = 2e9
	// maxDepth is how many formulas may wait for one another on the call stack.
	maxDepth = 100
)

// Calculate sets the Value of each formula to its result, or to nil if it cannot
// be sure of one, and the notes say why. It stops with the error of ctx.
func Calculate(ctx context.Context, workbook *sheet.Workbook) ([]string, error) {
	var formulas []*formula
	c := &calculator{ctx: ctx, sheets: map[string]*sheetValues{}}
	defer c.library.close()
	for _, s := range workbook.Sheets {
		values := &sheetValues{Sheet: s, settled: map[sheet.Range]*table{}}
		c.sheets[sheet.FoldName(s.Name)] = values
		formulas = append(formulas, values.findFormulas()...)
	}
	for _, f := range formulas {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.prepare()
	}
	var remarks notes
	for _, f := range formulas {
		c.settleChain(f)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.obstacle != nil {
			remarks.addAt("Formulas that "+f.obstacle.Error()+" were not calculated", place{f.sheet.Name, f.cell.Row, f.cell.Column})
		}
	}
	return remarks.list(), nil
}

type progress int

const (
	waiting progress = iota
	begun
	settled
)

type formula struct {
	sheet    *sheetValues
	cell     *sheet.Cell
	tree     expression
	progress progress
	// Once it is settled, it has one of these.
	result   any
	obstacle error
}

func (f *formula) prepare() {
	var parsed bool
	f.cell.Value = nil
	if f.tree, parsed = parse(f.cell.Formula); !parsed {
		f.progress, f.obstacle = settled, errSyntax
	}
	if !parsed && textMaySpill(f.cell.Formula) || parsed && maySpill(f.tree) {
		f.sheet.reserveSpill(f)
	}
}

type calculator struct {
	ctx     context.Context
	sheets  map[string]*sheetValues // by folded name
	library library
	// stack has the formulas that are being evaluated, the current one last.
	stack []*formula
	work  int64
}

// A detour gives up the formulas on the call stack until one that they need is settled.
type detour struct{ first *formula }

func (detour) Error() string { return "another formula must be calculated first" }

// settleChain follows references of any depth, with a call stack that stays short.
func (c *calculator) settleChain(f *formula) {
	for chain := []*formula{f}; len(chain) > 0; {
		last := chain[len(chain)-1]
		if next, ok := errors.AsType[detour](c.settle(last)); ok {
			last.progress, chain = begun, append(chain, next.first)
		} else {
			chain = chain[:len(chain)-1]
		}
	}
}

// settle fails only with a detour.
func (c *calculator) settle(f *formula) error {
	if f.progress == settled {
		return nil
	}
	if len(c.stack) == maxDepth {
		return detour{f}
	}
	f.progress, c.stack = begun, append(c.stack, f)
	result, err := c.scalar(f.tree)
	f.progress, c.stack = settled, c.stack[:len(c.stack)-1]
	if _, ok := errors.AsType[detour](err); ok {
		f.progress = waiting
		return err
	}
	if result, f.obstacle = catch(result, err); f.obstacle == nil {
		f.setResult(emptyAs(result, 0.0))
	}
	return nil
}

// setResult keeps all digits for other formulas, and gives the cell those that a spreadsheet shows.
func (f *formula) setResult(result any) {
	f.result, f.tree = result, nil
	if number, ok := result.(float64); ok {
		result = significant(number)
	}
	f.cell.Value = encode(result)
}

// resultOf returns what a formula gives to the current one, which refers to it.
func (c *calculator) resultOf(f *formula) (any, error) {
	if f.progress == begun {
		return nil, errCycle
	}
	if err := c.settle(f); err != nil {
		return nil, err
	}
	if f.obstacle != nil {
		return nil, errDependent
	}
	return f.result, nil
}

func (c *calculator) current() *formula { return c.stack[len(c.stack)-1] }

// charge counts work on this many cells.
func (c *calculator) charge(cells int) error {
	if c.work += int64(cells); c.work > maxWork {
		return errOverBudget
	}
	return c.ctx.Err()
}

// evaluate returns nil for nothing, a float64, a string, a bool or a *table. An errorCode is returned as the error.
func (c *calculator) evaluate(e expression) (any, error) {
	switch e := e.(type) {
	case *sheet.Ref:
		return c.read(e)
	case call:
		return c.call(e)
	case operation:
		return c.operate(e)
	}
	return raise(e)
}

// scalar evaluates to a single value.
func (c *calculator) scalar(e expression) (any, error) {
	value, err := c.evaluate(e)
	if err != nil {
		return nil, err
	}
	return single(value)
}

func single(value any) (any, error) {
	t, isTable := value.(*table)
	switch {
	case !isTable:
		return raise(value)
	case t.size() > 1:
		return nil, errArray
	}
	return raise(t.at(0, 0))
}

func (e errorCode) Error() string { return string(e) }

// raise turns a value that is an errorCode into an error, and catch turns it back.
func raise(value any) (any, error) {
	if code, ok := value.(errorCode); ok {
		return nil, code
	}
	return value, nil
}

func catch(value any, err error) (any, error) {
	if code, ok := errors.AsType[errorCode](err); ok {
		return code, nil
	}
	return value, err
}

func (c *calculator) read(ref *sheet.Ref) (*table, error) {
	values, area, err := c.locate(ref)
	if err != nil {
		return nil, err
	}
	if t := values.settled[area]; t != nil {
		return t, c.charge(t.count)
	}
	if slices.ContainsFunc(values.spills, func(s spill) bool { return s.from != c.current() && s.reaches(area) }) {
		return nil, errSpilled
	}
	t := values.table(area)
	if err := c.charge(t.count + len(t.data) + len(values.spills)); err != nil {
		return nil, err
	}
	for _, column := range t.data {
		for i := range column {
			if f, isFormula := column[i].value.(*formula); isFormula {
				result, err := c.resultOf(f)
				if err != nil {
					return nil, err
				}
				column[i].value = result
			}
		}
	}
	values.remember(area, t)
	return t, nil
}

func (c *calculator) locate(ref *sheet.Ref) (*sheetValues, sheet.Range, error) {
	values := c.current().sheet
	if ref.Sheet != "" {
		if values = c.sheets[ref.Sheet]; values == nil {
			return nil, sheet.Range{}, errSyntax
		}
	}
	return values, areaOf(ref), nil
}

func areaOf(ref *sheet.Ref) sheet.Range {
	to := ref.From
	if ref.To != nil {
		to = *ref.To
	}
	area := sheet.Range{ref.From[0], ref.From[1], to[0], to[1]}
	for axis, size := range [2]int{sheet.MaxRows, sheet.MaxColumns} {
		if area[axis] == sheet.Whole {
			area[axis], area[axis+2] = 0, size-1
		}
	}
	return area
}
