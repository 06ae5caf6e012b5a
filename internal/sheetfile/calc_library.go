package sheetfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/sheet"
)

// A signature says what excelize is trusted with for one function. Params has a
// letter for each argument, of which those after "|" may be left out:
//
//	n  a number           i  a number, cut to a count  t  text
//	d  a date             c  a time, or a date         f  a format for TEXT
//	L  a range's numbers  *  the numbers of all the remaining arguments
//	+  as *, but passed one by one, for excelize would read only a range's first
type signature struct {
	params string
	result resultType
	// failure is the one error that it is known to give when spreadsheets do.
	failure errorCode
}

type resultType int

const (
	aNumber resultType = iota
	aText
	aBoolean
)

// signatures has only functions that testdata/formulas.json tests.
var signatures = byName(map[string]signature{
	"PI TODAY NOW": {params: ""},
	"ABS INT SIGN EXP SIN COS TAN ATAN DEGREES RADIANS EVEN ODD": {params: "n"},
	"SQRT LN LOG10 FACT ASIN ACOS":                               {params: "n", failure: errNumber},
	"ROUND ROUNDUP ROUNDDOWN":                                    {params: "nn"},
	"TRUNC LOG":                                                  {params: "n|n"},
	"MOD QUOTIENT":                                               {params: "nn", failure: errDivision},
	"POWER CEILING FLOOR MROUND COMBIN":                          {params: "nn"},
	"ISEVEN ISODD":                                               {params: "i", result: aBoolean},
	"PRODUCT MEDIAN SUMSQ GEOMEAN":                               {params: "*"},
	"GCD LCM":                                                    {params: "+"},
	"STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P VARP":          {params: "*"},
	"LARGE SMALL":                                                {params: "Li", failure: errNumber},
	"PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC":            {params: "Ln"},
	"RANK RANK.EQ":                                               {params: "nL|i", failure: errNotFound},

	"UPPER LOWER PROPER TRIM": {params: "t", result: aText},
	"LEN":                     {params: "t"},
	"LEFT RIGHT":              {params: "t|i", result: aText},
	"MID":                     {params: "tii", result: aText},
	"REPT":                    {params: "ti", result: aText},
	"REPLACE":                 {params: "tiit", result: aText},
	"SUBSTITUTE":              {params: "ttt|i", result: aText},
	"FIND SEARCH":             {params: "tt|i", failure: errValue},
	"EXACT":                   {params: "tt", result: aBoolean},
	"CHAR":                    {params: "i", result: aText},
	"TEXT":                    {params: "nf", result: aText},

	"DATE":                      {params: "inn"},
	"TIME":                      {params: "iii"},
	"YEAR MONTH DAY ISOWEEKNUM": {params: "d"},
	"WEEKDAY WEEKNUM":           {params: "d|i"},
	"HOUR MINUTE SECOND":        {params: "c"},
	"EDATE EOMONTH WORKDAY":     {params: "dn"},
	"DAYS NETWORKDAYS":          {params: "dd"},
	"DATEDIF":                   {params: "ddt"},

	"PMT FV PV NPER": {params: "nnn|ni"},
	"IPMT PPMT":      {params: "nnnn|ni"},
	"NPV":            {params: "n+"},
	"IRR":            {params: "L"},
	"SLN":            {params: "nnn"},
})

func byName(groups map[string]signature) map[string]signature {
	all := map[string]signature{}
	for names, s := range groups {
		for name := range strings.FieldsSeq(names) {
			all[name] = s
		}
	}
	return all
}

const (
	scratchSheet = "Sheet1"
	// maxList bounds the numbers of one call, each of which costs excelize some hundred bytes.
	maxList = 1 << 18
	// callWork and cellWork are the cost of a call and of each value in it, where reading a cell is 1.
	callWork, cellWork = 2000, 300
	// scratchLife is how many bytes of text the scratch workbook gathers before it is replaced.
	scratchLife = 1 << 20
)

// A library has excelize calculate one call at a time, on plain values in a
// scratch sheet. So it never meets a reference, an error or a cycle.
type library struct {
	file  *excelize.File
	bytes int
}

func (l *library) close() {
	if l.file != nil {
		_ = l.file.Close() // it has nothing on disk
	}
	*l = library{}
}

func (l *library) call(a *arguments) (any, error) {
	s, known := signatures[a.name]
	if !known {
		return nil, obstacle(fmt.Sprintf("use %.40s", a.name))
	}
	lists := s.read(a)
	if a.err != nil {
		return nil, a.err
	}
	if isDistrusted(a.name, lists) {
		return nil, a.unsupported()
	}
	if isRoundedAlready(a.name, lists) {
		return lists.number(0), nil
	}
	var text string
	err := guarded(func() (err error) {
		text, err = l.calculate(a.name, lists)
		return err
	})
	switch number, isNumber := parseFinite(text); {
	case err != nil && text != "" && errorCode(text) == s.failure:
		return nil, s.failure
	case err != nil:
	case s.result == aText && sheet.Units(text) <= sheet.MaxTextUnits:
		return text, nil
	case s.result == aBoolean:
		return text == "TRUE", nil
	case s.result == aNumber && isNumber:
		return number, nil
	}
	return nil, a.unsupported()
}

func (l *library) calculate(name string, lists plainArgs) (string, error) {
	if l.file == nil || l.bytes > scratchLife {
		l.close()
		l.file = excelize.NewFile()
	}
	row, refs := 0, make([]string, len(lists))
	for i, list := range lists {
		for _, value := range list {
			if text, isText := value.(string); isText {
				l.bytes += len(text)
			}
			row++
			if err := l.file.SetCellValue(scratchSheet, "A"+strconv.Itoa(row), value); err != nil {
				return "", err
			}
		}
		if refs[i] = "A" + strconv.Itoa(row); len(list) > 1 {
			refs[i] = fmt.Sprintf("A%d:A%d", row-len(list)+1, row)
		}
	}
	// As text, a number comes back with all its digits.
	if err := l.file.SetCellFormula(scratchSheet, "B1", name+"("+strings.Join(refs, ",")+`)&""`); err != nil {
		return "", err
	}
	return l.file.CalcCellValue(scratchSheet, "B1", excelize.Options{RawCellValue: true})
}

// read returns the values of each argument.
func (s signature) read(a *arguments) (lists plainArgs) {
	required, optional, _ := strings.Cut(s.params, "|")
	params := required + optional
	if len(a.args) < len(required) || len(a.args) > len(params) && !strings.ContainsAny(params, "*+") {
		a.fail(a.unsupported())
		return nil
	}
	a.fail(a.evaluator.charge(callWork))
	for i := range min(len(params), len(a.args)) {
		list := readParam(a, i, params[i])
		if a.fail(a.evaluator.charge(len(list) * cellWork)); len(list) == 0 || len(list) > maxList {
			a.fail(a.unsupported())
		}
		if params[i] == '+' {
			return slices.AppendSeq(lists, slices.Chunk(list, 1))
		}
		lists = append(lists, list)
	}
	return lists
}

// textFormat matches the formats of TEXT that excelize is trusted with.
var textFormat = regexp.MustCompile(`^(?:(?:\$?#,##0|0+)(?:\.0+)?%?|(?:yyyy|yy|m{1,4}|d{1,4}|hh:mm(?::ss)?|[-/., ])+)$`)

// readParam returns nil for a value that excelize is not trusted with.
func readParam(a *arguments, i int, param byte) (list []any) {
	switch param {
	case 'L', '*', '+':
		for last := i; i < len(a.args) && (i == last || param != 'L'); i++ {
			a.eachNumber(i, (*table).inReadingOrder, func(number float64) {
				if len(list) <= maxList {
					list = append(list, number)
				}
			})
		}
		return list
	case 't', 'f':
		text := a.text(i)
		// Excelize counts a character beyond U+FFFF as one or two by turns, and reads _x as an escape.
		if sheet.Units(text) != utf8.RuneCountInString(text) || strings.Contains(text, "_x") || param == 'f' && !textFormat.MatchString(text) {
			return nil
		}
		return []any{text}
	}
	number := significant(a.number(i))
	if param == 'i' || param == 'd' {
		number = math.Trunc(number)
	}
	// The bounds keep out the days on which spreadsheets differ, and counts that would take long.
	bounds, bounded := paramBounds[param]
	if bounded && (number < bounds[0] || number >= bounds[1]) {
		return nil
	}
	return []any{number}
}

var paramBounds = map[byte][2]float64{'i': {0, sheet.MaxTextUnits + 1}, 'd': {firstDay, endDay}, 'c': {0, endDay}}
