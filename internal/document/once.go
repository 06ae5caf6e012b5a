package document

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/collabhub/collabhub/lock"
)

// An outcome is what is kept of a result, to answer the same request again.
type outcome struct {
	ID      int64       `json:"id,omitzero"`
	Seq     int64       `json:"seq,omitzero"`
	Code    Code        `json:"code,omitzero"`
	Message string      `json:"message,omitzero"`
	Locks   []lock.Lock `json:"locks,omitzero"`
	// Keys were in conflict. Their values are looked up again, so that no content is kept here.
	Keys []string `json:"keys,omitzero"`
}

// maxRemembered bounds the locks or keys of a remembered refusal.
const maxRemembered = 16

func outcomeOf(id int64, result Result) outcome {
	r := result.Refusal
	if r == nil {
		return outcome{ID: id, Seq: result.Seq}
	}
	o := outcome{ID: id, Code: r.Code, Message: r.Message}
	o.Locks = slices.Clone(r.Locks[:min(len(r.Locks), maxRemembered)])
	for _, part := range r.Parts[:min(len(r.Parts), maxRemembered)] {
		o.Keys = append(o.Keys, part.Key)
	}
	return o
}

func (d *Draft) repeat(o outcome, r Request) Result {
	d.repeated = true
	result := Result{Seq: o.Seq}
	if o.Code != "" {
		result.Refusal = &Refusal{Code: o.Code, Message: o.Message, Locks: o.Locks}
		if d.HasContent() {
			for _, key := range o.Keys {
				result.Refusal.Parts = append(result.Refusal.Parts, d.part(key))
			}
		}
		return result
	}
	if rejected, ok := r.Action.(Rejected); ok {
		r.Action = rejected.Action
	}
	// Locks that have ended since are left out: nobody should believe that they hold one.
	switch action := r.Action.(type) {
	case Lock:
		result.Locks = append([]lock.Lock{}, d.ownLocks(r.Author.Owner, action.Keys)...)
	case Ask:
		result.Locks = d.ownLocks(r.Author.Owner, []string{action.Key})
	case Renew:
		result.Locks = d.locks.rows.HeldBy(r.Author.Owner)
	case Reauthorize:
		result.Session = d.Session(r.Author.Session)
	}
	return result
}

// decideWithOutcome decides a session's request unless it has been decided before.
func (d *Draft) decideWithOutcome(r Request) Result {
	session := r.Author.Session
	slots := d.outcomes.rows[session]
	oldest, newest := 0, 0
	for i := range slots {
		if lastID(slots[i]) < lastID(slots[oldest]) {
			oldest = i
		}
		if lastID(slots[i]) > lastID(slots[newest]) {
			newest = i
		}
	}
	if len(slots) > 0 && r.ID <= lastID(slots[newest]) {
		return d.repeatFrom(slots, r)
	}

	result := d.perform(r.Action, r.Author)
	o := outcomeOf(r.ID, result)
	switch {
	case d.answered[session] && o.Locks == nil && o.Keys == nil && len(slots[newest]) < Window:
		d.outcomes.put(slotKey(session, newest), append(slots[newest], o))
	case len(slots) < Window:
		d.outcomes.put(slotKey(session, len(slots)), []outcome{o})
	default:
		d.outcomes.put(slotKey(session, oldest), []outcome{o})
	}
	d.answered[session] = true
	return result
}

func (d *Draft) repeatFrom(slots [][]outcome, r Request) Result {
	for _, slot := range slots {
		if i := slices.IndexFunc(slot, func(o outcome) bool { return o.ID == r.ID }); i >= 0 {
			return d.repeat(slot[i], r)
		}
	}
	return refused(Invalid, "request ids must rise; if %d was decided before, its outcome is no longer known, and it was not applied again", r.ID)
}

func lastID(slot []outcome) int64 {
	if len(slot) == 0 {
		return -1
	}
	return slot[len(slot)-1].ID
}

// outcomeRows gives each session Window slots, each a row with the outcomes of one
// batch. A batch thus stores one small row, and a client that sends far ahead of
// its replies, so that its requests share batches, is remembered that much further.
type outcomeRows map[string][][]outcome

func slotKey(session string, slot int) string { return strconv.Itoa(slot) + "/" + session }

func parseSlotKey(key string) (session string, slot int) {
	number, session, _ := strings.Cut(key, "/")
	parsed, _ := strconv.ParseUint(number, 10, 8) // only slotKey writes these
	return session, int(parsed)
}

func (r outcomeRows) get(key string) ([]outcome, bool) {
	session, slot := parseSlotKey(key)
	if slots := r[session]; slot < len(slots) && slots[slot] != nil {
		return slots[slot], true
	}
	return nil, false
}

func (r outcomeRows) keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for session, slots := range r {
			for slot := range slots {
				if slots[slot] != nil && !yield(slotKey(session, slot)) {
					return
				}
			}
		}
	}
}

func (r outcomeRows) put(key string, outcomes []outcome) {
	session, slot := parseSlotKey(key)
	slots := r[session]
	if slot >= len(slots) {
		slots = append(slots, make([][]outcome, slot+1-len(slots))...)
		r[session] = slots
	}
	slots[slot] = outcomes
}

func (r outcomeRows) remove(key string) {
	session, slot := parseSlotKey(key)
	slots := r[session]
	if slot < len(slots) {
		slots[slot] = nil
	}
	for len(slots) > 0 && slots[len(slots)-1] == nil {
		slots = slots[:len(slots)-1]
	}
	if r[session] = slots; len(slots) == 0 {
		delete(r, session)
	}
}
