package history

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// A segment is a run of records, compressed. Its summary lets a reader pass over it unread.
const (
	segmentBytes = 64 << 10
	// These make a Bloom filter that errs about once in 400 times.
	filterBytesPerKey = 2
	filterProbes      = 4
)

type summary struct {
	span
	filter []byte
}

type span struct {
	FirstSeq, FirstAt, LastAt int64
	// Bytes is the size of the records, and Stored that of the segment and its summary.
	Bytes, Stored int32
}

func (s summary) encode() []byte {
	text, _ := binary.Append(nil, binary.BigEndian, s.span) // its size is fixed
	return append(text, s.filter...)
}

func parseSummary(text []byte) (s summary, err error) {
	n, err := binary.Decode(text, binary.BigEndian, &s.span)
	if s.filter = text[n:]; err != nil || len(s.filter) == 0 {
		return s, errMalformed
	}
	return s, nil
}

func (s summary) bit(hash uint64, probe uint64) (index uint64, mask byte) {
	position := (hash + probe*(hash>>32|1)) % uint64(8*len(s.filter))
	return position / 8, 1 << (position % 8)
}

func (s summary) mayHave(hash uint64) bool {
	for probe := range uint64(filterProbes) {
		if index, mask := s.bit(hash, probe); s.filter[index]&mask == 0 {
			return false
		}
	}
	return true
}

// A builder collects the records of a segment.
type builder struct {
	span
	lines  []byte
	hashes []uint64
}

func (b *builder) add(r record) {
	if len(b.lines) == 0 {
		b.span = span{FirstSeq: r.seq, FirstAt: r.at}
	}
	b.LastAt = max(b.LastAt, r.at)
	b.lines, b.hashes = append(append(b.lines, r.line...), '\n'), append(b.hashes, xxhash.Sum64(r.key))
}

var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return w
}}

// seal empties the builder.
func (b *builder) seal() (summary, []byte) {
	var segment bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&segment)
	_, _ = w.Write(b.lines) // a buffer takes everything
	_ = w.Close()

	slices.Sort(b.hashes)
	hashes := slices.Compact(b.hashes)
	s := summary{span: b.span, filter: make([]byte, 8+filterBytesPerKey*len(hashes))}
	for _, hash := range hashes {
		for probe := range uint64(filterProbes) {
			index, mask := s.bit(hash, probe)
			s.filter[index] |= mask
		}
	}
	s.Bytes, s.Stored = int32(len(b.lines)), int32(segment.Len()+len(s.filter)+binary.Size(s.span))
	b.lines, b.hashes = b.lines[:0], b.hashes[:0]
	return s, segment.Bytes()
}

// unpack returns a segment's records, the oldest first.
func unpack(segment []byte) (records []record, err error) {
	lines := bytes.NewBuffer(make([]byte, 0, segmentBytes+segmentBytes/8))
	if _, err := io.Copy(lines, flate.NewReader(bytes.NewReader(segment))); err != nil {
		return nil, errMalformed
	}
	for line := range bytes.Lines(lines.Bytes()) {
		r, err := parseRecord(line[:len(line)-1])
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}
