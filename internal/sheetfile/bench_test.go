package sheetfile

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func BenchmarkFiles(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		var text strings.Builder
		for row := range size / 10 {
			fmt.Fprintf(&text, "%[1]d,Name %[1]d,%[1]d.50,2024-01-31,TRUE,0%[1]d,\"a, b\",-%[1]d.25,note,7\n", row+1)
		}
		s, _ := readCSV(b, text.String(), CSVOptions{})
		csv, xlsx := []byte(text.String()), xlsxOf(b, book(s))
		run := func(name string, once func() error) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					must(b, once())
				}
			})
		}
		run("ReadCSV", func() error { _, _, err := ReadCSV(b.Context(), csv, CSVOptions{}, roomy); return err })
		run("ReadXLSX", func() error { _, _, err := ReadXLSX(b.Context(), xlsx, roomy); return err })
		run("WriteCSV", func() error { return WriteCSV(io.Discard, s) })
		run("WriteXLSX", func() error { return WriteXLSX(io.Discard, book(s)) })
	}
}

func BenchmarkCalculate(b *testing.B) {
	content := cells{}
	for row := 1; row <= 10_000; row++ {
		content[fmt.Sprint("A", row)] = float64(row)
		content[fmt.Sprint("B", row)] = fmt.Sprintf("=ROUND(A%d*1.19,2)", row)
		content[fmt.Sprint("C", row)] = fmt.Sprintf("=B%d/SUM(B:B)", row)
		content[fmt.Sprint("D", row)] = fmt.Sprintf("=VLOOKUP(A%d,A:B,2,FALSE)", row)
	}
	for workbook := book(newSheet("S", content)); b.Loop(); {
		expectNotes(b, calculate(b, workbook))
	}
}
