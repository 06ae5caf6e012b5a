package document

import (
	"slices"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/lock"
)

// Write changes parts, all or none.
type Write struct {
	// Base is the seq that the author had seen when the edit began.
	Base int64
	// Epoch is the history that Base belongs to. A session needs none.
	Epoch string
	Ops   []Op
	// Unlock releases all the author's locks in the same change.
	Unlock bool
}

func (Write) needs() Role { return Editor }

func (w Write) decide(d *Draft, by Author) Result {
	e, refusal := w.check(d, by)
	if refusal != nil {
		return Result{Refusal: refusal}
	}

	change := &Change{Owner: by.Owner}
	values := valuesOf(e.values)
	for _, row := range values {
		if row.Value == nil {
			change.Deleted = append(change.Deleted, row.Key)
		}
	}
	if len(change.Deleted) < len(values) {
		change.Set = slices.DeleteFunc(values, func(row Row) bool { return row.Value == nil })
	}
	holds := d.locks.rows.Count(by.Owner) > 0
	if holds && w.Unlock {
		change.Unlocked = d.releaseAll(by.Owner, lock.Released)
	}
	change.Renewed = holds && !w.Unlock

	writes := len(change.Set)+len(change.Deleted) > 0
	d.Permanent = d.Permanent || writes
	if writes || holds {
		d.emit(change)
	}
	return Result{}
}

func (w Write) check(d *Draft, by Author) (edit, *Refusal) {
	if w.Epoch != "" && !d.continues(w.Epoch, w.Base) {
		return edit{}, Refuse(Conflict, "the document has another epoch now; read it again")
	}
	if w.Base > d.Seq {
		return edit{}, Refuse(Invalid, "base %d is above the document's seq, %d", w.Base, d.Seq)
	}
	plan, known := kinds[d.Kind]
	if !known {
		return edit{}, Refuse(Invalid, "this version of collabhub cannot edit a document of kind %q", d.Kind)
	}
	e, refusal := plan(d, w.Ops)
	// What the last writer wins is still someone else's while they hold the whole document.
	if whole, held := d.locks.rows.Get(lock.Everything); held && whole.Owner != by.Owner && len(e.values) > 0 {
		return edit{}, refuseLocked([]lock.Lock{whole})
	}
	if blockers := d.locks.rows.Blockers(by.Owner, e.guarded); len(blockers) > 0 {
		return edit{}, refuseLocked(blockers)
	}
	if refusal := d.checkBase(e.guarded, w.Base, by.Session); refusal != nil {
		return edit{}, refusal
	}
	if refusal != nil {
		return edit{}, refusal
	}
	return e, d.checkGrowth(e.values)
}

func (d *Draft) checkBase(keys []string, base int64, session string) *Refusal {
	var current []Part
	listed := map[string]bool{}
	room := d.settings.ValueBytes // so that a small request cannot ask for a huge reply
	for _, key := range keys {
		if room > 0 && d.changedSince(key, base, session) && !listed[key] {
			listed[key] = true
			part := d.part(key)
			current = append(current, part)
			room -= len(key) + len(part.Value)
		}
	}
	if current == nil {
		return nil
	}
	refusal := Refuse(Conflict, "%q has been changed by someone else since seq %d", current[0].Key, base)
	refusal.Parts = current
	return refusal
}

// checkGrowth lets a document that is over a limit shrink.
func (d *Draft) checkGrowth(values map[string]rawjson.Value) *Refusal {
	rows := d.content.rows
	var growth partRows
	for key, value := range values {
		if len(value) > d.settings.ValueBytes {
			return Refuse(TooLarge, "a value may have %d bytes, and %q would have %d", d.settings.ValueBytes, key, len(value))
		}
		old, _ := rows.get(key)
		growth.count(key, old, -1)
		growth.count(key, revision{value: value}, +1)
	}
	parts, size := 0, 0
	if growth.live > 0 {
		parts = rows.live + growth.live
	}
	if growth.bytes > 0 {
		size = rows.bytes + growth.bytes
	}
	return d.settings.CheckSize(parts, size)
}
