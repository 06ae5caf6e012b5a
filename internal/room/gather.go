package room

import (
	"slices"
	"time"
)

// In a crowded document where many write at once, changes wait for a shared frame anyway. They wait
// before the commit instead, so that they share that too. The replicas fall into step: each commits
// just after another has, which spares it a lost race, and the frame goes out just after that.
const (
	crowdedClients = 50
	busyAuthors    = 3
	gatherFor      = 6 * time.Millisecond
	// The wait is best ended by the next requests to be read, so the alarm comes this much later.
	gatherSlack = 2 * time.Millisecond
	sendAfter   = time.Millisecond
)

// gatherNext follows a stored batch.
func (r *room) gatherNext(calls []*call, started time.Time) {
	if len(r.conns) < crowdedClients {
		return
	}
	var authors []*Conn
	for _, c := range calls {
		if c.conn != nil && len(authors) < busyAuthors && !slices.Contains(authors, c.conn) {
			authors = append(authors, c.conn)
		}
	}
	if len(authors) == busyAuthors {
		wait := sendAfter // for a replica that follows
		if r.following {
			wait = 0
		}
		r.gatherUntil, r.following = started.Add(gatherFor), false
		r.feed.SendIn(wait)
	}
}

// fallIntoStep follows another replica's batch.
func (r *room) fallIntoStep() {
	switch left := time.Until(r.gatherUntil); {
	case r.gatherUntil.IsZero():
	case left < gatherFor/2:
		r.gatherUntil, r.following = time.Time{}, left > -gatherFor
	default:
		r.feed.SendIn(0)
	}
}

// gathering returns how much longer the waiting calls are kept, if at all, with some slack added.
func (r *room) gathering(slack time.Duration) time.Duration {
	if r.gatherUntil.IsZero() || r.queued || len(r.waiting) >= maxBatchCalls {
		return 0
	}
	if left := time.Until(r.gatherUntil); left > 0 {
		return left + slack
	}
	return 0
}
