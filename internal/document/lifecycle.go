package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/lock"
)

// Create lists a document, retitles it, or begins a deleted one anew. It never wipes content.
type Create struct {
	Kind  string  // empty keeps the current one
	Title *string // nil keeps the current one
}

func (Create) needs() Role { return Owner }

func (c Create) decide(d *Draft, by Author) Result {
	kind := cmp.Or(c.Kind, d.Kind)
	if _, known := kinds[kind]; !known {
		return refused(Invalid, "%.40q is not a kind of document; use one of: %s", kind, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
	}
	if kind != d.Kind && (d.Created || d.content.rows.live > 0) {
		return refused(Conflict, "the document exists, and its kind is %s", d.Kind)
	}
	if d.Deleted {
		d.Epoch, d.Deleted = d.id, false
		d.wipe(WipeEverything)
	}
	if d.Created && (c.Title == nil || *c.Title == d.Title) {
		return Result{}
	}

	change := &Change{Owner: by.Owner, Kind: kind, Title: c.Title}
	if kind == Sheet && !d.Created {
		change.Set = valuesOf(blankWorkbook())
	}
	d.Kind, d.Created, d.Permanent = kind, true, true
	if c.Title != nil {
		d.Title = *c.Title
	}
	d.emit(change)
	return Result{}
}

// Retitle changes the title of a document that has been created. Unlike Create, it cannot bring a deleted one back.
type Retitle struct{ Title string }

func (Retitle) needs() Role { return Owner }

func (r Retitle) decide(d *Draft, by Author) Result {
	if !d.Created {
		return refused(Conflict, "the document has not been created")
	}
	return Create{Title: &r.Title}.decide(d, by)
}

// Delete erases a document. Its seq and fence go on, should it be created anew.
type Delete struct{}

func (Delete) needs() Role { return Owner }

func (Delete) decide(d *Draft, by Author) Result {
	d.dismissEveryone(by.Owner, lock.Deleted)
	d.Meta = Meta{
		Format: Format, Epoch: d.Epoch, Kind: Plain, Fence: d.Fence, KeepUntil: d.KeepUntil, Lineage: d.Lineage,
		Deleted: true, Deletions: d.Deletions + 1, Permanent: true,
	}
	d.wipe(WipeEverything)
	return Result{}
}

// Reset ends all sessions and locks, after the store has lost some of them.
// With newEpoch it also disowns every seq that clients may have seen. The draft
// then takes no requests.
func (d *Draft) Reset(newEpoch bool) {
	d.dismissEveryone(lock.Owner{}, lock.Expired)
	if newEpoch {
		d.Epoch = d.id
	}
	d.wipe(WipePresence)
}

func (d *Draft) dismissEveryone(by lock.Owner, reason lock.Reason) *Change {
	change := &Change{Owner: by, Unlocked: lock.End(d.Locks(), reason)}
	for _, asker := range d.Asks() {
		change.Unasked = append(change.Unasked, asker.Wish)
	}
	for _, member := range d.Members() {
		change.Left = append(change.Left, Departure{Session: member.Session, User: member.User})
	}
	d.emit(change)
	return change
}

// A Wipe says how much of a document a batch empties, along with its log.
type Wipe int

// The extents of a wipe.
const (
	WipeNothing Wipe = iota
	WipePresence
	WipeEverything
	// WipeForStaged empties everything too, and then the store switches to staged parts.
	WipeForStaged
)

// Tables lists the tables that the wipe empties.
func (w Wipe) Tables() []Table {
	switch w {
	case WipePresence:
		return PresenceTables
	case WipeEverything, WipeForStaged:
		return append([]Table{Parts}, PresenceTables...)
	}
	return nil
}

func (d *Draft) wipe(extent Wipe) {
	receipts, revocations := d.receipts.rows, d.revocations.rows
	d.wiped = extent
	d.empty(extent)
	d.carryRevocations(revocations)
	if extent >= WipeEverything {
		d.carryReceipts(receipts)
	}
}

func (s *State) empty(extent Wipe) {
	if extent >= WipePresence {
		s.presence = newPresence()
	}
	if extent == WipeEverything {
		s.content = newContent()
	}
	if extent == WipeForStaged {
		s.DropContent()
	}
}
