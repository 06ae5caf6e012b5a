package backup

import (
	"bufio"
	"compress/gzip"
	"hash/crc32"
	"io"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const bufferBytes = 64 << 10

// A Writer makes a backup. It belongs to one goroutine at a time.
type Writer struct {
	text       *bufio.Writer
	compressor *gzip.Writer
	crc        uint32
	documents  int
	err        error
}

// NewWriter begins a backup that is taken at a time.
func NewWriter(to io.Writer, at time.Time) *Writer {
	compressor, _ := gzip.NewWriterLevel(to, gzip.BestSpeed) // the level is valid
	w := &Writer{text: bufio.NewWriterSize(compressor, bufferBytes), compressor: compressor}
	w.line(header{formatName, Version, at.UnixMilli()})
	return w
}

// Write adds a document, whose parts are in order of their keys.
func (w *Writer) Write(doc Document, parts []document.Part) error {
	w.line(&doc)
	for i := 0; i < len(parts) && w.err == nil; i++ {
		w.line(&parts[i])
	}
	w.line(checksum{w.crc})
	w.documents++
	return w.err
}

// Close marks the backup as whole.
func (w *Writer) Close() error {
	w.line(trailer{&w.documents})
	if err := w.text.Flush(); err != nil {
		return err
	}
	return w.compressor.Close()
}

func (w *Writer) line(record any) {
	text := append(rawjson.Marshal(record), '\n')
	w.crc = crc32.Update(w.crc, crc32.IEEETable, text)
	_, w.err = w.text.Write(text) // bufio repeats its first error
}
