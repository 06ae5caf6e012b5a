package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/collabhub/collabhub/internal/backup"
)

type restoreCommand struct {
	File    string      `arg:"" help:"A file from collabhub backup, or - for standard input."`
	Doc     []string    `placeholder:"ID" sep:"none" env:"-" help:"Restore only this document. May be repeated."`
	Replace bool        `env:"-" help:"Also restore documents that the hub has, or knows to be deleted. What they hold now is lost."`
	Remote  remoteFlags `embed:""`
}

func (c *restoreCommand) Run() (err error) {
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a directory; name a file from `collabhub backup`", c.File)
	}
	var sent progress
	query := url.Values{"doc": c.Doc, "replace": {strconv.FormatBool(c.Replace)}}
	request, err := c.Remote.operatorRequest(http.MethodPost, "restore", query, io.TeeReader(file, &sent))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", backup.MediaType)
	request.Header.Set("Expect", "100-continue") // a refusal then comes before the upload

	defer sent.report(func(bytes int64) string {
		switch {
		case !info.Mode().IsRegular():
			return fmt.Sprintf("Sending: %d KiB", bytes>>10)
		case bytes < info.Size():
			return fmt.Sprintf("Sending: %d%%", 100*bytes/info.Size())
		}
		return "The hub is storing the documents"
	})()
	response, err := send(request)
	if failure, broke := errors.AsType[*net.OpError](err); broke && failure.Op != "dial" {
		return interrupted(failure)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return printRestoreReport(json.NewDecoder(response.Body))
}

func interrupted(err error) error {
	return fmt.Errorf("the restore was interrupted, and can be run again: %w", err)
}

func printRestoreReport(lines *json.Decoder) error {
	for {
		var line backup.Report
		switch err := lines.Decode(&line); {
		case err != nil:
			return interrupted(err)
		case line.Skipped != "":
			fmt.Printf("Skipped %q: %s\n", line.Doc, printable(line.Skipped))
		case line.Failed != "":
			fmt.Printf("Failed %q: %s\n", line.Doc, printable(line.Failed))
		case line.Totals != nil:
			fmt.Printf("Restored: %d. Skipped: %d. Failed: %d.\n", line.Totals.Restored, line.Totals.Skipped, line.Totals.Failed)
			if line.Error != "" {
				return fmt.Errorf("the restore ended early: %s", printable(line.Error))
			}
			if line.Totals.Failed > 0 {
				return fmt.Errorf("documents that could not be restored: %d", line.Totals.Failed)
			}
			return nil
		}
	}
}
