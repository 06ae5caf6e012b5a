package sheet

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

var names = map[string]string{"s1": "Sheet1", "s2": "Costs", "s3": "Bob's plan"}

func idOf(name string) string {
	for id, known := range names {
		if FoldName(known) == FoldName(name) {
			return id
		}
	}
	return ""
}

func blankGrid() *Grid {
	grid, _ := ParseGrid("", func(string) []byte { return nil })
	return grid
}

func readOn(grid *Grid, f Formula) string {
	return f.A1(func(id string) (string, *Grid) { return names[cmp.Or(id, "s1")], grid })
}

// The browser's conversion reads the same file, so the two cannot drift apart.
func TestReferencesConvertBothWays(t *testing.T) {
	var cases []struct {
		A1      string
		Formula json.RawMessage
	}
	text, err := os.ReadFile("testdata/references.json")
	if err != nil || json.Unmarshal(text, &cases) != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, c := range cases {
		want, err := ParseFormula([]byte(`{"formula":` + string(c.Formula) + `}`))
		if got := FromA1(c.A1, idOf); err != nil || !reflect.DeepEqual(got, want) || readOn(blankGrid(), want) != c.A1 {
			t.Errorf("%s: got %+v and %s, %v", c.A1, got, readOn(blankGrid(), want), err)
		}
	}
}

func TestReferencesAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		"sum(a1:b2)": "sum(A1:B2)", "'Costs'!A1+costs!B1": "Costs!A1+Costs!B1", "SUM(B$2:$A1)": "SUM($A1:B$2)",
	} {
		if got := readOn(blankGrid(), FromA1(written, idOf)); got != want {
			t.Errorf("%s reads %s, want %s", written, got, want)
		}
	}
	// These name no cell of this workbook, so they must not follow its rows.
	for _, foreign := range []string{"[1]Costs!A1", "'[book.xlsx]Costs'!A1:B2", "Table1[A1]", "SUM(Sheet1:Costs!A1)", "A0", "A1048577", `"A1`} {
		if got := FromA1(foreign, idOf); len(got) != 1 || got[0].Text != foreign {
			t.Errorf("%s became %+v", foreign, got)
		}
	}
}

func TestReferencesFollowTheirCells(t *testing.T) {
	formula, grid := FromA1("A2+SUM(A2:B4)+SUM(3:3)+SUM(A1:A1048576)", idOf), blankGrid()
	for _, step := range []struct {
		change func() (*Axis, error)
		want   string
	}{
		{func() (*Axis, error) { return grid.Rows.Insert(0, 2) }, "A4+SUM(A4:B6)+SUM(5:5)+SUM(A1:A1048576)"},
		{func() (*Axis, error) { return grid.Rows.Insert(2, 1) }, "A4+SUM(A4:B7)+SUM(5:5)+SUM(A1:A1048576)"},
		{func() (*Axis, error) { return grid.Rows.Mark([]Run{{1, 1}}, false) }, "#REF!+SUM(A4:B6)+SUM(4:4)+SUM(A1:A1048576)"},
		{func() (*Axis, error) { return grid.Rows.Mark([]Run{{2, 2}}, false) }, "#REF!+SUM(A4:B4)+SUM(#REF!)+SUM(A1:A1048576)"},
		{func() (*Axis, error) { return grid.Rows.Mark([]Run{{MaxRows + 2, 1}}, false) }, "#REF!+SUM(#REF!)+SUM(#REF!)+SUM(A1:A1048575)"},
		{func() (*Axis, error) { return grid.Rows.Mark([]Run{{1, 3}}, true) }, "A4+SUM(A4:B6)+SUM(5:5)+SUM(A1:A1048576)"},
	} {
		var err error
		if grid.Rows, err = step.change(); err != nil || readOn(grid, formula) != step.want {
			t.Fatalf("got %s, %v; want %s", readOn(grid, formula), err, step.want)
		}
	}
}

func FuzzFromA1(f *testing.F) {
	for _, seed := range []string{"SUM('Bob''s plan'!$A$1:b2)", `"a""A1"&3:1`, "[1]x!A1", "A1:B2:C3", "'", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula := FromA1(text, idOf)
		for _, token := range formula {
			if token.Ref != nil && !token.Ref.valid() || !strings.Contains(text, token.Text) {
				t.Fatalf("%q became %+v", text, token)
			}
		}
	})
}
