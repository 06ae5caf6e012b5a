package sheetfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/collabhub/collabhub/internal/sheet"
)

const (
	// sampleBytes is how much of a file shows its delimiter.
	sampleBytes = 128 << 10
	// maxRecordDelimiters stops one endless row before encoding/csv gives each of its fields some memory.
	maxRecordDelimiters = 1 << 20
)

// A csvText has lines that end in "\n".
type csvText struct {
	text      []byte
	delimiter byte
}

// separatorLine is how a file tells Excel its delimiter.
var separatorLine = regexp.MustCompile(`^"?sep=([,;\t|])"?\n`)

// newCSVText finds the delimiter, unless the caller or the file names it.
func newCSVText(text []byte, delimiter, decimal byte, remarks *notes) csvText {
	if match := separatorLine.FindSubmatch(text); match != nil {
		text = text[len(match[0]):]
		if delimiter == 0 {
			delimiter = match[1][0]
		}
	}
	if delimiter != 0 {
		return csvText{text, delimiter}
	}
	sample := text
	if len(text) > sampleBytes {
		sample = text[:sampleBytes]
	}
	// Commas come last, because they are the most common within fields.
	delimiter, best := byte(','), 0
	for _, candidate := range []byte("\t;,") {
		if score := (csvText{sample, candidate}).score(); score > best {
			delimiter, best = candidate, score
		}
	}
	if delimiter == ',' && decimal != '.' && isColumnOfDecimalCommas(sample, decimal == ',') {
		remarks.add("The file was read as one column with decimal commas; if it has two, set `delimiter` to comma")
		delimiter = ';'
	}
	return csvText{text, delimiter}
}

// score counts the rows that the delimiter splits, and again those of the most
// common width. A title above the table, or a few ragged rows, hardly change it.
func (t csvText) score() int {
	rows, split, commonest, widths := 0, 0, 0, map[int]int{}
	// An error ends the count, which is right for the wrong delimiter and harmless at the sample's end.
	_ = t.eachRecord(func(_ int, record []string) error {
		if rows++; len(record) > 1 {
			split++
			widths[len(record)]++
			commonest = max(commonest, widths[len(record)])
		}
		return nil
	})
	if split*3 < rows {
		return 0
	}
	return split + commonest
}

// isColumnOfDecimalCommas reports whether each comma is within a number that fills its line, below a heading without one.
func isColumnOfDecimalCommas(sample []byte, commaIsNamed bool) bool {
	heading, _, _ := bytes.Cut(bytes.TrimSpace(sample), []byte("\n"))
	if !bytes.ContainsRune(sample, ',') || bytes.ContainsRune(heading, ',') && !commaIsNamed {
		return false
	}
	for line := range bytes.Lines(sample) {
		if _, ok := parseNumeral(string(bytes.TrimSpace(line)), ','); !ok && bytes.ContainsRune(line, ',') {
			return false
		}
	}
	return true
}

// eachField visits the fields that are not empty.
func (t csvText) eachField(ctx context.Context, visit func(row, column int, field string) error) error {
	for line := range bytes.Lines(t.text) {
		if len(line) > maxRecordDelimiters && bytes.Count(line, []byte{t.delimiter}) > maxRecordDelimiters {
			return errTooWide
		}
	}
	return t.eachRecord(func(row int, record []string) error {
		for column, field := range record {
			if field == "" {
				continue
			}
			if column >= sheet.MaxColumns {
				return errTooWide
			}
			if err := visit(row, column, field); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

var errTooWide = tooLarge("a row has more than %d columns; split the file, or set `delimiter` if that is wrong", sheet.MaxColumns)

// eachRecord visits the rows that are not blank. The record is valid during the call.
func (t csvText) eachRecord(visit func(row int, record []string) error) error {
	buffer := bufio.NewReader(nil)
	readerAt := func(offset int) *csv.Reader {
		buffer.Reset(bytes.NewReader(t.text[offset:]))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(t.delimiter), -1, true
		return reader
	}
	origin, reader := 0, readerAt(0)
	for row := 0; ; row++ {
		start := origin + int(reader.InputOffset())
		for ; start < len(t.text) && t.text[start] == '\n'; start++ {
			row++ // encoding/csv skips blank lines
		}
		record, err := reader.Read()
		if errors.Is(err, csv.ErrBareQuote) {
			// A quote within a field, as in 5" nail, is text. Only this row is read
			// so leniently, or a quote left open would swallow the rest of the file.
			origin, reader = start, readerAt(start)
			reader.LazyQuotes, reader.TrimLeadingSpace = true, t.hasSpaceBeforeQuote(start)
			record, err = reader.Read()
			reader.LazyQuotes, reader.TrimLeadingSpace = false, false
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf(`line %d has a field that begins with a quote and does not end with one; close it, and write each quote within it as ""`,
				bytes.Count(t.text[:start], []byte("\n"))+1)
		}
		if err := visit(row, record); err != nil {
			return err
		}
	}
}

// hasSpaceBeforeQuote reports whether a line is spaced as in a, "b, c". Trimming would take tabs for space too.
func (t csvText) hasSpaceBeforeQuote(start int) bool {
	line, _, _ := bytes.Cut(t.text[start:], []byte("\n"))
	return t.delimiter != '\t' && bytes.Contains(line, []byte{t.delimiter, ' ', '"'})
}
