package document

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A log entry is lines of JSON: a header with the effects that clients never
// see, then each change exactly as they receive it. Replicas and replays pass
// those lines on without encoding them again.
type header struct {
	Meta rawjson.Value `json:"meta"`
	Wipe Wipe          `json:"wipe"`
	// In these, null removes a row.
	Sessions    map[string]rawjson.Value `json:"sessions"`
	Outcomes    map[string]rawjson.Value `json:"outcomes"`
	Receipts    map[string]rawjson.Value `json:"receipts"`
	Invitations map[string]rawjson.Value `json:"invitations"`
	Revocations map[string]rawjson.Value `json:"revocations"`
}

// Effects is what a replica must tell its clients after a batch.
type Effects struct {
	// Changes holds each change as a message.
	Changes [][]byte
	// Sessions names those whose connection or status may have changed.
	Sessions []string
	Wiped    Wipe
	// Skipped counts the seqs left out before the changes, to get past a backup's. Clients may see no gap, so they get none of them.
	Skipped int64
}

func encodeEntry(b *Batch, changes []*Change) (entry []byte, lines [][]byte) {
	// The header's values are encoded already, so it is put together by hand.
	head := strconv.AppendInt(append(make([]byte, 0, 256), `{"wipe":`...), int64(b.Wiped), 10)
	if b.Meta != nil {
		head = append(append(head, `,"meta":`...), b.Meta...)
	}
	head = append(head, b.aside...)
	for _, name := range privateTables {
		head = appendRows(head, name, b.Rows[name])
	}

	lines = append(make([][]byte, 0, len(changes)+1), append(head, '}'))
	for _, change := range changes {
		lines = append(lines, rawjson.Marshal(change))
	}
	return bytes.Join(lines, newline), lines[1:]
}

var newline, null = []byte("\n"), []byte("null")

func appendRows(dst []byte, name Table, rows []Row) []byte {
	if len(rows) == 0 {
		return dst
	}
	dst = append(rawjson.AppendString(append(dst, ','), name.String()), ':', '{')
	for _, row := range rows {
		if row.Value == nil {
			row.Value = null
		}
		dst = append(append(append(rawjson.AppendString(dst, row.Key), ':'), row.Value...), ',')
	}
	dst[len(dst)-1] = '}'
	return dst
}

// ChangesOf returns the changes in a log entry, as messages.
func ChangesOf(entry []byte) [][]byte { return bytes.Split(entry, newline)[1:] }

// Apply advances the state by the next log entry. After an error the state is unusable.
func (s *State) Apply(entry []byte) (Effects, error) {
	lines := bytes.Split(entry, newline)
	var h header
	if err := rawjson.Unmarshal(lines[0], &h); err != nil {
		return Effects{}, fmt.Errorf("read a log entry: %w", err)
	}
	if err := s.applyMeta(h.Meta); err != nil {
		return Effects{}, err
	}
	effects := Effects{Changes: lines[1:], Wiped: h.Wipe}
	for id := range h.Sessions {
		effects.Sessions = append(effects.Sessions, id)
	}
	for _, line := range effects.Changes {
		var change Change
		if err := rawjson.Unmarshal(line, &change); err != nil {
			return Effects{}, fmt.Errorf("read a log entry: %w", err)
		}
		effects.Skipped += change.Seq - s.Seq - 1
		s.apply(&change)
	}
	s.empty(h.Wipe)
	s.eachTable(func(_ Table, t table) { t.settle() })
	return effects, s.applyRows(&h)
}

func (s *State) applyMeta(text []byte) error {
	if text == nil {
		return nil
	}
	meta, err := ParseMeta(text)
	if err != nil {
		return err
	}
	if meta.Floor > s.Floor && s.HasContent() {
		s.content.prune(meta.Floor)
	}
	s.Meta = meta
	return nil
}

func (s *State) applyRows(h *header) error {
	for name, rows := range [...]map[string]rawjson.Value{Sessions: h.Sessions, Outcomes: h.Outcomes, Receipts: h.Receipts, Invitations: h.Invitations, Revocations: h.Revocations} {
		for key, value := range rows {
			if bytes.Equal(value, null) {
				value = nil
			}
			if err := s.Restore(Table(name), key, value); err != nil {
				return err
			}
		}
	}
	return nil
}
