package sheetfile

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/sheet"
)

const (
	errDivision errorCode = "#DIV/0!"
	errValue    errorCode = "#VALUE!"
	errRef      errorCode = sheet.RefError
	errNumber   errorCode = "#NUM!"
	errNotFound errorCode = "#N/A"
)

const (
	// maxArray is one whole column.
	maxArray = sheet.MaxRows
	// slowStep is the work of a step that allocates or searches, where reading a cell is 1.
	slowStep = 8
)

func (c *calculator) operate(o operation) (any, error) {
	left, err := catch(c.evaluate(o.left))
	if err != nil {
		return nil, err
	}
	right, err := catch(c.evaluate(o.right))
	if err != nil {
		return nil, err
	}
	a, b := tableOf(left), tableOf(right)
	if a.size() == 1 && b.size() == 1 {
		return apply(o.operator, a.at(0, 0), b.at(0, 0))
	}
	result := &table{rows: max(a.rows, b.rows), columns: max(a.columns, b.columns)}
	if result.size() > maxArray || a.size() > 1 && b.size() > 1 && !a.sameShape(b) || o.operator == "&" {
		return nil, errArray
	}
	result.count = int(result.size())
	if err := c.charge(result.count * slowStep); err != nil {
		return nil, err
	}
	for column := range result.columns {
		entries := make([]entry, result.rows)
		for row := range entries {
			value, err := catch(apply(o.operator, a.at(row%a.rows, column%a.columns), b.at(row%b.rows, column%b.columns)))
			if err != nil {
				return nil, err
			}
			entries[row] = entry{row, column, value}
		}
		result.data = append(result.data, entries)
	}
	return result, nil
}

func apply(operator string, left, right any) (any, error) {
	for _, operand := range [2]any{left, right} {
		if _, err := raise(operand); err != nil {
			return nil, err
		}
	}
	switch operator {
	case "&":
		return join("", left, right)
	case "=", "<>", "<", "<=", ">", ">=":
		return holds(operator, emptyAs(left, right), emptyAs(right, left))
	}
	a, aErr := toNumber(left)
	b, bErr := toNumber(right)
	if err := cmp.Or(aErr, bErr); err != nil {
		return nil, err
	}
	switch {
	case operator == "+":
		return finite(add(a, b))
	case operator == "-":
		return finite(add(a, -b))
	case operator == "*":
		return finite(a * b)
	case operator == "/" && b == 0, operator == "^" && a == 0 && b < 0:
		return nil, errDivision
	case operator == "/":
		return finite(a / b)
	case a == 0 && b == 0:
		return nil, obstacle("raise 0 to the power of 0")
	}
	return finite(math.Pow(a, b))
}

// add gives 0, as spreadsheets do, where only an error of rounding would be left.
func add(a, b float64) float64 {
	if nearlyEqual(a, -b) {
		return 0
	}
	return a + b
}

func nearlyEqual(a, b float64) bool {
	return a == b || math.Abs(a-b) < math.Abs(a)*1e-14 && significant(a) == significant(b)
}

// significant rounds to the digits that a spreadsheet shows.
func significant(number float64) float64 {
	if number == 0 {
		return 0 // never -0
	}
	if rounded, ok := parseFinite(strconv.FormatFloat(number, 'e', maxDigits-1, 64)); ok {
		return rounded
	}
	return number
}

func finite(number float64) (any, error) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, errNumber
	}
	return number, nil
}

// emptyAs returns value, or if it is empty the nothing of the other's type.
func emptyAs(value, other any) any {
	if value != nil {
		return value
	}
	return [...]any{0.0, "", false}[typeRank(other)]
}

// typeRank puts numbers before text, and text before booleans.
func typeRank(value any) int {
	switch value.(type) {
	case string:
		return 1
	case bool:
		return 2
	}
	return 0
}

// equal is for values that are not empty.
func equal(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && nearlyEqual(a, b)
	case string:
		b, ok := b.(string)
		return ok && strings.EqualFold(a, b)
	}
	return a == b
}

func holds(comparison string, a, b any) (bool, error) {
	if same := equal(a, b); same || comparison == "=" || comparison == "<>" {
		return same == (comparison[len(comparison)-1] == '='), nil
	}
	less, err := isLess(a, b)
	return less == (comparison[0] == '<'), err
}

// isLess is for values that are not equal.
func isLess(a, b any) (bool, error) {
	if typeRank(a) != typeRank(b) {
		return typeRank(a) < typeRank(b), nil
	}
	x, isText := a.(string)
	if !isText {
		x, _ := toNumber(a)
		y, _ := toNumber(b)
		return x < y, nil
	}
	x, y, i := strings.ToLower(x), strings.ToLower(b.(string)), 0
	for i < min(len(x), len(y)) && x[i] == y[i] {
		i++
	}
	if i < min(len(x), len(y)) && (!hasFixedOrder(x[i]) || !hasFixedOrder(y[i])) {
		return false, errLocale
	}
	return x < y, nil
}

func hasFixedOrder(b byte) bool {
	return b < utf8.RuneSelf && (b == ' ' || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}

var plainNumber = regexp.MustCompile(`^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

func toNumber(value any) (float64, error) {
	switch value := value.(type) {
	case float64:
		return value, nil
	case bool:
		return numberOfBool(value), nil
	case string:
		if text := strings.TrimSpace(value); plainNumber.MatchString(text) {
			if number, ok := parseFinite(text); ok {
				return number, nil
			}
		}
		if mayBeNumber(value) {
			return 0, errLocale
		}
		return 0, errValue
	}
	return 0, nil
}

var dateOrAmount = regexp.MustCompile(`^(?i:[\s(+-]*(?:\p{Sc}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s.-]+)?[\s.-]*[0-9])`)

// mayBeNumber reports whether some spreadsheet could read text such as "5%", "$5" or "May 1" as a number.
func mayBeNumber(text string) bool { return dateOrAmount.MatchString(text) }

func numberOfBool(value bool) float64 {
	if value {
		return 1
	}
	return 0
}

func toText(value any) (string, error) {
	switch value := value.(type) {
	case string:
		return value, nil
	case bool:
		return strings.ToUpper(strconv.FormatBool(value)), nil
	case float64:
		if size := math.Abs(value); size >= 1e15 || size < 1e-6 && size != 0 { // spreadsheets differ on when to write an exponent
			return "", errLocale
		}
		return strconv.FormatFloat(significant(value), 'f', -1, 64), nil
	case errorCode:
		return "", value
	}
	return "", nil
}

func toBool(value any) (bool, error) {
	if text, isText := value.(string); isText {
		if strings.EqualFold(text, "TRUE") || strings.EqualFold(text, "FALSE") {
			return strings.EqualFold(text, "TRUE"), nil
		}
		return false, obstacle("use text as a condition")
	}
	number, err := toNumber(value)
	return number != 0, err
}

func join(separator string, values ...any) (any, error) {
	texts, units := make([]string, len(values)), -sheet.Units(separator)
	for i, value := range values {
		var err error
		if texts[i], err = toText(value); err != nil {
			return nil, err
		}
		if units += sheet.Units(separator) + sheet.Units(texts[i]); units > sheet.MaxTextUnits {
			return nil, errValue
		}
	}
	return strings.Join(texts, separator), nil
}
