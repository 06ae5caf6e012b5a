package hub

import (
	"context"
	"errors"
	"mime"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/sheet"
	"github.com/collabhub/collabhub/internal/sheetfile"
	"github.com/collabhub/collabhub/internal/wire"
)

const (
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	// maxConversions bounds the files that a replica reads or writes at once, since each can take a core and much memory.
	maxConversions = 2
	// importedCellBytes is about what a cell takes in a workbook that is being read.
	importedCellBytes = 160
)

// startConversion waits for a turn, which done gives back.
func (h *Hub) startConversion(ctx context.Context) (done func(), refusal *document.Refusal) {
	select {
	case h.conversions <- struct{}{}:
		return func() { <-h.conversions }, nil
	case <-ctx.Done():
		return nil, document.Refuse(document.RateLimited, "the hub is busy with other files")
	}
}

type workbookReader func(data []byte) (workbook *sheet.Workbook, notes []string, err error)

func (h *Hub) readerFor(c *restCall) (workbookReader, *document.Refusal) {
	// Reading a file takes about twice the memory of its workbook.
	memory := h.settings.OpenBytes / 2
	limits := sheetfile.Limits{Cells: min(h.settings.Parts, memory/importedCellBytes), UnpackedBytes: int64(min(h.settings.DocumentBytes, memory))}
	mediaType, params, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type")) // an error leaves no type that matches
	switch query := c.URL.Query(); mediaType {
	case xlsxType:
		return func(data []byte) (*sheet.Workbook, []string, error) {
			return sheetfile.ReadXLSX(c.Context(), data, limits)
		}, nil
	case "text/csv", "text/tab-separated-values":
		options := sheetfile.CSVOptions{Charset: params["charset"], Delimiter: query.Get("delimiter"), Decimal: query.Get("decimal")}
		return func(data []byte) (*sheet.Workbook, []string, error) {
			return sheetfile.ReadCSV(c.Context(), data, options, limits)
		}, nil
	}
	return nil, document.Refuse(document.Invalid, "the Content-Type of an import is text/csv or %s", xlsxType)
}

func (h *Hub) importFile(c *restCall) *document.Refusal {
	var request document.Import
	read, refusal := h.readerFor(c)
	if query := c.URL.Query(); refusal == nil && query.Has("title") {
		request.Title = new(query.Get("title"))
		refusal = wire.CheckTitle(*request.Title)
	}
	if refusal == nil {
		request.Staged.Version, refusal = h.rooms.CheckImport(c.Context(), c.doc, c.author)
	}
	if refusal != nil {
		return refusal
	}
	data, refusal := c.readBody(h.settings.ImportBytes)
	if refusal != nil {
		return refusal
	}

	done, refusal := h.startConversion(c.Context())
	if refusal != nil {
		return refusal
	}
	defer done()
	workbook, notes, err := read(data)
	if err != nil {
		return refuseFile(err)
	}
	report := struct {
		summary
		Sheets int      `json:"sheets"`
		Cells  int      `json:"cells"`
		Notes  []string `json:"notes"`
	}{Sheets: len(workbook.Sheets), Notes: notes}
	for _, s := range workbook.Sheets {
		report.Cells += len(s.Cells)
	}
	a, refusal := h.rooms.Import(c.Context(), c.doc, c.author, request, workbook.Parts)
	report.summary = summarize(a.Meta, a.Seq)
	return c.answer(report, refusal)
}

func refuseFile(err error) *document.Refusal {
	if errors.Is(err, sheetfile.ErrTooLarge) {
		return document.Refuse(document.TooLarge, "%v", err)
	}
	return document.Refuse(document.Invalid, "%v", err)
}
