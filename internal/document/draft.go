package document

import (
	"slices"
	"time"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A Draft decides requests in order, each seeing the effects of those before.
// It changes its State at once, so nothing else may read that until the draft
// has ended with Keep or Discard.
type Draft struct {
	*State
	before   State
	settings *Settings
	id       string
	now      time.Time
	at       int64

	changes []*Change
	// arrivals holds who joins in the last change, and is nil unless that is one of presence alone.
	arrivals map[string]bool
	// answered holds the sessions that have an outcome in this draft.
	answered map[string]bool
	// repeated is set once a request has been answered from an earlier batch. Storing
	// another proves that the store's own replicas have that one too.
	repeated bool
	wiped    Wipe
	staged   Staged
	skipped  int64
	// notes is what history is to keep, and authorName that of the request being decided.
	notes      []byte
	authorName string
}

// Begin starts a draft at the store's time. Its id must be unique, because it may come to name an epoch.
func (s *State) Begin(id string, now time.Time, settings *Settings) *Draft {
	return &Draft{State: s, before: *s, settings: settings, id: id, now: now, at: now.UnixMilli(), answered: map[string]bool{}}
}

func (d *Draft) emit(change *Change) {
	d.open(change)
	d.handOver()
}

func (d *Draft) open(change *Change) {
	change.Type, change.Seq, change.At = "change", d.Seq+1, d.at
	d.changes, d.arrivals = append(d.changes, change), nil
	d.note(change)
	d.apply(change)
}

// amend adds effects on locks and presence to the last change.
func (d *Draft) amend(more *Change) {
	last := d.changes[len(d.changes)-1]
	last.Unlocked, last.Locked = append(last.Unlocked, more.Unlocked...), append(slices.Clip(last.Locked), more.Locked...)
	last.Left, last.Joined = append(last.Left, more.Left...), append(last.Joined, more.Joined...)
	last.Unasked = append(last.Unasked, more.Unasked...)
	more.Seq = last.Seq
	d.apply(more)
}

// Empty reports whether the draft has nothing to store.
func (d *Draft) Empty() bool {
	return len(d.changes) == 0 && !d.repeated && d.Meta == d.before.Meta &&
		len(d.sessions.undo)+len(d.outcomes.undo)+len(d.receipts.undo)+len(d.invitations.undo)+len(d.revocations.undo) == 0
}

// A Batch is all that a draft changed, ready to be stored as one step.
type Batch struct {
	// Entry is the log's record, from which other replicas learn the same effects.
	Entry []byte
	// Effects is what Apply returns to them.
	Effects
	// Meta is nil if it is unchanged.
	Meta []byte
	// Retained is set if KeepUntil or Permanent has changed.
	Retained bool
	// Listed is set if the document has just been created.
	Listed bool
	// Staged has an ID if the batch switches to staged parts.
	Staged Staged
	Rows   [tableCount][]Row
	// Era is the one before the batch. Noted is set if the batch has anything for history.
	Era   Era
	Noted bool
	aside []byte
}

// Batch ends the deciding and encodes the outcome.
func (d *Draft) Batch() *Batch {
	if d.Epoch == "" {
		d.Epoch = d.id
	}
	if d.Origin == "" {
		d.Origin = d.id
	}
	d.Recount = d.Recount || d.Counted != d.Unlisted()
	d.keep(d.at + ResumeFor.Milliseconds())
	for _, touched := range d.locks.undo {
		if l, held := d.locks.rows.Get(touched.key); held {
			d.keep(l.Expires)
		}
	}

	b := &Batch{
		Retained: d.KeepUntil != d.before.KeepUntil || d.Permanent != d.before.Permanent,
		Listed:   d.Created && !d.before.Created,
	}
	if d.Meta != d.before.Meta {
		b.Meta = rawjson.Marshal(&d.Meta)
	}
	d.eachTable(func(name Table, t table) { b.Rows[name] = t.changed() })
	b.Wiped, b.Staged, b.Skipped = d.wiped, d.staged, d.skipped
	for _, row := range b.Rows[Sessions] {
		b.Sessions = append(b.Sessions, row.Key)
	}
	b.Era, b.Noted, b.aside = d.before.Era(), d.notes != nil, d.aside()
	b.Entry, b.Changes = encodeEntry(b, d.changes)
	return b
}

// Keep ends a draft whose batch is stored, or that was empty.
func (d *Draft) Keep() {
	d.eachTable(func(_ Table, t table) { t.settle() })
}

// Discard ends a draft by undoing it.
func (d *Draft) Discard() {
	*d.State = d.before
	d.eachTable(func(_ Table, t table) { t.rollback() })
}
