package document

import (
	"iter"
	"maps"
	"math"
	"time"
)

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

// carryReceipts takes receipts past a deletion, so that a write sent again does not land in the next document.
func (d *Draft) carryReceipts(old *receiptRows) {
	refusal := RefuseDeleted()
	for key, r := range old.byKey {
		r.Outcome = outcome{Code: refusal.Code, Message: refusal.Message}
		d.receipts.put(key, r)
	}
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

func (r *receiptRows) keys() iter.Seq[string] { return maps.Keys(r.byKey) }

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
