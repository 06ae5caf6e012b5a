package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/collabhub/collabhub/hub"
)

var importTypes = map[string]string{
	"csv": "text/csv", "tsv": "text/csv", "txt": "text/csv",
	"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

type importCommand struct {
	File      string      `arg:"" help:"A .csv or .xlsx file."`
	Doc       string      `placeholder:"ID" help:"The new document's id (default: the file's name)."`
	Title     string      `placeholder:"TEXT" help:"Its title (default: the file's name)."`
	Charset   string      `placeholder:"NAME" help:"Of a CSV file that is not UTF-8, such as windows-1252."`
	Delimiter string      `placeholder:"CHAR" help:"Of a CSV file that leaves it in doubt."`
	Decimal   string      `placeholder:"CHAR" help:"The decimal mark of a CSV file that leaves it in doubt."`
	Remote    remoteFlags `embed:""`
}

func extensionOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func (c *importCommand) Run() error {
	mediaType := importTypes[extensionOf(c.File)]
	if mediaType == "" {
		return fmt.Errorf("%s is not a .csv or .xlsx file; save it as one", c.File)
	}
	if c.Charset != "" {
		mediaType = mime.FormatMediaType(mediaType, map[string]string{"charset": c.Charset})
	}
	data, err := os.ReadFile(c.File)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File))
	doc := cmp.Or(c.Doc, name)
	query := url.Values{"title": {cmp.Or(c.Title, name)}, "delimiter": {c.Delimiter}, "decimal": {c.Decimal}}
	var sent progress
	request, err := c.Remote.request(http.MethodPost, doc, "import", query, hub.Owner, io.TeeReader(bytes.NewReader(data), &sent))
	if err != nil {
		return err
	}
	request.ContentLength = int64(len(data))
	request.Header.Set("Content-Type", mediaType)
	request.Header.Set("Expect", "100-continue") // a refusal then comes before the upload

	stop := sent.report(func(bytes int64) string {
		if bytes < request.ContentLength {
			return fmt.Sprintf("Sending: %d%%", 100*bytes/request.ContentLength)
		}
		return "The hub is reading and storing the file"
	})
	response, err := send(request)
	stop()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var report struct {
		Sheets, Cells int
		Notes         []string
	}
	if err := json.NewDecoder(response.Body).Decode(&report); err != nil {
		return fmt.Errorf("read the hub's answer: %w", err)
	}
	printNotes(report.Notes)
	_, err = fmt.Printf("Imported %q. Sheets: %d. Cells: %d.\n", doc, report.Sheets, report.Cells)
	return err
}
