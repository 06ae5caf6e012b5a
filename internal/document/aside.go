package document

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/lock"
)

// maxNoteBytes keeps a small request that removes much from making a huge log entry.
const maxNoteBytes = 16 << 20

// An Aside is what a log entry's header tells webhooks and history. No state depends on it.
type Aside struct {
	// Meta is nil if it is unchanged.
	Meta *Meta `json:"meta"`
	Wipe Wipe  `json:"wipe"`
	// Idle is set if the last member has left.
	Idle  bool   `json:"idle"`
	Notes []Note `json:"notes"`
}

// A Note is what history needs besides a change.
type Note struct {
	Seq      int64  `json:"seq"`
	Name     string `json:"name"`
	Previous Values `json:"previous"`
	// Partial is set if Previous lacks some values, for their size.
	Partial bool `json:"partial"`
	// Broken holds, by key, the locks that the change took from another owner.
	Broken map[string]BrokenLock `json:"broken"`
}

// A BrokenLock says whose lock was ended by someone else, and how.
type BrokenLock struct {
	User   string      `json:"user"`
	Name   string      `json:"name"`
	Reason lock.Reason `json:"reason"`
}

// AsideOf reads a log entry's header.
func AsideOf(entry []byte) (Aside, error) {
	var aside Aside
	header, _, _ := bytes.Cut(entry, newline)
	if err := rawjson.Unmarshal(header, &aside); err != nil {
		return aside, fmt.Errorf("read a log entry: %w", err)
	}
	return aside, nil
}

// note comes before a change is applied. It runs for every edit, so it writes a Note by hand.
func (d *Draft) note(c *Change) {
	if d.settings.History == 0 {
		return
	}
	broken := d.brokenBy(c)
	if len(c.Set)+len(c.Deleted)+len(broken) == 0 {
		return
	}
	if d.notes == nil {
		d.notes = append(make([]byte, 0, 160), `,"notes":[`...)
	} else {
		d.notes = append(d.notes, ',')
	}
	d.notes = strconv.AppendInt(append(d.notes, `{"seq":`...), c.Seq, 10)
	d.notes = rawjson.AppendString(append(d.notes, `,"name":`...), d.authorName)
	if broken != nil {
		d.notes = append(append(d.notes, `,"broken":`...), rawjson.Marshal(broken)...)
		if !d.Permanent { // its history would end with its head
			d.keep(d.at + d.settings.History.Milliseconds())
		}
	}
	d.notePrevious(c)
	d.notes = append(d.notes, '}')
}

func (d *Draft) notePrevious(c *Change) {
	const opening = `,"previous":{`
	separator, partial := opening, false
	add := func(key string) {
		switch value := d.part(key).Value; {
		case value == nil:
		case len(d.notes)+len(value) > maxNoteBytes:
			partial = true
		default:
			if bytes.Contains(value, newline) { // which in JSON is only ever space
				value = bytes.ReplaceAll(value, newline, nil)
			}
			d.notes = append(append(rawjson.AppendString(append(d.notes, separator...), key), ':'), value...)
			separator = ","
		}
	}
	if d.HasContent() {
		for _, row := range c.Set {
			add(row.Key)
		}
		for _, key := range c.Deleted {
			add(key)
		}
	}
	if separator != opening {
		d.notes = append(d.notes, '}')
	}
	if partial {
		d.notes = append(d.notes, `,"partial":true`...)
	}
}

func (d *Draft) brokenBy(c *Change) (broken map[string]BrokenLock) {
	for _, release := range c.Unlocked {
		if release.Reason != lock.Forced && release.Reason != lock.Taken {
			continue
		}
		if l, _ := d.locks.rows.Get(release.Key); l.Owner != c.Owner {
			if broken == nil {
				broken = map[string]BrokenLock{}
			}
			broken[l.Key] = BrokenLock{User: l.User, Name: l.Name, Reason: release.Reason}
		}
	}
	return broken
}

// aside returns the header's fields for the draft, each after a comma.
func (d *Draft) aside() (fields []byte) {
	if d.notes != nil {
		fields = d.notes
		fields = append(fields, ']')
	}
	if len(d.members.rows) == 0 && !d.Deleted && slices.ContainsFunc(d.changes, func(c *Change) bool { return len(c.Left) > 0 }) {
		fields = append(fields, `,"idle":true`...)
	}
	return fields
}

// An Era is as much of a document's meta as tells one history of it from the next.
type Era struct {
	Epoch     string `json:"epoch,omitzero"`
	Deletions int    `json:"deletions,omitzero"`
}

// Era returns the one that the document is in.
func (m *Meta) Era() Era { return Era{m.Epoch, m.Deletions} }
