package sheetfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/sheet"
)

// resave has LibreOffice open files and write each again as XLSX.
func resave(t *testing.T, extension string, files map[string][]byte) map[string][]byte {
	dir := t.TempDir()
	args := []string{"-env:UserInstallation=file://" + dir + "/profile", "--headless", "--convert-to", "xlsx", "--outdir", dir + "/out"}
	for name, data := range files {
		args = append(args, filepath.Join(dir, name+"."+extension))
		must(t, os.WriteFile(args[len(args)-1], data, 0o600))
	}
	if output, err := exec.CommandContext(t.Context(), "soffice", args...).CombinedOutput(); err != nil {
		t.Fatalf("soffice: %v\n%s", err, output)
	}
	saved := map[string][]byte{}
	for name := range files {
		data, err := os.ReadFile(filepath.Join(dir, "out", name+".xlsx"))
		must(t, err)
		saved[name] = data
	}
	return saved
}

// storedResults reads a file's first sheet as if it had no formulas.
func storedResults(t *testing.T, data []byte) *sheet.Sheet {
	file, err := openArchive(data, roomy)
	must(t, err)
	parts := map[string]string{}
	for name := range file.parts {
		content, err := file.read(name)
		must(t, err)
		parts[name] = regexp.MustCompile(`<f[ >][^<]*</f>`).ReplaceAllString(string(content), "")
	}
	workbook, _ := readXLSX(t, zipped(t, parts))
	calculate(t, workbook) // an error is read as a formula
	return workbook.Sheets[0]
}

func TestExportsCarryTypedResults(t *testing.T) {
	workbook := book(newSheet("S", cells{"A1": `="5"`, "A2": "=2+3", "A3": "=1=1", "A4": "=1/0", "A5": "=NOPE()"}))
	calculate(t, workbook)
	expect(t, "results", contentOf(storedResults(t, xlsxOf(t, workbook))), cells{"A1": "5", "A2": 5.0, "A3": true, "A4": "=#DIV/0!"})
}

func TestLibreOffice(t *testing.T) {
	c, formulas := loadCorpus(t)
	exported := furnished()
	calculate(t, exported)
	saved := resave(t, "xlsx", map[string][]byte{"formulas": xlsxOf(t, formulas), "furnished": xlsxOf(t, exported)})

	t.Run("calculates the same results", func(t *testing.T) {
		results := storedResults(t, saved["formulas"])
		for i, example := range c.Formulas {
			got, want := decode(cellAt(results, corpusCell(i)).Value), decode(example.Want)
			if !sameResult(emptyAs(got, ""), want) && (example.LibreOffice == nil || !sameResult(got, decode(example.LibreOffice))) {
				t.Errorf("=%s gives %#v, want %#v", example.Formula, got, want)
			}
		}
	})
	t.Run("reads and writes the same workbook", func(t *testing.T) {
		workbook, _ := readXLSX(t, saved["furnished"])
		got, want := workbook.Sheets[0], furnished().Sheets[0]
		expect(t, "cells", contentOf(got), contentOf(want))
		expect(t, "result", contentOf(storedResults(t, saved["furnished"]))["C3"], "007x")
		expect(t, "style", propsOf(cellAt(got, "A1").Style), cellAt(want, "A1").Style.Props)
		expect(t, "dates", csvOf(t, got), "Title,,,\n,,,\n2024-01-31,007,"+NotCalculated+",1.5\n")
		// Without a window it drops frozen panes, whoever wrote them.
		expect(t, "layout", []any{got.Name, got.Merges}, []any{want.Name, want.Merges})
		expect(t, "lines", []any{got.Rows[4], got.Rows[5], got.Columns[3]}, []any{want.Rows[4], want.Rows[5], want.Columns[3]})
		expect(t, "hidden", workbook.Sheets[1].Props["hidden"], true)
	})
}

// This workbook owes nothing to our own writer.
func TestAWorkbookWrittenByLibreOfficeImports(t *testing.T) {
	source, err := os.ReadFile("testdata/budget.fods")
	must(t, err)
	workbook, notes := readXLSX(t, resave(t, "fods", map[string][]byte{"budget": source})["budget"])
	s := workbook.Sheets[0]
	expect(t, "content", contentOf(s), cells{
		"A1": "Größe <b>", "A2": 46389.0, "B2": 0.125, "C2": "007", "A3": "=SUM('Two words'!$A$1:A2)*2",
	})
	title := cellAt(s, "A1").Style.Props
	expect(t, "looks", []any{title["bold"], title["color"], title["fill"], cellAt(s, "B2").Style.Props["format"], s.Rows[0].Props["height"]},
		[]any{true, "#ff0000", "#ffff00", "0.0%", 40.0})
	expect(t, "merges", s.Merges, []sheet.Range{{0, 0, 0, 1}})
	expect(t, "a note on the comment", strings.Contains(strings.Join(notes, " "), "Comments were not kept"), true)
	calculate(t, workbook)
	expect(t, "CSV", csvOf(t, s), "\ufeffGröße <b>,,\n2027-01-02,0.125,007\n4.2,,\n")
}
