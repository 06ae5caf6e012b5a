package backup

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	// maxLineBytes is far above any value, and bounds what a file without newlines costs.
	maxLineBytes = 128 << 20
	// maxSeq is the largest number that JavaScript counts to exactly.
	maxSeq = 1 << 53

	gzipMagic = "\x1f\x8b"
)

// What can be wrong with a file.
var (
	ErrNoBackup  = errors.New("the file is not a collabhub backup")
	ErrNewer     = errors.New("the backup needs a newer version of collabhub")
	ErrTruncated = errors.New("the backup is cut short")
	ErrCorrupt   = errors.New("the backup is corrupt")
)

var partPrefix = []byte(`{"key":`)

// A Reader checks a backup as it reads it. After an error, it repeats that error.
type Reader struct {
	lines *bufio.Scanner
	err   error
	// crc covers the lines before the one that was read last, and crcAfter that one too.
	crc, crcAfter uint32

	doc       Document
	inside    bool // doc's checksum is still to come
	lastKey   string
	documents int
}

// NewReader reads the beginning of a backup.
func NewReader(from io.Reader) (*Reader, error) {
	r, file := &Reader{}, bufio.NewReaderSize(from, bufferBytes)
	switch start, err := file.Peek(len(gzipMagic)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, r.fail(err)
	case string(start) != gzipMagic:
		return nil, ErrNoBackup
	}
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, r.fail(err)
	}
	r.lines = bufio.NewScanner(text)
	r.lines.Buffer(make([]byte, bufferBytes), maxLineBytes)
	r.lines.Split(wholeLines)
	var h header
	switch line, err := r.line(); {
	case err != nil:
		return nil, err
	case rawjson.Unmarshal(line, &h) != nil || h.Format != formatName:
		return nil, ErrNoBackup
	case h.Version > Version:
		return nil, fmt.Errorf("%w: it has format %d, and this version reads up to %d", ErrNewer, h.Version, Version)
	}
	return r, nil
}

// wholeLines keeps each line's end, and drops a last line that has none.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

// Next returns the next document, and io.EOF once the backup has proved whole.
// Nothing of a document is to be trusted until Part has returned io.EOF.
func (r *Reader) Next() (Document, error) {
	for r.inside {
		if _, err := r.partLine(); r.err != nil {
			return Document{}, err
		}
	}
	line, err := r.line()
	if err != nil {
		return Document{}, err
	}
	var next struct {
		Document
		trailer
	}
	switch {
	case rawjson.Unmarshal(line, &next) != nil:
		return Document{}, r.fail(ErrCorrupt)
	case next.Documents != nil:
		return Document{}, r.finish(*next.Documents)
	case document.CheckID(next.ID) != nil, next.Saved != nil && (next.Saved.Seq < 0 || next.Saved.Seq >= maxSeq):
		return Document{}, r.fail(ErrCorrupt)
	}
	r.doc, r.inside, r.lastKey = next.Document, true, ""
	return r.doc, nil
}

// Part returns the document's next part, and io.EOF once the document has proved whole.
func (r *Reader) Part() (part document.Part, err error) {
	line, err := r.partLine()
	if err != nil {
		return part, err
	}
	saved := r.doc.Saved
	if rawjson.Unmarshal(line, &part) != nil || saved == nil || !saved.Meta.Permanent || saved.Meta.Deleted ||
		part.Key <= r.lastKey || part.Version < 0 || part.Version > saved.Seq {
		return part, r.fail(ErrCorrupt)
	}
	r.lastKey = part.Key
	return part, nil
}

func (r *Reader) partLine() ([]byte, error) {
	if !r.inside {
		return nil, io.EOF
	}
	line, err := r.line()
	if err != nil || bytes.HasPrefix(line, partPrefix) {
		return line, err
	}
	var sum checksum
	if rawjson.Unmarshal(line, &sum) != nil || sum.CRC32 != r.crc {
		return nil, r.fail(ErrCorrupt)
	}
	r.inside = false
	r.documents++
	return nil, io.EOF
}

func (r *Reader) finish(documents int) error {
	switch more := r.lines.Scan(); {
	case more || documents != r.documents:
		return r.fail(ErrCorrupt)
	case r.lines.Err() != nil:
		return r.fail(r.lines.Err())
	}
	r.err = io.EOF
	return r.err
}

func (r *Reader) line() ([]byte, error) {
	if r.err != nil {
		return nil, r.err
	}
	if !r.lines.Scan() {
		return nil, r.fail(r.lines.Err())
	}
	line := r.lines.Bytes()
	r.crc, r.crcAfter = r.crcAfter, crc32.Update(r.crcAfter, crc32.IEEETable, line)
	return line, nil
}

// fail names a fault and its place. No error at all stands for text that ends early.
func (r *Reader) fail(err error) error {
	_, badBits := errors.AsType[flate.CorruptInputError](err)
	switch {
	case err == nil || errors.Is(err, io.ErrUnexpectedEOF):
		err = ErrTruncated
	case badBits || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, bufio.ErrTooLong):
		err = ErrCorrupt
	}
	switch {
	case r.inside:
		r.err = fmt.Errorf("%w, in document %q", err, r.doc.ID)
	case r.documents > 0:
		r.err = fmt.Errorf("%w, after document %q", err, r.doc.ID)
	default:
		r.err = err
	}
	return r.err
}
