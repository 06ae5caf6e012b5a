package document

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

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
	result := Result{Seq: o.Seq, Repeated: true}
	if o.Code != "" {
		result.Refusal = &Refusal{Code: o.Code, Message: o.Message, Locks: o.Locks}
		if d.HasContent() {
			for _, key := range o.Keys {
				result.Refusal.Parts = append(result.Refusal.Parts, d.part(key))
			}
		}
		return result
	}
	// Locks that have ended since are left out: nobody should believe that they hold one.
	switch action := r.Action.(type) {
	case Lock:
		result.Locks = append([]lock.Lock{}, d.ownLocks(r.Author.Owner, action.Keys)...)
	case Renew:
		result.Locks = d.locks.rows.HeldBy(r.Author.Owner)
	case Reauthorize:
		result.Session = d.Session(r.Author.Session)
	}
	return result
}

// decideWithOutcome decides a session's request unless it has been decided before.
func (d *Draft) decideWithOutcome(r Request) Result {
	slots := d.outcomes.rows[r.Author.Session]
	oldest, overtaken := 0, false
	for i, o := range slots {
		if o == nil {
			continue
		}
		if o.ID == r.ID {
			return d.repeat(*o, r)
		}
		overtaken = overtaken || o.ID > r.ID
		if slots[oldest] == nil || o.ID < slots[oldest].ID {
			oldest = i
		}
	}
	if overtaken {
		return refused(Invalid, "request ids must rise, and %d is not one of the last %d; it was not applied now", r.ID, Window)
	}

	result := d.perform(r.Action, r.Author)
	slot := oldest
	if len(slots) < Window {
		slot = len(slots)
	}
	d.outcomes.put(slotKey(r.Author.Session, slot), outcomeOf(r.ID, result))
	return result
}

// outcomeRows gives each session Window slots. A row each means that a request
// stores one small row, however many came before it.
type outcomeRows map[string][]*outcome

func slotKey(session string, slot int) string { return strconv.Itoa(slot) + "/" + session }

func parseSlotKey(key string) (session string, slot int) {
	number, session, _ := strings.Cut(key, "/")
	parsed, _ := strconv.ParseUint(number, 10, 8) // only slotKey writes these
	return session, int(parsed)
}

func (r outcomeRows) get(key string) (outcome, bool) {
	session, slot := parseSlotKey(key)
	if slots := r[session]; slot < len(slots) && slots[slot] != nil {
		return *slots[slot], true
	}
	return outcome{}, false
}

func (r outcomeRows) put(key string, o outcome) {
	session, slot := parseSlotKey(key)
	slots := r[session]
	if slot >= len(slots) {
		slots = append(slots, make([]*outcome, slot+1-len(slots))...)
		r[session] = slots
	}
	slots[slot] = &o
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

// Idempotency identifies a request that has no session.
type Idempotency struct {
	Key    string // a digest of the user and their key
	Digest string // of the request's body
}

// A receipt is the outcome of a request that had an idempotency key.
type receipt struct {
	Outcome outcome `json:"outcome"`
	Digest  string  `json:"digest"`
	Until   int64   `json:"until"`
}

func (d *Draft) decideWithReceipt(r Request) Result {
	if earlier, ok := d.receipts.rows.get(r.Once.Key); ok {
		if earlier.Digest != r.Once.Digest {
			return refused(Invalid, "this Idempotency-Key has been used with another body")
		}
		return d.repeat(earlier.Outcome, r)
	}
	if len(d.receipts.rows.byKey) >= maxReceipts {
		return refused(RateLimited, "a document takes %d idempotency keys an hour", maxReceipts)
	}
	result := d.perform(r.Action, r.Author)
	if r.Author.Role.Includes(r.Action.needs()) && !d.Deleted {
		d.receipts.put(r.Once.Key, receipt{outcomeOf(0, result), r.Once.Digest, d.deadline(ResumeFor, time.Minute)})
	}
	return result
}

type receiptRows struct {
	byKey map[string]receipt
	// No receipt's time is up before this.
	earliest int64
}

func newReceiptRows() *receiptRows {
	return &receiptRows{byKey: map[string]receipt{}, earliest: math.MaxInt64}
}

func (r *receiptRows) get(key string) (receipt, bool) {
	found, ok := r.byKey[key]
	return found, ok
}

func (r *receiptRows) put(key string, value receipt) {
	r.byKey[key] = value
	r.earliest = min(r.earliest, value.Until)
}

func (r *receiptRows) remove(key string) { delete(r.byKey, key) }

func (r *receiptRows) overdue(at int64) (keys []string) {
	if at < r.earliest {
		return nil
	}
	r.earliest = math.MaxInt64
	for key, value := range r.byKey {
		r.earliest = min(r.earliest, value.Until)
		if value.Until <= at {
			keys = append(keys, key)
		}
	}
	return keys
}
