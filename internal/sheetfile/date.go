package sheetfile

import (
	"math"
	"regexp"
	"strings"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	// A date is a number of days. These are 1970-01-01, 1900-03-01 and 10000-01-01.
	// Spreadsheets disagree about the days before the second.
	unixDay, firstDay, endDay = 25569, 61, 2958466
	// days1904 is the day from which workbooks in the 1904 system count.
	days1904 = 1462
)

// isoForms are the ways to write a date that mean the same everywhere, each with the number format that shows it so.
var isoForms = []struct{ layout, format string }{
	{time.DateOnly, "yyyy-mm-dd"},
	{time.DateTime, "yyyy-mm-dd hh:mm:ss"},
	{"2006-01-02 15:04", "yyyy-mm-dd hh:mm"},
	{"2006-01-02T15:04:05", `yyyy-mm-dd"T"hh:mm:ss`},
	{"2006-01-02T15:04", `yyyy-mm-dd"T"hh:mm`},
}

// parseDate accepts only what formatDate would write again.
func parseDate(text string) (days float64, format string, ok bool) {
	for _, form := range isoForms {
		if len(text) != len(form.layout) || text[4] != '-' {
			continue
		}
		if t, err := time.Parse(form.layout, text); err == nil && t.Format(form.layout) == text {
			return daysOf(t), form.format, daysOf(t) >= firstDay
		}
	}
	return 0, "", false
}

func daysOf(t time.Time) float64 {
	return float64(t.UnixMilli()+unixDay*secondsPerDay*1000) / (secondsPerDay * 1000)
}

// A calendarFormat is what a number format shows of a date.
type calendarFormat struct {
	date, clock bool
	layout      string // if it is one of the isoForms
}

var (
	elapsedTime = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
	// formatLiteral matches the parts of a number format whose letters are not codes.
	formatLiteral = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm`)
)

func parseCalendarFormat(format string) calendarFormat {
	for _, form := range isoForms {
		if form.format == format {
			return calendarFormat{date: true, clock: form.layout != time.DateOnly, layout: form.layout}
		}
	}
	if elapsedTime.MatchString(format) {
		return calendarFormat{}
	}
	codes := strings.ToLower(formatLiteral.ReplaceAllString(format, ""))
	clock := strings.ContainsAny(codes, "hs")
	return calendarFormat{date: strings.ContainsAny(codes, "yd") || !clock && strings.Contains(codes, "m"), clock: clock}
}

// formatDate writes days in ISO form, with all of the time that they hold, unless they are not a date.
func (f calendarFormat) formatDate(days float64) (text string, ok bool) {
	timeOfDay := f.clock && days >= 0 && days < 1
	if !f.date && !f.clock || !timeOfDay && (days < firstDay || days >= endDay) {
		return "", false
	}
	t := time.UnixMilli(int64(math.Round((days - unixDay) * secondsPerDay * 1000))).UTC()
	if timeOfDay {
		return t.Format(time.TimeOnly + ".999"), true
	}
	layout := f.layout
	if layout == "" && !f.clock {
		layout = time.DateOnly
	}
	text = t.Format(layout)
	if shown, err := time.Parse(layout, text); err != nil || !shown.Equal(t) {
		text = t.Format(time.DateTime + ".999")
	}
	return text, true
}
