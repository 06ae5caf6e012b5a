package room

import (
	"errors"
	"slices"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

const (
	maxBatchCalls = 512
	maxBatchBytes = 1 << 20 // of requests; a larger one goes alone
	// A replica that lost asks for this long, plus twice what its attempt took.
	baseTurn = 25 * time.Millisecond
	// An attempt that took longer had stalled, and its replica may well not use the turn.
	maxTurn = 2 * time.Second
)

// decide makes one attempt at the next batch.
func (r *room) decide() error {
	if slices.ContainsFunc(r.nextBatch(), r.needsContent) {
		if err := r.loadContent(); err != nil {
			return err
		}
	}
	if r.unsettled() {
		return nil
	}
	dead, err := r.deadReplicas()
	if err != nil {
		return err
	}

	started, now, calls := time.Now(), r.store.Now(), r.nextBatch()
	id := r.head.NextID(now)
	draft := r.state.Begin(id, now, r.settings)
	mending := r.repair != noRepair || r.mustMove()
	if mending {
		r.mend(draft)
	} else {
		r.keepHouse(draft, dead)
	}
	results := make([]document.Result, len(calls))
	for i, c := range calls {
		switch {
		case c.request.Action != nil:
			results[i] = draft.Decide(c.request)
		case draft.Deleted && !c.evenDeleted:
			results[i].Refusal = document.RefuseDeleted()
		}
	}
	// A room that has asked for a turn commits even nothing, to pass the turn on.
	if draft.Empty() && !r.queued {
		draft.Keep()
		return r.answerUnchanged(calls, results)
	}

	if r.head.ID == "" {
		draft.Server = r.server
	}
	if draft.Server != r.server {
		// A document that is only read need not move, so this is put off until something is to be stored.
		draft.Discard()
		r.moving = true
		return r.decide()
	}

	batch := draft.Batch()
	commit := &broadcast.Commit{
		Entry: r.head.Next(id, draft.Seq, batch.Entry), Batch: batch, Server: r.server,
		KeepUntil: time.UnixMilli(draft.KeepUntil), Permanent: draft.Permanent,
	}
	// All replicas sweep at the same moment, and it does not matter whose sweep wins.
	if len(calls) > 0 {
		commit.Turn = min(maxTurn, baseTurn+2*(time.Since(started)+r.lastCommit))
	}
	r.inbox.expect(id)
	outcome, err := r.commit(commit)
	if !outcome.Stored {
		r.inbox.expect("") // it may yet arrive
		draft.Discard()
		if err != nil {
			return err
		}
		r.queued, r.resumeAt = r.queued || commit.Turn > 0, time.Now().Add(outcome.Wait)
		return r.absorb(outcome.Missed)
	}
	draft.Keep()
	r.queued, r.repair = false, noRepair
	r.advance(commit.Entry, batch.Wiped)
	r.broadcast(batch.Effects)
	if mending {
		r.reviewSessions(batch.Effects)
		return nil
	}
	r.gatherNext(calls, started)
	return r.conclude(calls, results, batch.Effects)
}

// nextBatch returns the waiting calls that go together.
func (r *room) nextBatch() []*call {
	if r.repair != noRepair || r.mustMove() {
		return nil
	}
	size := 0
	for i, c := range r.waiting {
		size += c.size
		if i > 0 && (i == maxBatchCalls || size > maxBatchBytes || c.request.Exclusive() || r.waiting[0].request.Exclusive()) {
			return r.waiting[:i]
		}
	}
	return r.waiting
}

func (r *room) needsContent(c *call) bool {
	return c.content == WithContent || r.state.NeedsContent(c.request)
}

func (r *room) deadReplicas() (dead []string, err error) {
	if !r.checkLeases {
		return nil, nil
	}
	for replica := range r.state.Replicas() {
		gone, err := r.store.Dead(r.ctx, replica)
		if err != nil {
			return nil, err
		}
		if gone {
			dead = append(dead, replica)
		}
	}
	return dead, nil
}

// keepHouse makes the changes that nobody asks for, so that no request meets a ghost.
func (r *room) keepHouse(draft *document.Draft, dead []string) {
	if r.withholding {
		r.vouch(draft)
	}
	draft.Sweep()
	for _, replica := range dead {
		draft.Evict(replica)
	}
	if r.checkOrphans {
		for _, session := range r.state.ConnectedTo(r.store.Replica()) {
			if r.orphaned(session) {
				draft.Decide(document.Request{Author: session.Author(), Action: document.Leave{As: document.Moving}})
			}
		}
	}
}

// answerUnchanged answers calls that store nothing, once it is sure that the state was current.
func (r *room) answerUnchanged(calls []*call, results []document.Result) error {
	if len(calls) > r.verified {
		state, head := r.state, r.head
		if err := r.catchUp(); err != nil {
			return err
		}
		if r.state != state || r.head != head || r.unsettled() {
			return r.decide()
		}
	}
	return r.conclude(calls, results, document.Effects{})
}

var errUnknownOutcome = errors.New("a commit's reply was lost, and the log does not show what became of it")

// commit sends a batch, and if no reply comes, finds out whether it was stored by sending it again.
func (r *room) commit(c *broadcast.Commit) (broadcast.Outcome, error) {
	started := time.Now()
	outcome, err := r.store.Commit(r.ctx, r.doc, c)
	if err == nil {
		r.lastCommit = time.Since(started)
		r.metrics.Commit(outcome.Stored, r.lastCommit)
		return outcome, nil
	}
	r.metrics.CommitErrors.Inc()
	if outcome, err = r.store.Commit(r.ctx, r.doc, c); err != nil || outcome.Stored {
		return outcome, err
	}
	// Until something has taken its place, the first attempt may still arrive.
	missed := outcome.Missed.Entries
	if len(missed) == 0 || missed[0].Previous != c.Entry.Previous || outcome.Missed.Server != c.Server {
		return broadcast.Outcome{}, errUnknownOutcome
	}
	if missed[0].ID == c.Entry.ID {
		outcome.Stored, r.behind = true, true
	}
	return outcome, nil
}

// conclude tells everyone concerned about a batch that is stored, or needed no storing.
func (r *room) conclude(calls []*call, results []document.Result, effects document.Effects) error {
	r.checkLeases, r.checkOrphans = false, false
	r.release()
	var arrivals []arrival
	for i, c := range calls {
		if c.joining != nil && results[i].Refusal == nil {
			arrivals = append(arrivals, arrival{c.joining, results[i]})
		} else {
			r.finish(c, results[i])
		}
	}
	r.waiting, r.verified = slices.Delete(r.waiting, 0, len(calls)), max(0, r.verified-len(calls))
	r.reviewSessions(effects)
	return r.admit(arrivals)
}
