package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// RefError is what a reference becomes when all its cells have been deleted.
const RefError = "#REF!"

const (
	columnPattern = `\$?[A-Za-z]{1,3}`
	rowPattern    = `\$?[0-9]{1,7}`
	cellPattern   = columnPattern + rowPattern
	wordPattern   = `[\pL\pM\pN_.\\$]`
)

var (
	reference = regexp.MustCompile(`^(?:('(?:[^']|'')+'|` + wordPattern + `+)!)?(` +
		cellPattern + `(?::` + cellPattern + `)?|` + columnPattern + `:` + columnPattern + `|` + rowPattern + `:` + rowPattern + `)`)
	// What follows these would make them a name, a function, a table or a sheet.
	notAReference = regexp.MustCompile(`^(` + wordPattern + `|[(\[!])`)
	// opaque is text in which no reference begins: a string, a word, an error, or
	// a name in quotes or brackets, with any reference that belongs to it.
	opaque = regexp.MustCompile(`^(?s:"[^"]*"?|#[A-Za-z/0]+[!?]?|(?:(?:'[^']*'?)+|\[[^\]]*\]?|` + wordPattern + `+(?::` + wordPattern + `+!)?)+!?(?:` + wordPattern + `|:)*|.)`)
	corner = regexp.MustCompile(`^(\$?)([A-Za-z]*)(\$?)([0-9]*)$`)
	bare   = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// A name that could be read as a cell, in either notation, needs quotes.
	cellLike = regexp.MustCompile(`^(?i:[A-Z]{1,3}[0-9]+|R[0-9]*C?[0-9]*|C[0-9]*|TRUE|FALSE)$`)
)

// FromA1 finds the references in a formula of a new workbook, where ids are
// indexes. SheetID returns the id of a sheet's name, or "" if there is none such.
// What it does not understand stays text.
func FromA1(text string, sheetID func(name string) string) Formula {
	var formula Formula
	start := 0
	for at := 0; at < len(text); {
		ref, length := readReference(text[at:], sheetID)
		if ref == nil {
			at += len(opaque.FindString(text[at:]))
			continue
		}
		if at > start {
			formula = append(formula, Token{Text: text[start:at]})
		}
		formula = append(formula, Token{Ref: ref})
		at += length
		start = at
	}
	if start < len(text) {
		formula = append(formula, Token{Text: text[start:]})
	}
	return formula
}

func readReference(text string, sheetID func(string) string) (ref *Ref, length int) {
	match := reference.FindStringSubmatch(text)
	if match == nil || notAReference.MatchString(text[len(match[0]):]) {
		return nil, 0
	}
	ref = &Ref{}
	if name := match[1]; name != "" {
		if name[0] == '\'' {
			name = strings.ReplaceAll(name[1:len(name)-1], "''", "'")
		}
		if ref.Sheet = sheetID(name); ref.Sheet == "" {
			return nil, 0
		}
	}
	first, second, isRange := strings.Cut(match[2], ":")
	from, fixed, ok := readCorner(first)
	if isRange && ok {
		var to [2]int
		var toFixed int
		to, toFixed, ok = readCorner(second)
		fixed |= toFixed << 2
		for axis := range to {
			if to[axis] < from[axis] {
				from[axis], to[axis] = to[axis], from[axis]
				fixed = fixed&^(0b101<<axis) | fixed&(1<<axis)<<2 | fixed&(4<<axis)>>2
			}
		}
		ref.To = &to
	}
	if !ok {
		return nil, 0
	}
	ref.From, ref.Fixed = from, fixed
	return ref, len(match[0])
}

func readCorner(text string) (at [2]int, fixed int, ok bool) {
	match := corner.FindStringSubmatch(text)
	letters, digits := match[2], match[4]
	row, _ := strconv.Atoi(digits)
	column := 0
	for _, letter := range strings.ToUpper(letters) {
		column = column*26 + int(letter-'A'+1)
	}
	if match[3] != "" || match[1] != "" && letters == "" {
		fixed |= 1
	}
	if match[1] != "" && letters != "" {
		fixed |= 2
	}
	return [2]int{row - 1, column - 1}, fixed, row <= MaxRows && column <= MaxColumns && (row > 0 || digits == "")
}

// A1 writes the formula as it reads now. Find returns a sheet's name and grid,
// or a nil grid if it has been deleted; the empty id is the formula's own sheet.
func (f Formula) A1(find func(id string) (name string, grid *Grid)) string {
	var out strings.Builder
	for _, token := range f {
		if token.Ref == nil {
			out.WriteString(token.Text)
		} else {
			out.WriteString(token.Ref.a1(find(token.Ref.Sheet)))
		}
	}
	return out.String()
}

func (r *Ref) a1(name string, grid *Grid) string {
	if grid == nil {
		return RefError
	}
	to := r.From
	if r.To != nil {
		to = *r.To
	}
	first, last := [2]int{Whole, Whole}, [2]int{Whole, Whole}
	limits := [2]int{MaxRows, MaxColumns}
	for i, axis := range [2]*Axis{grid.Rows, grid.Columns} {
		if r.From[i] == Whole {
			continue
		}
		var ok bool
		if first[i], last[i], ok = axis.Span(r.From[i], to[i]); !ok || first[i] >= limits[i] {
			return RefError
		}
		last[i] = min(last[i], limits[i]-1) // inserts push the last ids beyond any spreadsheet's edge
	}

	text := writeCorner(first, r.Fixed)
	if r.To != nil {
		text += ":" + writeCorner(last, r.Fixed>>2)
	}
	switch {
	case r.Sheet == "":
		return text
	case !bare.MatchString(name) || cellLike.MatchString(name):
		name = "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return name + "!" + text
}

func writeCorner(at [2]int, fixed int) (text string) {
	if at[1] != Whole {
		text = strings.Repeat("$", fixed>>1&1) + ColumnName(at[1])
	}
	if at[0] != Whole {
		text += strings.Repeat("$", fixed&1) + strconv.Itoa(at[0]+1)
	}
	return text
}

// ColumnName returns "A" for the index 0.
func ColumnName(index int) (name string) {
	for n := index + 1; n > 0; n = (n - 1) / 26 {
		name = string(rune('A'+(n-1)%26)) + name
	}
	return name
}

// CellName returns "A1" for the indexes 0 and 0.
func CellName(row, column int) string { return writeCorner([2]int{row, column}, 0) }
