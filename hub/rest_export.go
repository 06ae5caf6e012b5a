package hub

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
	"github.com/collabhub/collabhub/internal/sheetfile"
)

// calculationTimeout keeps one workbook's formulas from taking a core for good.
const calculationTimeout = time.Minute

// An export is made whole before any of it is sent, so that a failure never looks like a short file.
type export struct {
	bytes.Buffer
	content
	title string
	// notes say what the file lacks.
	notes []string
}

type exportFormat struct {
	kind, mediaType string
	write           func(*export, *restCall) error
}

var exportFormats = map[string]exportFormat{
	"html": {document.Article, "text/html; charset=utf-8", (*export).html},
	"md":   {document.Article, "text/markdown; charset=utf-8", (*export).markdown},
	"csv":  {document.Sheet, "text/csv; charset=utf-8", (*export).csv},
	"xlsx": {document.Sheet, xlsxType, (*export).xlsx},
}

func (h *Hub) export(c *restCall) *document.Refusal {
	done, refusal := h.startConversion(c.Context())
	if refusal != nil {
		return refusal
	}
	extension := c.URL.Query().Get("format")
	e, refusal := h.makeExport(c, exportFormats[extension])
	done()
	if refusal == nil {
		refusal = c.holdAnswer(e.Len())
	}
	if refusal != nil {
		return refusal
	}

	header := c.ResponseWriter.Header()
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName(e.title) + "." + extension}))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Content-Length", fmt.Sprint(e.Len()))
	if len(e.notes) > 0 {
		header.Set("Collabhub-Notes", notesHeader(e.notes))
	}
	setContentType(c.ResponseWriter, exportFormats[extension].mediaType)
	write(c.ResponseWriter, e.Bytes())
	return nil
}

func (h *Hub) makeExport(c *restCall, format exportFormat) (*export, *document.Refusal) {
	doc, refusal := h.readContent(c)
	if refusal != nil {
		return nil, refusal
	}
	if format.kind != doc.Kind {
		return nil, document.Refuse(document.Invalid, "the format of an export is html or md for an article, and csv or xlsx for a sheet; this document's kind is %s", doc.Kind)
	}
	e := &export{content: doc, title: cmp.Or(doc.Title, c.doc)}
	if err := format.write(e, c); err != nil {
		return nil, refuseFile(err)
	}
	return e, nil
}

func (e *export) html(*restCall) error {
	parts, err := article.Read(e.snapshot.All())
	e.WriteString(article.HTML(e.title, parts))
	return err
}

func (e *export) markdown(*restCall) error {
	parts, err := article.Read(e.snapshot.All())
	e.WriteString(article.Markdown(parts))
	return err
}

func (e *export) calculated(c *restCall) (*sheet.Workbook, error) {
	workbook, err := sheet.ReadWorkbook(e.snapshot.All())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(c.Context(), calculationTimeout)
	defer cancel()
	if e.notes, err = sheetfile.Calculate(ctx, workbook); errors.Is(err, context.DeadlineExceeded) {
		// The formulas are still worth having, and their results are left out like any that is not known.
		e.notes, err = append(e.notes, fmt.Sprintf("Formulas that were not calculated within %s have no result.", calculationTimeout)), nil
	}
	return workbook, err
}

func (e *export) xlsx(c *restCall) error {
	workbook, err := e.calculated(c)
	if err != nil {
		return err
	}
	return sheetfile.WriteXLSX(e, workbook)
}

func (e *export) csv(c *restCall) error {
	workbook, err := e.calculated(c)
	if err != nil {
		return err
	}
	sheets, name := workbook.Sheets, c.URL.Query().Get("sheet")
	i := slices.IndexFunc(sheets, func(s *sheet.Sheet) bool { return name == "" || sheet.FoldName(s.Name) == sheet.FoldName(name) })
	if i < 0 {
		return fmt.Errorf("there is no sheet named %.40q", name)
	}
	if name == "" && len(sheets) > 1 {
		e.notes = append(e.notes, fmt.Sprintf("CSV holds one sheet, and this is the first of %d.", len(sheets)))
	}
	return sheetfile.WriteCSV(e, sheets[i])
}

// maxNotesBytes keeps the headers within the 4 KiB that proxies allow by default.
const maxNotesBytes = 3000

// notesHeader is a JSON array, percent-encoded so that no text of a user's can be more than text.
func notesHeader(notes []string) string {
	for kept := len(notes); ; kept-- {
		listed := slices.Clone(notes[:kept])
		if kept < len(notes) {
			listed = append(listed, fmt.Sprintf("There are %d more notes.", len(notes)-kept))
		}
		if header := url.PathEscape(string(rawjson.Marshal(listed))); len(header) <= maxNotesBytes {
			return header
		}
	}
}

const maxFileNameRunes = 60

// fileName keeps of a title what every file system takes as a name, and no shell as syntax.
func fileName(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	name := []rune(strings.Join(words, "-"))
	return cmp.Or(string(name[:min(len(name), maxFileNameRunes)]), "document")
}
