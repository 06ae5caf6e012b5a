package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/collabhub/collabhub/internal/backup"
)

// incompleteSuffix keeps a backup that lacks documents from replacing one that may have them.
const incompleteSuffix = ".incomplete"

type backupCommand struct {
	File   string      `arg:"" help:"Where to save it, or - for standard output."`
	Remote remoteFlags `embed:""`

	saved, damaged atomic.Int64
}

func (c *backupCommand) Run() error {
	ctx, stopSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	var err error
	where := "standard output"
	if c.File == "-" {
		err = c.receive(ctx, os.Stdout)
	} else {
		where, err = c.receiveFile(ctx)
	}
	if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	fmt.Fprintf(os.Stderr, "Saved to %s. Documents: %d.\n", where, c.saved.Load())
	if damaged := c.damaged.Load(); damaged > 0 {
		return fmt.Errorf("the backup is incomplete; damaged documents: %d", damaged)
	}
	return nil
}

// receiveFile gives the backup its name only once it is whole and on disk.
func (c *backupCommand) receiveFile(ctx context.Context) (path string, err error) {
	if path, err = filepath.EvalSymlinks(c.File); err != nil {
		path = c.File
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file; name one, or - for standard output", c.File)
	}
	dir := filepath.Dir(path)
	file, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(c.receive(ctx, file), file.Sync(), file.Close()); err != nil {
		return "", err
	}
	if c.damaged.Load() > 0 {
		path += incompleteSuffix
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return "", err
	}
	if names, err := os.Open(dir); err == nil {
		_ = errors.Join(names.Sync(), names.Close()) // not every system can sync a directory
	}
	return path, nil
}

// receive checks the backup as it passes through.
func (c *backupCommand) receive(ctx context.Context, to io.Writer) error {
	request, err := c.Remote.operatorRequest(http.MethodGet, "backup", nil, nil)
	if err != nil {
		return err
	}
	var received progress
	defer received.report(func(bytes int64) string {
		return fmt.Sprintf("Receiving: %d documents, %d KiB", c.saved.Load(), bytes>>10)
	})()
	response, err := send(request.WithContext(ctx))
	if err != nil {
		return err
	}
	defer response.Body.Close()

	file, err := backup.NewReader(io.TeeReader(response.Body, io.MultiWriter(to, &received)))
	for err == nil {
		var doc backup.Document
		switch doc, err = file.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case doc.Saved != nil:
			c.saved.Add(1)
		case err == nil:
			c.damaged.Add(1)
			fmt.Fprintf(os.Stderr, "Damaged %q: %s\n", doc.ID, printable(doc.Damage))
		}
	}
	if errors.Is(err, backup.ErrTruncated) {
		return fmt.Errorf("%w; the hub's log may say why", err)
	}
	return err
}
