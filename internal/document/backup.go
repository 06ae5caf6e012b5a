package document

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/lock"
)

// durableTables returns what a backup keeps besides the meta and the parts.
func (s *State) durableTables() map[string]durableTable {
	return map[string]durableTable{
		Invitations.String(): plainTable[Invitation]{&s.invitations},
		Revocations.String(): plainTable[Revocation]{&s.revocations},
	}
}

type savedRows = map[string]rawjson.Value

type durableTable interface {
	save() savedRows
	put(key string, value []byte) error
}

type plainTable[V any] struct{ *journal[V, plainRows[V]] }

func (t plainTable[V]) save() savedRows {
	saved := savedRows{}
	for key, value := range t.rows {
		saved[key] = rawjson.Marshal(&value)
	}
	return saved
}

func (t plainTable[V]) put(key string, value []byte) error {
	t.remember(key)
	return t.restore(key, value)
}

// Saved is what a backup keeps of a document, apart from its parts.
type Saved struct {
	Seq    int64                `json:"seq"`
	Meta   Meta                 `json:"meta"`
	Tables map[string]savedRows `json:"tables,omitempty"`
}

// Blank reports whether there is nothing to keep, because the document has only had members and locks.
func (s *Saved) Blank() bool { return !s.Meta.Permanent && len(s.Tables) == 0 }

// A Saving puts together a document for a backup, from parts that were read while
// it changed and the log since. The parts stay in a list, which costs far less than a State's index.
type Saving struct {
	// state's content is only what the log has written.
	state  *State
	runs   [][]Part
	latest []Part
}

// runParts keeps each copy short. A long one cannot be preempted, and holds up the collector and so every room.
const runParts = 4096

// ErrOvertaken means that a document has changed in a way that only reading it again can follow.
var ErrOvertaken = errors.New("it changes faster than it can be read, or its log is damaged")

// BeginSaving takes over the state.
func (s *State) BeginSaving() *Saving {
	s.content = newContent()
	return &Saving{state: s}
}

// AddPart takes a stored part, which may be newer than the state.
func (s *Saving) AddPart(key string, text []byte) error {
	r, err := s.state.content.parser.parse(text)
	if err != nil || r.value != nil && !rawjson.Valid(r.value) {
		return errMalformedPart
	}
	if s.latest = append(s.latest, Part{Key: key, Version: r.version, Value: r.value}); len(s.latest) == runParts {
		s.runs, s.latest = append(s.runs, s.latest), make([]Part, 0, runParts)
	}
	return nil
}

// Apply takes the next log entry. It fails with ErrOvertaken if that removes parts without a trace.
func (s *Saving) Apply(entry []byte) error {
	floor := s.state.Floor
	effects, err := s.state.Apply(entry)
	if err == nil && (effects.Wiped >= WipeEverything || s.state.Floor != floor) {
		return ErrOvertaken
	}
	return err
}

// End returns all that is durable. The parts are in order of their keys, and include the deleted ones.
func (s *Saving) End() (Saved, []Part, error) {
	saved := Saved{Seq: s.state.Seq, Meta: s.state.Meta, Tables: map[string]savedRows{}}
	saved.Meta.KeepUntil, saved.Meta.Counted, saved.Meta.CountedAt, saved.Meta.Recount = 0, 0, 0, false
	saved.Meta.Lineage = Lineage{}
	for name, table := range s.state.durableTables() {
		if rows := table.save(); len(rows) > 0 {
			saved.Tables[name] = rows
		}
	}
	for key := range s.state.content.rows.keys() {
		s.latest = append(s.latest, s.state.part(key))
	}
	parts := slices.Concat(append(s.runs, s.latest)...)
	if slices.ContainsFunc(parts, func(p Part) bool { return p.Key == "" || p.Version < 0 || p.Version > saved.Seq }) {
		return Saved{}, nil, errMalformedPart
	}
	slices.SortFunc(parts, func(a, b Part) int {
		if order := strings.Compare(a.Key, b.Key); order != 0 {
			return order
		}
		return cmp.Compare(b.Version, a.Version)
	})
	return saved, slices.CompactFunc(parts, func(a, b Part) bool { return a.Key == b.Key }), nil
}

func (s *Saved) putTables(into *State) error {
	tables := into.durableTables()
	for name, rows := range s.Tables {
		if tables[name] == nil {
			return fmt.Errorf("this version of collabhub knows no table %.40q; use a newer version", name)
		}
		for key, value := range rows {
			if err := tables[name].put(key, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// FromBackup makes a document what a backup has of it, in a new epoch. Its parts, if it has any, are staged.
type FromBackup struct {
	Saved
	Staged Staged
	// Replace allows it for a document that exists or has been deleted.
	Replace bool
}

func (FromBackup) needs() Role { return Admin }

// Check refuses to restore over a document with this meta: Conflict or Deleted if that is in the way, and otherwise Invalid.
func (b FromBackup) Check(target Meta) *Refusal {
	switch {
	case target.Deleted && !b.Replace:
		return Refuse(Deleted, "the hub knows that it was deleted")
	case target.Permanent && !b.Replace:
		return Refuse(Conflict, "the hub has it already")
	}
	err := cmp.Or(b.Meta.checkFormat(), b.putTables(NewState(b.Meta, b.Seq)))
	if err != nil {
		return Refuse(Invalid, "%v", err)
	}
	return nil
}

func (b FromBackup) decide(d *Draft, by Author) Result {
	target, invitations := d.Meta, maps.Clone(d.invitations.rows)
	if refusal := b.Check(target); refusal != nil {
		return Result{Refusal: refusal}
	}
	d.skipped = max(0, b.Seq-d.Seq)
	d.Seq += d.skipped
	change := d.dismissEveryone(by.Owner, lock.Forced)
	change.Name, change.Kind, change.Title = by.Name, b.Meta.Kind, &b.Meta.Title

	d.Meta = b.Meta
	d.Format, d.Epoch, d.KeepUntil, d.Lineage = Format, d.id, target.KeepUntil, target.Lineage
	d.Fence, d.Permanent = max(d.Fence, target.Fence), d.Permanent || target.Permanent
	// A count above the one in a resume key tells its holder that the document has been deleted.
	switch {
	case d.Deleted:
		d.Deletions = max(d.Deletions, target.Deletions+1)
	case len(d.sessions.rows.byID) > 0:
		d.Deletions = target.Deletions
	default:
		d.Deletions = max(d.Deletions, target.Deletions)
	}

	if b.Staged.Parts > 0 {
		d.wipe(WipeForStaged)
		d.staged = b.Staged
	} else {
		d.wipe(WipeEverything)
	}
	revocations := maps.Clone(d.revocations.rows)
	_ = b.putTables(d.State) // Check has tried it
	d.carryRevocations(revocations)
	d.mergeInvitations(invitations, target.Permanent)
	return Result{}
}

// mergeInvitations adds a document's own invitations to those of its backup. A
// document that was never lost keeps its own alone, or withdrawn ones would hold again.
func (d *Draft) mergeInvitations(own map[string]Invitation, ownAlone bool) {
	for id, saved := range d.invitations.rows {
		if ownAlone || saved.Expires <= d.at {
			d.invitations.remove(id)
		}
	}
	for id, invitation := range own {
		if !d.Deleted {
			d.invitations.put(id, invitation)
		}
	}
	for _, invitation := range d.invitations.rows {
		d.keep(invitation.Expires)
	}
}
