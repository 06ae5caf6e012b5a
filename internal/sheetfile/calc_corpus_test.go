package sheetfile

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// A corpus is the formulas that the editor's engine is tested with too, in web/test/formulas.test.js.
type corpus struct {
	Inputs   map[string]cells `json:"inputs"`
	Formulas []struct {
		Formula string        `json:"formula"`
		Want    rawjson.Value `json:"want"`
		// NotCalculated marks those that an export reports instead.
		NotCalculated bool `json:"notCalculated"`
		// LibreOffice is its result, where that differs.
		LibreOffice rawjson.Value `json:"libreOffice"`
	} `json:"formulas"`
}

// corpusCell is in a column of the sheet Data that no formula reads.
func corpusCell(index int) string { return sheet.CellName(index, 25) }

func loadCorpus(t *testing.T) (c corpus, workbook *sheet.Workbook) {
	data, err := os.ReadFile("testdata/formulas.json")
	must(t, err)
	must(t, rawjson.Unmarshal(data, &c))
	for i, example := range c.Formulas {
		c.Inputs["Data"][corpusCell(i)] = "=" + example.Formula
	}
	return c, book(newSheet("Data", c.Inputs["Data"]), newSheet("Price list", c.Inputs["Price list"]))
}

func sameResult(got, want any) bool {
	a, isNumber := got.(float64)
	b, bothNumbers := want.(float64)
	return got == want || isNumber && bothNumbers && math.Abs(a-b) <= 1e-8*math.Abs(b)
}

func TestEverydayFormulas(t *testing.T) {
	c, workbook := loadCorpus(t)
	calculate(t, workbook)
	for i, example := range c.Formulas {
		got, want := decode(cellAt(workbook.Sheets[0], corpusCell(i)).Value), decode(example.Want)
		if example.NotCalculated {
			want = nil
		}
		if !sameResult(got, want) {
			t.Errorf("=%s gives %#v, want %#v", example.Formula, got, want)
		}
	}
}

func TestEveryFunctionIsInTheCorpusAndTheManual(t *testing.T) {
	c, _ := loadCorpus(t)
	manual, err := os.ReadFile("../../docs/files.md")
	must(t, err)
	tested, documented := map[string]bool{}, setOf(string(manual))
	for _, example := range c.Formulas {
		for _, word := range formulaWord.FindAllString(example.Formula, -1) {
			tested[word] = tested[word] || !example.NotCalculated
		}
	}
	var names strings.Builder
	for name := range functions {
		names.WriteString(name + " ")
	}
	for name := range signatures {
		names.WriteString(name + " ")
	}
	for name := range setOf(names.String()) {
		if !tested[name+"("] || !documented[name] {
			t.Errorf("%s: tested %t, documented %t", name, tested[name+"("], documented[name])
		}
	}
}
