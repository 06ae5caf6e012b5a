package document

import (
	"bytes"
	"unique"

	"github.com/collabhub/collabhub/lock"
)

// Staged is the parts of a whole document, which the store holds aside until a batch switches to them.
type Staged struct {
	ID    string
	Parts int
	// Version is that of all the parts of an import.
	Version int64
}

// Row returns a part as it is staged.
func (p Part) Row() Row {
	return Row{Key: p.Key, Value: revision{value: p.Value, version: p.Version, writer: unique.Make("")}.encode()}
}

// Import makes staged parts a new workbook, in a new epoch. It never replaces content.
type Import struct {
	Staged Staged
	Title  *string // nil keeps the current one
}

func (Import) needs() Role { return Owner }

func (i Import) decide(d *Draft, by Author) Result {
	if refusal := d.CheckImport(by.Owner); refusal != nil {
		return Result{Refusal: refusal}
	}
	if i.Staged.Version > d.Seq+1 {
		return refused(Conflict, "the document has another history now; import the file again")
	}
	change := d.dismissEveryone(by.Owner, lock.Released)
	change.Kind, change.Title = Sheet, i.Title
	if i.Title != nil {
		d.Title = *i.Title
	}
	d.Epoch, d.Kind, d.Created, d.Deleted, d.Permanent, d.Floor = d.id, Sheet, true, false, true, 0

	invitations := d.invitations.rows
	d.wipe(WipeForStaged)
	for id, invitation := range invitations {
		d.invitations.put(id, invitation)
	}
	d.staged = i.Staged
	return Result{}
}

// CheckImport refuses to import into a document that holds or awaits anything. The parts must be loaded.
func (s *State) CheckImport(by lock.Owner) *Refusal {
	if blockers := s.locks.rows.Blockers(by, []string{lock.Everything}); len(blockers) > 0 {
		return refuseLocked(blockers)
	}
	untouched := 0
	for key, value := range blankWorkbook() {
		if s.Kind == Sheet && bytes.Equal(s.part(key).Value, value) {
			untouched++
		}
	}
	if s.content.rows.live > untouched || s.Created && s.Kind != Sheet {
		return Refuse(Conflict, "the document exists already, and an import never replaces content; choose another id")
	}
	return nil
}
