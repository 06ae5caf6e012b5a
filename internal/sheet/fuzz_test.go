package sheet

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A formula that is stored, shown and entered again must not drift.
func FuzzFormulaRoundTrip(f *testing.F) {
	for _, seed := range []string{"SUM('Bob''s plan'!$A$1:b2)+costs!C:$D", `"a""A1"&3:1`, "[1]x!A1", "XFD1048576*Nope!A1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula := FromA1(text, idOf)
		value := rawjson.Marshal(map[string]Formula{"formula": formula})
		if !utf8.ValidString(text) || CheckCell(value) != nil {
			return
		}
		stored, err := ParseFormula(value)
		if err != nil || !reflect.DeepEqual(stored, formula) {
			t.Fatalf("%s was read as %+v, %v", value, stored, err)
		}
		shown := readOn(blankGrid(), stored)
		if again := readOn(blankGrid(), FromA1(shown, idOf)); again != shown {
			t.Fatalf("%q is shown as %q, and then as %q", text, shown, again)
		}
	})
}
