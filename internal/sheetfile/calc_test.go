package sheetfile

import (
	"context"
	"fmt"
	"testing"
)

func TestWhatCannotBeCalculatedHasNoValue(t *testing.T) {
	for phrase, content := range map[string]cells{
		"use NOPE":   {"A1": "=NOPE()", "A2": "=IFERROR(A1,0)"},
		"themselves": {"A1": "=A2", "A2": "=SUM(A:A)"},
		"a mistake":  {"A1": "=1+", "A2": "=COUNT(A1)"},
		"not sorted": {"A1": "=MATCH(2,B1:B2)", "A2": "=A1", "B1": 3.0, "B2": 1.0},
	} {
		s := newSheet("S", content)
		cellAt(s, "A1").Value = encode("stale")
		expectNotes(t, calculate(t, book(s)), phrase, "depend on one without")
		expect(t, phrase, []any{decode(cellAt(s, "A1").Value), decode(cellAt(s, "A2").Value)}, []any{nil, nil})
	}
}

func TestCellsThatAnArrayFillsAreNotTakenForEmpty(t *testing.T) {
	expectNotes(t, calculate(t, book(newSheet("S", cells{"A1": "=C2+1", "C1": "=SEQUENCE(3)"}))), "may fill", "use SEQUENCE")
}

func TestALongChain(t *testing.T) {
	const length = 10_000
	content := cells{"B1": "=SUM(A:A)", "XFD1048576": 1.0}
	for row := 1; row <= length; row++ {
		content[fmt.Sprint("A", row)] = fmt.Sprintf("=A%d+1", row+1)
	}
	s := newSheet("S", content)
	expectNotes(t, calculate(t, book(s)))
	expect[any](t, "sum", decode(cellAt(s, "B1").Value), float64(length*(length+1)/2))

	cellAt(s, fmt.Sprint("A", length)).Formula = "A1"
	expectNotes(t, calculate(t, book(s)), "themselves", "depend on one without")
}

func TestCalculateStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Calculate(ctx, book(newSheet("S", cells{"A1": "=1"})))
	expect(t, "error", err, context.Canceled)
}
