package document

import (
	"math"
	"time"

	"github.com/collabhub/collabhub/lock"
)

const (
	countEvery = time.Second
	// Rows outlive their last use by keepMargin, so that a late sweep still finds them.
	keepMargin = 5 * time.Minute
	// keepStep is added on top, so that few batches have to move KeepUntil.
	keepStep = 10 * time.Minute
)

// Due returns a Unix millisecond before which Sweep has nothing to do.
func (s *State) Due() int64 {
	due := min(s.locks.rows.NextExpiry(), s.sessions.rows.earliest, s.receipts.rows.earliest, s.countDue())
	if s.sessions.rows.present > 0 {
		due = min(due, s.KeepUntil-(ResumeFor+keepMargin).Milliseconds())
	}
	return due
}

func (s *State) countDue() int64 {
	if !s.Recount {
		return math.MaxInt64
	}
	return s.CountedAt + countEvery.Milliseconds()
}

// Sweep makes the changes that only the passing of time causes. It comes
// before a draft's requests, so that they never meet anything overdue.
func (d *Draft) Sweep() {
	if overdue := d.locks.rows.Overdue(d.now); len(overdue) > 0 {
		d.emit(&Change{Unlocked: lock.End(overdue, lock.Expired)})
	}
	d.sweepSessions()
	for _, key := range d.receipts.rows.overdue(d.at) {
		d.receipts.remove(key)
	}
	if d.at >= d.countDue() {
		d.Counted, d.CountedAt, d.Recount = d.Unlisted(), d.at, false
		d.emit(&Change{Unlisted: new(d.Counted)})
	}
	if d.HasContent() && d.content.rows.tombstones() > maxTombstones {
		d.Floor = d.content.medianTombstone()
		d.content.prune(d.Floor)
	}
	if d.sessions.rows.present > 0 {
		d.keep(d.at + ResumeFor.Milliseconds())
	}
}

func (d *Draft) sweepSessions() {
	rows := d.sessions.rows
	for _, session := range rows.overdue(d.at) {
		if session.Status == Departed {
			d.forget(session)
		} else {
			d.disconnect(session, Departed)
		}
	}
	if rows.departed > maxDeparted {
		oldestFirst := rows.filter(func(s Session) bool { return s.Status == Departed })
		for _, session := range oldestFirst[:maxDeparted/10] {
			d.forget(session)
		}
	}
}

func (d *Draft) forget(session Session) {
	d.sessions.remove(session.Session)
	for slot := range len(d.outcomes.rows[session.Session]) {
		d.outcomes.remove(slotKey(session.Session, slot))
	}
}

// keep makes sure that presence, locks and the log outlast a Unix millisecond.
func (d *Draft) keep(until int64) {
	if needed := until + keepMargin.Milliseconds(); d.KeepUntil <= needed {
		d.KeepUntil = needed + keepStep.Milliseconds()
	}
}

// deadline rounds up, so that deadlines that are close together cost one sweep.
func (d *Draft) deadline(after, grain time.Duration) int64 {
	step := grain.Milliseconds()
	return (d.at + after.Milliseconds() + step - 1) / step * step
}
