package sheetfile

import (
	"regexp"
	"strings"
	"time"
)

// localDate matches 31.01.2024, 1/31/2024, 2024/01/31 and 31 Jan 2024, and a time of day after any of them.
var localDate = regexp.MustCompile(`^(\d{4}|\d\d?)([./ -])(\d\d?|[A-Z][a-z]{2})([./ -])(\d{4}|\d\d?)(?: (\d\d?)(:\d\d)(:\d\d)?)?$`)

// A dateOrder is a set of the ways in which a date such as 01/02/2024 can be read.
type dateOrder uint8

const (
	dayFirst dateOrder = 1 << iota
	monthFirst
	eitherOrder = dayFirst | monthFirst
)

// dateOrders has, for each column, the orders that any of its dates must have.
type dateOrders map[int]dateOrder

func (o dateOrders) observe(column int, field string) {
	if possible := ordersOf(field); possible != eitherOrder && possible != 0 {
		o[column] |= possible
	}
}

func ordersOf(field string) (possible dateOrder) {
	for _, order := range []dateOrder{dayFirst, monthFirst} {
		if _, _, ok := parseLocalDate(field, order); ok {
			possible |= order
		}
	}
	return possible
}

// read returns a date if it has only one meaning, or the other dates of its column settle that.
func (o dateOrders) read(column int, field string) (days float64, format string, ok bool) {
	days, format, ok = parseLocalDate(field, dayFirst)
	otherDays, otherFormat, otherOK := parseLocalDate(field, monthFirst)
	switch {
	case format == otherFormat || o[column] == dayFirst:
		return days, format, ok
	case o[column] == monthFirst:
		return otherDays, otherFormat, otherOK
	}
	return 0, "", false
}

// parseLocalDate also returns the number format that shows the date as it was written.
func parseLocalDate(text string, order dateOrder) (days float64, format string, ok bool) {
	if len(text) < len("1/2/2024") || !isDigits(text[:1]) || strings.Count(text, ".")+strings.Count(text, "/")+strings.Count(text, "-")+strings.Count(text, " ") < 2 {
		return 0, "", false // the usual number, without the cost of matching
	}
	m := localDate.FindStringSubmatch(text)
	if m == nil || m[2] != m[4] || (len(m[1]) == 4) == (len(m[5]) == 4) || m[2] == " " && isDigits(m[3]) {
		return 0, "", false
	}
	codes := "dmy"
	if len(m[1]) == 4 {
		codes = "ymd"
	} else if order == monthFirst && isDigits(m[3]) {
		codes = "mdy"
	}
	var layouts, formats []string
	for i, part := range []string{m[1], m[3], m[5]} {
		code := strings.Repeat(codes[i:i+1], len(part))
		layouts, formats = append(layouts, dateLayouts[code]), append(formats, code)
	}
	layout, format := strings.Join(layouts, m[2]), strings.Join(formats, strings.Replace(m[2], ".", `\.`, 1))
	if m[6] != "" {
		seconds := len(m[8])
		layout, format = layout+" 15:04"+":05"[:seconds], format+" "+strings.Repeat("h", len(m[6]))+":mm"+":ss"[:seconds]
	}
	t, err := time.Parse(layout, text)
	if err != nil || daysOf(t) < firstDay {
		return 0, "", false
	}
	return daysOf(t), format, true
}

var dateLayouts = map[string]string{"d": "2", "dd": "02", "m": "1", "mm": "01", "mmm": "Jan", "yyyy": "2006"}
