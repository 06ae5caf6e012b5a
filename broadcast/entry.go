package broadcast

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/collabhub/collabhub/internal/document"
)

// Next returns the entry that follows h.
func (h Head) Next(id string, seq int64, body []byte) Entry {
	position := Position{Seq: seq, Offset: h.Offset + int64(len(body))}
	return Entry{Head: Head{Position: position, ID: id}, Previous: h.ID, Body: body}
}

// NextID returns a unique id for the batch after h. It begins with the time, which never falls along a log.
func (h Head) NextID(now time.Time) string {
	id := uuid.New()
	return max(stampOf(now), h.stamp()) + hex.EncodeToString(id[9:])
}

// A stamp is a Unix millisecond in so many hexadecimal digits.
const stampLength = 11

func (h Head) stamp() string { return h.ID[:min(len(h.ID), stampLength)] }

func stampOf(t time.Time) string { return strconv.FormatInt(1<<(4*stampLength)|t.UnixMilli(), 16)[1:] }

// Before reports whether h's batch was decided before a time.
func (h Head) Before(t time.Time) bool { return h.stamp() < stampOf(t) }

// MayPrecede reports whether h is early enough, in size and in time, to lie on the way to later.
func (h Head) MayPrecede(later Head) bool {
	return h.Offset < later.Offset && h.stamp() <= later.stamp()
}

// Start returns the offset at which a whole entry begins.
func (e Entry) Start() int64 { return e.Offset - int64(len(e.Body)) }

// AfterSeq returns the position before the first entry with a change above seq.
func AfterSeq(seq int64) Position { return Position{Seq: seq, Offset: math.MaxInt64} }

// Append writes h as "seq-offset id".
func (h Head) Append(dst []byte) []byte {
	return append(append(h.Position.Append(dst), ' '), h.ID...)
}

// Append writes p as "seq-offset".
func (p Position) Append(dst []byte) []byte {
	return strconv.AppendInt(append(strconv.AppendInt(dst, p.Seq, 10), '-'), p.Offset, 10)
}

var errMalformed = errors.New("a stored log position is malformed")

// ParseHead reads what Head.Append wrote. No text is the head of an empty log.
func ParseHead(text string) (Head, error) {
	if text == "" {
		return Head{}, nil
	}
	position, id, _ := strings.Cut(text, " ")
	seqText, offsetText, _ := strings.Cut(position, "-")
	seq, seqErr := strconv.ParseInt(seqText, 10, 64)
	offset, offsetErr := strconv.ParseInt(offsetText, 10, 64)
	if id == "" || seqErr != nil || offsetErr != nil {
		return Head{}, errMalformed
	}
	return Head{Position: Position{Seq: seq, Offset: offset}, ID: id}, nil
}

// Encode writes e as "previous head", a newline, and its body.
func (e Entry) Encode() []byte {
	text := append(make([]byte, 0, len(e.Body)+128), e.Previous...)
	return append(append(e.Append(append(text, ' ')), '\n'), e.Body...)
}

// ParseEntry reads what Encode wrote, or its first line alone. The entry keeps text.
func ParseEntry(text []byte) (Entry, error) {
	line, body, _ := bytes.Cut(text, []byte{'\n'})
	previous, headText, _ := strings.Cut(string(line), " ")
	head, err := ParseHead(headText)
	if err != nil || head.ID == "" {
		return Entry{}, errMalformed
	}
	return Entry{Head: head, Previous: previous, Body: body}, nil
}

// Checkpoint reports whether e carries the log across a multiple of LogBytes.
// Stores trim only then, which keeps between one and two LogBytes.
func (e Entry) Checkpoint() bool { return e.Start()/LogBytes != e.Offset/LogBytes }

// Expected returns the head that c was decided on.
func (c *Commit) Expected() Head {
	if c.Over != nil {
		return *c.Over
	}
	position := Position{Seq: c.Entry.Seq - int64(len(c.Batch.Changes)) - c.Batch.Skipped, Offset: c.Entry.Start()}
	return Head{Position: position, ID: c.Entry.Previous}
}

// WipesLog reports whether the entries so far go.
func (c *Commit) WipesLog() bool {
	return c.Batch.Wiped > document.WipePresence || c.Batch.Wiped == document.WipePresence && c.Over == nil
}

// CheckFormat refuses a store that a newer version has written.
func CheckFormat(stored string) error {
	if format, err := strconv.Atoi(stored); err != nil || format > Format {
		return fmt.Errorf("the data has format %.20s, and this version of collabhub reads up to %d; use a newer version", stored, Format)
	}
	return nil
}
