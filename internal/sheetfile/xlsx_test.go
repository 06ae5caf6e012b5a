package sheetfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/sheet"
)

const worksheetPart = "xl/worksheets/sheet1.xml"

// fixture returns the parts of a small file with this in its worksheet, and this in its workbook.
func fixture(worksheet, workbook string) map[string]string {
	return map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" r:id="a"/></sheets>` + workbook + `</workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/` + worksheetPart + `"/>
			<Relationship Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
			<fonts><font/><font><color theme="4"/></font></fonts>
			<fills><fill><patternFill patternType="solid"><fgColor theme="0" tint="-0.5"/></patternFill></fill></fills>
			<cellXfs><xf/><xf numFmtId="14"/><xf fontId="1" fillId="0"/></cellXfs></styleSheet>`,
		worksheetPart: `<worksheet>` + worksheet + `</worksheet>`,
	}
}

func zipped(t testing.TB, parts map[string]string) []byte {
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := out.Create(name)
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	must(t, out.Close())
	return file.Bytes()
}

var xlsxExamples = map[string]struct {
	worksheet, workbook string
	want                cells
	notes               []string
}{
	"types": {
		worksheet: `<row><c><v>0.10000000000000001</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="d"><v>2024-01-31</v></c></row>`,
		want:      cells{"A1": 0.1, "B1": true, "C1": "=#N/A", "D1": 45322.0},
	},
	"the 1904 system": {
		worksheet: `<row><c s="1"><v>100</v></c><c><v>100</v></c></row>`, workbook: `<workbookPr date1904="1"/>`,
		want: cells{"A1": 1562.0, "B1": 100.0},
	},
	"shared formulas": {
		worksheet: `<c r="B1"><f t="shared" si="0">_xlfn.CONCAT($A$1:A1,"A1",S!C:C)</f></c><c r="C3"><f t="shared" si="0"/></c>`,
		want:      cells{"B1": `=CONCAT($A$1:A1,"A1",S!C:C)`, "C3": `=CONCAT($A$1:B3,"A1",S!D:D)`},
	},
	"names": {
		worksheet: `<c r="B1"><f>Rate*2</f></c>`, workbook: `<definedNames><definedName name="rate">S!$A$1</definedName></definedNames>`,
		want: cells{"B1": "=S!$A$1*2"}, notes: []string{"Defined names"},
	},
	"formulas that would fail": {
		worksheet: `<c r="A1"><f>SUM(T[x])</f><v>3</v></c><c r="B1"><f t="array" ref="B1:B2">C1:C2</f><v>4</v></c>`,
		want:      cells{"A1": 3.0, "B1": 4.0}, notes: []string{"a table", "Array formulas"},
	},
	"what is lost": {
		worksheet: `<c r="A1" t="inlineStr"><is><r><t>a</t></r><r><t>b</t></r><rPh><t>x</t></rPh></is></c><c r="B1"><v>1</v></c>
			<mergeCell ref="A1:B1"/><mergeCell ref="B1:B2"/><conditionalFormatting/>`,
		want: cells{"A1": "ab"}, notes: []string{"within a cell", "under a merge", "overlap", "Conditional formats"},
	},
	"far apart": {worksheet: `<c r="XFD1048576"><v>2</v></c><c r="A1"><v>1</v></c>`, want: cells{"A1": 1.0, "XFD1048576": 2.0}},
}

func TestReadXLSX(t *testing.T) {
	for name, test := range xlsxExamples {
		t.Run(name, func(t *testing.T) {
			workbook, notes := readXLSX(t, zipped(t, fixture(test.worksheet, test.workbook)))
			expect(t, "cells", contentOf(workbook.Sheets[0]), test.want)
			expectNotes(t, notes, test.notes...)
		})
	}
}

func TestThemeColors(t *testing.T) {
	workbook, _ := readXLSX(t, zipped(t, fixture(`<c r="A1" s="2"/>`, "")))
	expect(t, "style", propsOf(cellAt(workbook.Sheets[0], "A1").Style), sheet.Props{"color": "#5b9bd5", "fill": "#808080"})
}

func TestXLSXRefusals(t *testing.T) {
	for phrase, data := range map[string][]byte{
		"encrypted":     []byte(compoundSignature),
		"not an XLSX":   []byte("a,b"),
		"damaged":       zipped(t, fixture(`<row><c>`, "")),
		"more than 2 c": zipped(t, fixture(`<row>`+strings.Repeat(`<c><v>1</v></c>`, 3)+`</row>`, "")),
		"more than 999": zipped(t, fixture(strings.Repeat(" ", 1e5), "")),
	} {
		_, _, err := ReadXLSX(t.Context(), data, Limits{Cells: 2, UnpackedBytes: 9999})
		expectError(t, err, phrase)
		expect(t, "is for size", errors.Is(err, ErrTooLarge), strings.HasPrefix(phrase, "more"))
	}
}

func TestADamagedFileIsRefusedOrCanBeStored(t *testing.T) {
	for _, example := range xlsxExamples {
		for name, content := range fixture(example.worksheet, example.workbook) {
			random := rand.New(rand.NewPCG(uint64(len(content)), uint64(len(example.worksheet))))
			for range 10 {
				parts, at := maps.Clone(fixture(example.worksheet, example.workbook)), random.IntN(len(content))
				parts[name] = content[:at] + []string{"", "-1", "99999999999", "'", "$"}[random.IntN(5)] + content[at+1:]
				if workbook, _, err := ReadXLSX(t.Context(), zipped(t, parts), roomy); err == nil {
					expectStorable(t, workbook)
					calculate(t, workbook)
				}
			}
		}
	}
}

// furnished returns a workbook with all that XLSX keeps.
func furnished() *sheet.Workbook {
	s := newSheet("Q1 & Q2", cells{"A1": "Title", "A3": 45322.0, "B3": "007", "C3": "=CONCAT(B3,'It''s'!A1)", "D3": 1.5})
	cellAt(s, "A1").Style = &sheet.Style{Props: sheet.Props{
		"bold": true, "italic": true, "underline": true, "strike": true, "wrap": true, "color": "#112233", "fill": "#ffeedd",
		"font": "Georgia", "size": 14.0, "align": "center", "valign": "middle", "rotation": -45.0, "borderTop": "thick #ff0000",
	}}
	cellAt(s, "A3").Style = &sheet.Style{Props: sheet.Props{"format": "yyyy-mm-dd"}}
	s.Rows[4], s.Rows[5] = &sheet.Style{Props: sheet.Props{"height": 40.0}}, &sheet.Style{Props: sheet.Props{"hidden": true}}
	s.Columns[3] = &sheet.Style{Props: sheet.Props{"width": 140.0, "bold": true}}
	s.FrozenRows, s.FrozenColumns, s.Merges = 2, 1, []sheet.Range{{0, 0, 1, 1}}
	s.Props = sheet.Props{"color": "#00ff00", "hideGridlines": true}
	hidden := newSheet("It's", cells{"A1": "x"})
	hidden.Props["hidden"] = true
	return book(s, hidden)
}

func TestXLSXKeepsAWorkbook(t *testing.T) {
	workbook, notes := readXLSX(t, xlsxOf(t, furnished()))
	expect(t, "workbook", workbook, furnished())
	expectNotes(t, notes)
}

func TestNewerFunctionsGetTheirPrefixes(t *testing.T) {
	expect(t, "formula", exportFormula(`LET(x,SORT(A1:A3),SUM(x)&"IFS(")`), `_xlfn.LET(_xlpm.x,_xlfn._xlws.SORT(A1:A3),SUM(_xlpm.x)&"IFS(")`)
}
