package sheetfile

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A total sums up numbers as they come.
type total struct {
	count int
	// lost is what rounding has taken from running, so that a long column of cents adds up.
	running, lost, low, high float64
}

func (t *total) add(number float64) {
	if t.count++; t.count == 1 {
		t.low, t.high = number, number
	}
	next := t.running + number
	taken := next - t.running
	t.lost += (t.running - (next - taken)) + (number - taken)
	t.running, t.low, t.high = next, min(t.low, number), max(t.high, number)
}

func (t total) sum() (any, error) {
	if nearlyEqual(t.high, t.high+t.running) { // they cancel out
		return 0.0, nil
	}
	return finite(t.running + t.lost)
}

func (t total) least() (any, error)    { return t.low, nil }
func (t total) greatest() (any, error) { return t.high, nil }

func (t total) mean() (any, error) {
	if t.count == 0 {
		return nil, errDivision
	}
	return finite((t.running + t.lost) / float64(t.count))
}

// eachNumber visits the numbers in a range, or any other argument as a number.
func (a *arguments) eachNumber(i int, order func(*table) iter.Seq[entry], visit func(float64)) {
	value := a.value(i)
	t, isTable := value.(*table)
	if !isTable {
		number, err := toNumber(value)
		a.fail(err)
		visit(number)
		return
	}
	for e := range order(t) {
		a.take(e.value, visit)
	}
}

// take visits a cell's value if it is a number, and fails if it is an error.
func (a *arguments) take(value any, visit func(float64)) {
	switch value := value.(type) {
	case float64:
		visit(value)
	case errorCode:
		a.fail(value)
	}
}

func aggregate(result func(total) (any, error)) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		var t total
		for i := range a.args {
			a.eachNumber(i, (*table).entries, t.add)
		}
		return result(t)
	}
}

func counting(counts func(any) bool) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		count := 0.0
		for i := range a.args {
			value := a.caught(i)
			if !is[*table](value) && !isError(value) {
				if number, err := toNumber(value); err == nil { // outside a range, TRUE and "5" are numbers
					value = number
				}
			}
			for e := range tableOf(value).entries() {
				count += numberOfBool(counts(e.value))
			}
		}
		return count, nil
	}
}

func countBlank(a *arguments) (any, error) {
	t := a.table(0)
	count := float64(t.size())
	for e := range t.entries() {
		count -= numberOfBool(e.value != "")
	}
	return count, nil
}

func sumProduct(a *arguments) (any, error) {
	tables := make([]*table, len(a.args))
	for i := range tables {
		tables[i] = a.table(i)
		for e := range tables[i].entries() {
			a.take(e.value, func(float64) {})
		}
		if !tables[i].sameShape(tables[0]) {
			return nil, errValue
		}
	}
	var t total
	if err := a.evaluator.charge(tables[0].count * len(tables) * slowStep); err != nil {
		return nil, err
	}
	for e := range tables[0].entries() {
		product := 1.0
		for _, factors := range tables {
			factor, _ := factors.at(e.row, e.column).(float64)
			product *= factor
		}
		t.add(product)
	}
	return t.sum()
}

// A criterion is a range and the test for its cells, such as ">5" or "a*".
type criterion struct {
	cells  *table
	passes func(value any) bool
}

var comparisonPrefix = regexp.MustCompile(`^(?:<>|<=|>=|<|>|=)?`)

// criteria reads the pairs of a range and a test between two positions.
func (a *arguments) criteria(from, to int, shape *table) (list []criterion) {
	if (to-from)%2 != 0 {
		a.fail(a.unsupported())
	}
	for i := from; i < to; i += 2 {
		cells := a.table(i)
		if !cells.sameShape(shape) {
			a.fail(a.unsupported())
		}
		a.fail(a.evaluator.charge(cells.count * slowStep))
		list = append(list, criterion{cells, a.parseTest(a.outcome(i + 1))})
	}
	return list
}

func (a *arguments) parseTest(test any) func(any) bool {
	comparison, operand := "", emptyAs(test, 0.0)
	if text, isText := test.(string); isText {
		comparison = comparisonPrefix.FindString(text)
		operand = a.parseOperand(text[len(comparison):])
	}
	same := sameAs(operand)
	switch {
	case operand == "" && comparison == "":
		return func(value any) bool { return value == nil || value == "" }
	case operand == "" && (comparison == "=" || comparison == "<>"):
		return func(value any) bool { return (value == nil) == (comparison == "=") }
	case comparison == "<>":
		return func(value any) bool { return !same(value) }
	case comparison == "" || comparison == "=":
		return func(value any) bool {
			if text, isText := value.(string); isText && is[float64](operand) && plainNumber.MatchString(text) {
				value, _ = toNumber(text)
			}
			return same(value)
		}
	}
	return func(value any) bool {
		if value == nil || isError(value) || typeRank(value) != typeRank(operand) {
			return false
		}
		passes, err := holds(comparison, value, operand)
		a.fail(err)
		return passes
	}
}

var dateLike = regexp.MustCompile(`^[\s\p{Sc}0-9.,:/%()+-]+$`)

func (a *arguments) parseOperand(text string) any {
	if days, _, isDate := parseDate(text); isDate {
		return days
	}
	if number, err := toNumber(text); err == nil {
		return number
	}
	switch upper := strings.ToUpper(text); {
	case upper == "TRUE" || upper == "FALSE":
		return upper == "TRUE"
	case slices.Contains(errorCodes, errorCode(upper)):
		return errorCode(upper)
	case mayBeNumber(text) && dateLike.MatchString(text):
		a.fail(errLocale)
	}
	return text
}

var wildcard = regexp.MustCompile(`(?s)~[*?~]|.`)

// sameAs returns a test for equality in which text may have the wildcards * and ?.
func sameAs(sought any) func(any) bool {
	text, _ := sought.(string)
	if !strings.ContainsAny(text, "*?~") {
		return func(value any) bool { return equal(sought, value) }
	}
	pattern := regexp.MustCompile("(?is)^" + wildcard.ReplaceAllStringFunc(text, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "?":
			return "."
		case len(part) == 2 && part[0] == '~':
			part = part[1:]
		}
		return regexp.QuoteMeta(part)
	}) + "$")
	return func(value any) bool {
		text, isText := value.(string)
		return isText && pattern.MatchString(text)
	}
}

func allPass(criteria []criterion, row, column int) bool {
	return !slices.ContainsFunc(criteria, func(c criterion) bool { return !c.passes(c.cells.at(row, column)) })
}

func countIfs(a *arguments) (any, error) {
	shape := a.table(0)
	criteria := a.criteria(0, len(a.args), shape)
	if a.err != nil {
		return nil, a.err
	}
	count, allEmpty := 0.0, float64(shape.size())
	for i, c := range criteria {
		for e := range c.cells.entries() {
			if !slices.ContainsFunc(criteria[:i], func(earlier criterion) bool { return earlier.cells.at(e.row, e.column) != nil }) {
				count, allEmpty = count+numberOfBool(c.passes(e.value) && allPass(criteria, e.row, e.column)), allEmpty-1
			}
		}
	}
	if !slices.ContainsFunc(criteria, func(c criterion) bool { return !c.passes(nil) }) {
		count += allEmpty
	}
	return count, nil
}

func aggregateIf(result func(total) (any, error)) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		values := a.table(0)
		if a.given(2) {
			values = a.table(2)
		}
		return result(a.totalWhere(values, a.criteria(0, 2, values)))
	}
}

func aggregateIfs(result func(total) (any, error)) func(*arguments) (any, error) {
	return func(a *arguments) (any, error) {
		values := a.table(0)
		return result(a.totalWhere(values, a.criteria(1, len(a.args), values)))
	}
}

func (a *arguments) totalWhere(values *table, criteria []criterion) (t total) {
	for e := range values.entries() {
		if a.err == nil && allPass(criteria, e.row, e.column) {
			a.take(e.value, t.add)
		}
	}
	return t
}
