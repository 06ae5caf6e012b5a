package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/collabhub/collabhub/internal/rawjson"
)

type outputFlags struct {
	JSON bool `name:"json" help:"Print a JSON array in place of a table."`
}

func printRows[T any](output outputFlags, rows []T, headings []string, cells func(T) []string) error {
	if output.JSON {
		_, err := fmt.Println(printableJSON(rawjson.Marshal(rows)))
		return err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(headings, "\t")) // a Builder cannot fail
	for _, row := range rows {
		line := cells(row)
		for i, cell := range line {
			line[i] = cmp.Or(printable(cell), "-")
		}
		_, _ = fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	_ = table.Flush()
	_, err := os.Stdout.WriteString(text.String())
	return err
}

func localTime(unixMilli int64) string { return time.UnixMilli(unixMilli).Format(time.RFC3339) }

// steers reports whether a character can command a terminal, break a line, or reorder the text around it.
func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// printable keeps text from a file or a document from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printableJSON does the same to compact JSON, and keeps its meaning.
func printableJSON(compact []byte) string {
	var text strings.Builder
	for _, r := range string(compact) {
		if steers(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
