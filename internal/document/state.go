// Package document holds the rules of a collaborative document: who is in it,
// who may write what, and what each request changes.
//
// The rules are pure. A Draft takes a State, requests and the time, and yields
// a Batch of effects, which the caller stores and every other replica applies
// without deciding anything. A State belongs to one goroutine.
package document

import (
	"fmt"
	"iter"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/lock"
)

// Format is the version of the stored records. A newer one is refused.
const Format = 1

// Meta is what a document knows of itself as a whole.
type Meta struct {
	Format int `json:"format"`
	// Epoch names one history. It is empty until something is stored.
	Epoch string `json:"epoch"`
	Kind  string `json:"kind"`
	Title string `json:"title,omitzero"`
	// Created is set by an explicit creation, which lists the document.
	Created   bool `json:"created,omitzero"`
	Deleted   bool `json:"deleted,omitzero"`
	Deletions int  `json:"deletions,omitzero"`
	// Permanent is set once there is more to keep than presence and locks.
	Permanent bool `json:"permanent,omitzero"`
	// Revokes is set once there are revocations.
	Revokes bool `json:"revokes,omitzero"`
	// KeepUntil is the Unix millisecond until which presence, locks and the log are needed.
	KeepUntil int64 `json:"keepUntil"`
	Fence     int64 `json:"fence,omitzero"`
	// Floor is the seq up to which tombstones have been pruned.
	Floor int64 `json:"floor,omitzero"`
	// Counted is the number of unlisted readers as announced at CountedAt.
	// Recount is set once it has been out of date.
	Counted   int   `json:"counted,omitzero"`
	CountedAt int64 `json:"countedAt,omitzero"`
	Recount   bool  `json:"recount,omitzero"`
	Lineage
}

// ParseMeta decodes a stored Meta. No bytes are a document that nobody has used.
func ParseMeta(text []byte) (Meta, error) {
	if len(text) == 0 {
		return Meta{Format: Format, Kind: Plain}, nil
	}
	var meta Meta
	if err := rawjson.Unmarshal(text, &meta); err != nil {
		return Meta{}, err
	}
	return meta, meta.checkFormat()
}

func (m *Meta) checkFormat() error {
	if m.Format > Format {
		return fmt.Errorf("the document has format %d, and this version of collabhub reads up to %d", m.Format, Format)
	}
	return nil
}

// A State is one document at one seq. Its content is loaded only when needed.
type State struct {
	Meta
	Seq int64
	*presence
	content *content // nil until loaded
}

// presence holds every table but the parts.
type presence struct {
	members     journal[Member, plainRows[Member]]
	asks        journal[Asker, plainRows[Asker]]
	invitations journal[Invitation, plainRows[Invitation]]
	revocations journal[Revocation, plainRows[Revocation]]
	locks       journal[lock.Lock, lockRows]
	sessions    journal[Session, *sessionRows]
	outcomes    journal[[]outcome, outcomeRows]
	receipts    journal[receipt, *receiptRows]
}

func newPresence() *presence {
	p := &presence{}
	p.members.rows = plainRows[Member]{}
	p.asks.rows = plainRows[Asker]{}
	p.invitations.rows = plainRows[Invitation]{}
	p.revocations.rows = plainRows[Revocation]{}
	p.locks.rows = lockRows{lock.NewTable()}
	p.sessions.rows = newSessionRows()
	p.outcomes.rows = outcomeRows{}
	p.receipts.rows = newReceiptRows()
	return p
}

// NewState returns a document with empty tables, to be filled by Restore.
func NewState(meta Meta, seq int64) *State {
	s := &State{Meta: meta, Seq: seq, presence: newPresence()}
	if !meta.Permanent {
		s.content = newContent()
	}
	return s
}

// Restore loads one stored row of a table other than the parts.
func (s *State) Restore(name Table, key string, value []byte) error {
	if err := s.table(name).restore(key, value); err != nil {
		return fmt.Errorf("read a row of %s: %w", name, err)
	}
	return nil
}

// Locks returns every lock, sorted by key.
func (s *State) Locks() []lock.Lock { return s.locks.rows.All() }

// LockCount returns the number of locks.
func (s *State) LockCount() int { return s.locks.rows.Len() }

// lockRows lets a journal keep a lock table.
type lockRows struct{ *lock.Table }

func (r lockRows) get(key string) (lock.Lock, bool) { return r.Get(key) }
func (r lockRows) put(_ string, l lock.Lock)        { r.Put(l) }
func (r lockRows) keys() iter.Seq[string]           { return r.Keys() }
func (r lockRows) remove(key string)                { r.Remove(key) }
