package sheetfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// ReadXLSX returns a file's workbook, and notes on what it could not keep. Its formulas have no results.
//
// Excelize reads the styles. The sheets are streamed here, because it would
// allocate every cell up to the farthest one before any limit could be checked.
func ReadXLSX(ctx context.Context, data []byte, limits Limits) (*sheet.Workbook, []string, error) {
	parts, err := openArchive(data, limits)
	if err != nil {
		return nil, nil, err
	}
	r := &workbookReader{archive: parts, used: budget{Limits: limits}}
	workbook, err := r.read(ctx)
	if err != nil {
		return nil, nil, err
	}
	return workbook, r.remarks.list(), nil
}

type workbookReader struct {
	archive  *archive
	used     budget
	remarks  notes
	strings  []sharedString
	styles   *styleReader
	formulas formulaImporter
	from1904 bool
}

type sharedString struct {
	value rawjson.Value
	rich  bool
}

// A workbookPart is the file's table of contents.
type workbookPart struct {
	Properties struct {
		From1904 string `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		Link  string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Names []definedName `xml:"definedNames>definedName"`
}

func (r *workbookReader) read(ctx context.Context) (*sheet.Workbook, error) {
	root, err := r.archive.links("")
	main := partOfKind(root, "officeDocument")
	if err != nil || !strings.HasSuffix(main, ".xml") {
		return nil, errNotXLSX
	}
	var contents workbookPart
	if err := r.archive.decode(main, &contents); err != nil {
		return nil, err
	}
	if len(contents.Sheets) > sheet.MaxSheets {
		return nil, tooLarge("the workbook has more than %d sheets; split it", sheet.MaxSheets)
	}
	links, err := r.archive.links(main)
	if err != nil {
		return nil, err
	}
	if r.styles, err = newStyleReader(r.archive, links, &r.remarks); err != nil {
		return nil, err
	}
	if err := r.readStrings(ctx, partOfKind(links, "sharedStrings")); err != nil {
		return nil, err
	}
	r.from1904, r.formulas = isTrue(contents.Properties.From1904), newFormulaImporter(contents.Names, &r.remarks)
	r.noteLostParts()
	return r.readSheets(ctx, contents, links)
}

func (r *workbookReader) readSheets(ctx context.Context, contents workbookPart, links []link) (*sheet.Workbook, error) {
	workbook, taken := &sheet.Workbook{}, map[string]bool{}
	var readers []*sheetReader
	for index, entry := range contents.Sheets {
		at := slices.IndexFunc(links, func(l link) bool { return l.ID == entry.Link })
		if at < 0 || links[at].Kind != "worksheet" {
			r.remarks.add("Sheets that are not grids of cells were not kept")
			continue
		}
		given := unescapeText(entry.Name)
		s := &sheet.Sheet{Name: usableName(given, taken), Props: sheet.Props{}, Rows: map[int]*sheet.Style{}, Columns: map[int]*sheet.Style{}}
		if s.Name != given {
			r.remarks.add(fmt.Sprintf("The sheet %.60q is now named %q", given, s.Name))
		}
		if key := sheet.FoldName(given); r.formulas.sheets[key] == "" {
			r.formulas.sheets[key] = s.Name
		}
		if entry.State == "hidden" || entry.State == "veryHidden" {
			s.Props["hidden"] = true
		}
		workbook.Sheets = append(workbook.Sheets, s)
		readers = append(readers, &sheetReader{workbookReader: r, sheet: s, index: index, part: links[at].Part})
	}
	if len(readers) == 0 {
		return nil, errors.New("the file has no sheet of cells; save a workbook from your spreadsheet as .xlsx")
	}
	// Formulas need the names of all sheets, so none is read before now.
	for _, reader := range readers {
		if err := reader.read(ctx); err != nil {
			return nil, err
		}
	}
	delete(workbook.Sheets[firstVisible(workbook)].Props, "hidden")
	return workbook, nil
}

// firstVisible returns the sheet that a workbook opens at, which must be shown even if all are hidden.
func firstVisible(workbook *sheet.Workbook) int {
	return max(0, slices.IndexFunc(workbook.Sheets, func(s *sheet.Sheet) bool { return s.Props["hidden"] != true }))
}

// usableName returns a name that Excel would take and no other sheet has. Other programs are less strict.
func usableName(given string, taken map[string]bool) string {
	base := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`:\/?*[]`, r) {
			return '_'
		}
		return r
	}, fmt.Sprintf("%.31s", given)))
	for n, suffix := 1, ""; ; {
		name := strings.Trim(string(base), "'")
		if strings.TrimSpace(name) == "" {
			name = "Sheet"
		}
		switch name += suffix; {
		case !sheet.IsName(name):
			base = base[:len(base)-1]
		case taken[sheet.FoldName(name)]:
			n++
			suffix = fmt.Sprintf(" (%d)", n)
		default:
			taken[sheet.FoldName(name)] = true
			return name
		}
	}
}

// spareStrings allows for those that a file lists and no cell uses.
const spareStrings = 1 << 16

func (r *workbookReader) readStrings(ctx context.Context, part string) error {
	if part == "" {
		return nil
	}
	return r.archive.eachElement(ctx, part, func(stream *xmlStream, e element) error {
		if e.Name.Local != "si" {
			return nil
		}
		if len(r.strings)-spareStrings > r.used.Cells {
			return r.used.tooManyCells()
		}
		text, rich, err := readString(stream)
		r.strings = append(r.strings, sharedString{encode(text), rich})
		return err
	})
}

// lostParts name what is not kept, by the beginning of its part's name.
var lostParts = map[string]string{
	"xl/charts/": "Charts", "xl/media/": "Images", "xl/comments": "Comments", "xl/threadedcomments/": "Comments",
	"xl/pivottables/": "Pivot tables, apart from their cells,", "xl/tables/": "Tables, apart from their cells,",
	"xl/vbaproject": "Macros", "xl/externallinks/": "Links to other workbooks", "xl/embeddings/": "Embedded objects",
	"xl/slicers/": "Slicers", "xl/connections": "Data connections", "xl/ctrlprops/": "Form controls",
}

func (r *workbookReader) noteLostParts() {
	for _, name := range slices.Sorted(maps.Keys(r.archive.parts)) {
		for prefix, what := range lostParts {
			if strings.HasPrefix(name, prefix) && !strings.HasSuffix(name, "/") {
				r.remarks.add(what + " were not kept")
			}
		}
	}
}

func byPosition(a, b sheet.Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) }
