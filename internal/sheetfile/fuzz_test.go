package sheetfile

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzFormulas(f *testing.F) {
	for _, seed := range []string{
		`IF(SUM(A1:B2)>=-2^.5e1%,"a""b"&S!$A$2,#N/A)`, `VLOOKUP("x*",A:B,2,FALSE)`, `TEXT(DATE(2024,1,31),"yyyy-mm-dd")`,
		`MID(REPT(A2,3),2,ROUND(A1,-1))`, `SUMIF(A1:A2,">1",B1:B2)+INDEX(A1:B2,2,)`, `LET(x,{1,2},_xlfn.XOR(x))`, "((",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		if formula == "" || !utf8.ValidString(formula) {
			return
		}
		s := newSheet("S", cells{"A1": 2.0, "A2": "xy", "B1": true, "B2": "=A1*2", "D4": "=" + formula})
		notes := calculate(t, book(s))
		if result := cellAt(s, "D4").Value; result == nil && len(notes) == 0 || result != nil && !json.Valid(result) {
			t.Fatalf("the result is %q, with the notes %q", result, notes)
		}
		if exported := exportFormula(formula); !utf8.ValidString(exported) {
			t.Fatalf("it is exported as %q", exported)
		}
	})
}

// A file is refused, or else it can be stored, and exported as CSV in which nothing runs as a formula.
func FuzzReadCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\r\n1.50,\"x\"\"\ny\"\n", "sep=;\nä;1.234,5;2024-01-31 10:00\n", byteOrderMark + "=1+1\t007\tTRUE", "\xff\xfea\x00|\x00", "\"",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		workbook, _, err := ReadCSV(t.Context(), data, CSVOptions{}, Limits{Cells: 1000, UnpackedBytes: 1 << 20})
		if err != nil {
			return
		}
		expectStorable(t, workbook)
		exported := csvOf(t, workbook.Sheets[0])
		records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(exported, byteOrderMark))).ReadAll()
		must(t, err)
		filled := 0
		for _, record := range records {
			for _, field := range record {
				if len(field) > 1 && strings.HasPrefix(field, "=") || !utf8.ValidString(field) {
					t.Fatalf("%q is exported", field)
				}
				filled += min(len(field), 1)
			}
		}
		expect(t, "cells in "+exported, filled, len(contentOf(workbook.Sheets[0])))
	})
}
