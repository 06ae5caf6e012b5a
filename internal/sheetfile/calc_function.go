package sheetfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/collabhub/collabhub/internal/sheet"
)

// The functions that choose between arguments or look through ranges are
// evaluated here. Excelize loses errors and types in them, so that it counts
// text as more than 5, and it reads every cell of a range again for each call.

type function struct {
	minArgs, maxArgs int
	evaluate         func(*arguments) (any, error)
}

const many = 255

var functions = map[string]function{
	"IF": {2, 3, ifThen}, "IFS": {2, many, ifs}, "SWITCH": {3, many, switchOn}, "CHOOSE": {2, many, choose},
	"IFERROR": {2, 2, recovering(isError)}, "IFNA": {2, 2, recovering(isNotFound)},
	"AND": {1, many, logical(func(trues, all int) bool { return trues == all })},
	"OR":  {1, many, logical(func(trues, _ int) bool { return trues > 0 })},
	"XOR": {1, many, logical(func(trues, _ int) bool { return trues%2 == 1 })},
	"NOT": {1, 1, func(a *arguments) (any, error) { return !a.condition(0), nil }},

	"TRUE": {0, 0, constant(true)}, "FALSE": {0, 0, constant(false)}, "NA": {0, 0, constant(errNotFound)},
	"ISERROR": {1, 1, test(isError)}, "ISNA": {1, 1, test(isNotFound)},
	"ISERR":    {1, 1, test(func(value any) bool { return isError(value) && !isNotFound(value) })},
	"ISNUMBER": {1, 1, test(is[float64])}, "ISTEXT": {1, 1, test(is[string])}, "ISLOGICAL": {1, 1, test(is[bool])},
	"ISBLANK": {1, 1, test(func(value any) bool { return value == nil })},
	"VALUE":   {1, 1, func(a *arguments) (any, error) { return toNumber(a.text(0)) }},
	"CONCAT":  {1, many, concat}, "CONCATENATE": {1, many, concatenate}, "TEXTJOIN": {3, many, textJoin},

	"SUM": {1, many, aggregate(total.sum)}, "AVERAGE": {1, many, aggregate(total.mean)},
	"MIN": {1, many, aggregate(total.least)}, "MAX": {1, many, aggregate(total.greatest)},
	"COUNT": {1, many, counting(is[float64])}, "COUNTA": {1, many, counting(is[any])}, "COUNTBLANK": {1, 1, countBlank},
	"SUMPRODUCT": {1, many, sumProduct},
	"COUNTIF":    {2, 2, countIfs}, "COUNTIFS": {2, many, countIfs},
	"SUMIF": {2, 3, aggregateIf(total.sum)}, "AVERAGEIF": {2, 3, aggregateIf(total.mean)},
	"SUMIFS": {3, many, aggregateIfs(total.sum)}, "AVERAGEIFS": {3, many, aggregateIfs(total.mean)}, //nolint:misspell // a function's name
	"MINIFS": {3, many, aggregateIfs(total.least)}, "MAXIFS": {3, many, aggregateIfs(total.greatest)},

	"VLOOKUP": {3, 4, verticalLookup}, "HLOOKUP": {3, 4, horizontalLookup}, "XLOOKUP": {3, 4, exactLookup},
	"MATCH": {2, 3, match}, "INDEX": {2, 3, index},
	"ROW": {0, 1, position(0)}, "COLUMN": {0, 1, position(1)}, "ROWS": {1, 1, length(0)}, "COLUMNS": {1, 1, length(1)},
}

// An evaluator is a calculator as functions see it.
type evaluator interface {
	evaluate(expression) (any, error)
	charge(cells int) error
}

// arguments evaluates a call's arguments as they are asked for. After the first
// failure, which becomes the call's own, it returns empty values.
type arguments struct {
	call
	evaluator evaluator
	cell      *sheet.Cell
	err       error
}

func (c *calculator) call(e call) (any, error) {
	a := &arguments{call: e, evaluator: c, cell: c.current().cell}
	f, own := functions[e.name]
	if !own {
		return c.library.call(a)
	}
	if len(e.args) < f.minArgs || len(e.args) > f.maxArgs {
		return nil, a.unsupported()
	}
	result, err := f.evaluate(a)
	return result, cmp.Or(a.err, err)
}

func (a *arguments) unsupported() error {
	return obstacle(fmt.Sprintf("use %.40s in this way", a.name))
}

func (a *arguments) fail(err error) { a.err = cmp.Or(a.err, err) }

func (a *arguments) given(i int) bool { return i < len(a.args) && a.args[i] != nil }

// caught returns an argument that may be a table or an errorCode.
func (a *arguments) caught(i int) any {
	if a.err != nil || !a.given(i) {
		return nil
	}
	value, err := catch(a.evaluator.evaluate(a.args[i]))
	if a.fail(err); err != nil {
		return nil
	}
	return value
}

// value returns an argument that may be a table.
func (a *arguments) value(i int) any {
	value, err := raise(a.caught(i))
	a.fail(err)
	return value
}

// outcome returns an argument that may be an errorCode.
func (a *arguments) outcome(i int) any {
	value, err := catch(single(a.caught(i)))
	a.fail(err)
	return value
}

func (a *arguments) scalar(i int) any {
	value, err := raise(a.outcome(i))
	a.fail(err)
	return value
}

func convert[T any](a *arguments, i int, to func(any) (T, error)) T {
	value, err := to(a.scalar(i))
	a.fail(err)
	return value
}

func (a *arguments) number(i int) float64 { return convert(a, i, toNumber) }
func (a *arguments) text(i int) string    { return convert(a, i, toText) }
func (a *arguments) condition(i int) bool { return convert(a, i, toBool) }
func (a *arguments) table(i int) *table   { return tableOf(a.value(i)) }
func (a *arguments) integer(i int) int    { return int(clamp(a.number(i), math.MinInt32, math.MaxInt32)) }

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isError(value any) bool    { return is[errorCode](value) }
func isNotFound(value any) bool { return value == errNotFound }

func constant(value any) func(*arguments) (any, error) {
	return func(*arguments) (any, error) { return raise(value) }
}

func test(passes func(any) bool) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) { return passes(a.outcome(0)), nil }
}

func ifThen(a *arguments) (any, error) {
	switch {
	case a.condition(0):
		return a.value(1), nil
	case len(a.args) == 2:
		return false, nil
	}
	return a.value(2), nil
}

func ifs(a *arguments) (any, error) {
	for i := 0; i+1 < len(a.args); i += 2 {
		if a.condition(i) {
			return a.value(i + 1), nil
		}
	}
	return nil, errNotFound
}

func switchOn(a *arguments) (any, error) {
	subject := a.scalar(0)
	for i := 1; i+1 < len(a.args); i += 2 {
		if label := a.scalar(i); equal(emptyAs(subject, label), emptyAs(label, subject)) {
			return a.value(i + 1), nil
		}
	}
	if len(a.args)%2 == 0 {
		return a.value(len(a.args) - 1), nil
	}
	return nil, errNotFound
}

func choose(a *arguments) (any, error) {
	if i := a.integer(0); i >= 1 && i < len(a.args) {
		return a.value(i), nil
	}
	return nil, errValue
}

func recovering(from func(any) bool) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		if value := a.outcome(0); !from(value) {
			return raise(value)
		}
		return a.value(1), nil
	}
}

func logical(decide func(trues, all int) bool) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		trues, all := 0, 0
		for i := range a.args {
			value := a.value(i)
			if is[string](value) {
				return nil, a.unsupported()
			}
			for e := range tableOf(value).entries() {
				if isError(e.value) {
					return raise(e.value)
				}
				if !is[string](e.value) {
					number, _ := toNumber(e.value)
					trues, all = trues+int(numberOfBool(number != 0)), all+1
				}
			}
		}
		if all == 0 {
			return nil, errValue
		}
		return decide(trues, all), nil
	}
}

func concatenate(a *arguments) (any, error) {
	values := make([]any, len(a.args))
	for i := range values {
		values[i] = a.scalar(i)
	}
	return join("", values...)
}

func concat(a *arguments) (any, error) { return join("", a.filled(0)...) }

func textJoin(a *arguments) (any, error) {
	separator := a.text(0)
	if a.condition(1) {
		return join(separator, slices.DeleteFunc(a.filled(2), func(value any) bool { return value == "" })...)
	}
	var values []any
	for i := 2; i < len(a.args); i++ {
		t := a.table(i)
		if int64(len(values))+t.size() > sheet.MaxTextUnits {
			return nil, a.unsupported()
		}
		for n := range int(t.size()) {
			values = append(values, t.at(n/t.columns, n%t.columns))
		}
	}
	return join(separator, values...)
}

// filled lists the values of the arguments from this one on, and of the cells in them that are not empty.
func (a *arguments) filled(from int) (values []any) {
	for i := from; i < len(a.args) && len(values) <= maxArray; i++ {
		for e := range a.table(i).inReadingOrder() {
			values = append(values, e.value)
		}
	}
	if a.fail(a.evaluator.charge(len(values) * slowStep)); len(values) > maxArray {
		a.fail(a.unsupported())
	}
	return values
}
