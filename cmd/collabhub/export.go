package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/collabhub/collabhub/hub"
)

type exportCommand struct {
	File   string      `arg:"" optional:"" help:"Where to save it (default: standard output)."`
	Doc    string      `required:"" placeholder:"ID" help:"The document."`
	Format string      `placeholder:"NAME" help:"csv or xlsx, or for an article html or md (default: the file's extension)."`
	Sheet  string      `placeholder:"NAME" help:"The sheet for a CSV file (default: the first)."`
	Remote remoteFlags `embed:""`
}

func (c *exportCommand) Run() error {
	format := cmp.Or(c.Format, extensionOf(c.File))
	if format == "" {
		return errors.New("give a file with an extension, or --format")
	}
	request, err := c.Remote.request(http.MethodGet, c.Doc, "export", url.Values{"format": {format}, "sheet": {c.Sheet}}, hub.Reader, nil)
	if err != nil {
		return err
	}
	var received progress
	stop := received.report(func(bytes int64) string {
		if bytes == 0 {
			return "The hub is calculating and writing the file"
		}
		return fmt.Sprintf("Receiving: %d KiB", bytes>>10)
	})
	defer stop()
	response, err := send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// It is read whole first, so that a broken download never replaces a good file.
	data, err := io.ReadAll(io.TeeReader(response.Body, &received))
	if err != nil {
		return fmt.Errorf("receive the file: %w", err)
	}
	stop()

	var notes []string
	if text, err := url.PathUnescape(response.Header.Get("Collabhub-Notes")); err == nil && json.Unmarshal([]byte(text), &notes) == nil {
		printNotes(notes)
	}
	if c.File == "" || c.File == "-" {
		_, err = os.Stdout.Write(data)
		return err
	}
	return os.WriteFile(c.File, data, 0o666)
}
