package room

import (
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/fanout"
	"github.com/collabhub/collabhub/internal/wire"
)

const (
	// unloadAfter keeps a room through a reload of the page, or between REST calls.
	unloadAfter = 30 * time.Second
	// checkEvery is how often a quiet room makes sure that it has missed nothing.
	checkEvery = 30 * time.Second
	retryAfter = time.Second
)

// A room is one open document. It runs on one goroutine at a time, which owns all but its inbox.
type room struct {
	*Registry
	doc          string
	inbox        inbox
	stopWatching func()
	feed         *fanout.Feed
	share        share

	state *document.State // nil until loaded
	head  broadcast.Head
	recovery

	conns   map[string]*Conn  // by session
	cursors map[string][]byte // every member's latest, by session
	waiting []*call
	// verified counts the waiting calls that were there before the store was last read.
	verified int

	// What the room owes the document, besides the waiting calls.
	behind       bool // the log may have entries that the state lacks
	repair       repair
	checkLeases  bool // a member's replica may have died
	checkOrphans bool // the store may have sessions on this replica that the room has not

	queued      bool          // for a turn
	lastCommit  time.Duration // how long the store took
	failing     bool
	resumeAt    time.Time // when the wait for a turn, or after a failure, ends
	checkedAt   time.Time // when the copy was last found to be the store's
	gatherUntil time.Time
	following   bool // has cut its gathering short for another replica's batch
	usedAt      time.Time
	alarm       *time.Timer
	alarmAt     time.Time
}

func newRoom(g *Registry, doc string) *room {
	r := &room{Registry: g, doc: doc, feed: fanout.New(&g.workers), conns: map[string]*Conn{}, cursors: map[string][]byte{}}
	r.inbox.workers, r.inbox.room, r.inbox.running = &g.workers, r, true // not until it is whole
	r.stopWatching = g.store.Watch(doc, &r.inbox)
	r.usedAt = time.Now()
	r.alarm = time.AfterFunc(unloadAfter, r.inbox.wakeUp)
	r.exhume()
	return r
}

// Run deals with the mail, and returns when there is no more.
func (r *room) Run() {
	for {
		m, happened := r.inbox.take()
		if !happened {
			return
		}
		if r.ctx.Err() != nil {
			r.dismiss(wire.Restarting)
		}
		if err := r.step(m); err != nil {
			r.fail(err)
		}
		r.feed.Flush()
		r.account()
		if r.unused() && r.safeToDrop() && r.retire(r) {
			r.alarm.Stop()
			r.feed.Wait()
			r.running.Done()
			return
		}
		r.wakeIn(r.sleepTime())
	}
}

// wakeIn leaves an earlier alarm as it is, which spares most steps the cost of moving it.
func (r *room) wakeIn(sleep time.Duration) {
	now := time.Now()
	if sleep <= 0 {
		r.inbox.wakeUp()
	} else if at := now.Add(sleep); at.Before(r.alarmAt) || !r.alarmAt.After(now) {
		r.alarmAt = at
		r.alarm.Reset(sleep)
	}
}

func (r *room) step(m mail) error {
	now := time.Now()
	if len(m.calls)+len(r.conns) > 0 {
		r.usedAt = now
	}
	for _, c := range m.calls {
		r.enqueue(c)
	}
	r.behind = r.behind || m.listening || m.missed || now.Sub(r.checkedAt) >= checkEvery
	r.checkLeases = r.checkLeases || m.listening || m.replicasChanged
	if m.leaseLapsed && len(r.conns) > 0 {
		// Their locks may have new holders by now, and another replica may be able to serve them.
		r.dismiss(wire.Resync)
		r.checkOrphans = true
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}

	// A store that has just failed is left alone, unless someone is waiting for it.
	resting := r.failing && now.Before(r.resumeAt) && len(r.waiting) == 0 && !m.listening
	if !resting {
		if err := r.follow(m.notices); err != nil {
			return err
		}
	}
	r.relayCursors(m)
	if resting || r.unsettled() || !r.failing && time.Now().Before(r.resumeAt) {
		return nil
	}
	if r.owesWork() && r.gathering(0) <= 0 {
		r.feed.Flush() // what others have committed need not wait for our commit
		if err := r.decide(); err != nil {
			return err
		}
	}
	r.recovered()
	if len(r.conns) > 0 && !r.state.HasContent() && r.share.tooMuch == 0 {
		return r.loadContent() // an open document is one that can be put back
	}
	return nil
}

func (r *room) owesWork() bool {
	return len(r.waiting) > 0 || r.queued || r.repair != noRepair || r.checkLeases || r.checkOrphans || r.owesRecovery() ||
		r.state.Due() <= r.store.Now().UnixMilli()
}

func (r *room) sleepTime() time.Duration {
	if wait := time.Until(r.settlesAt); wait > 0 && r.unsettled() {
		return wait
	}
	if wait := time.Until(r.resumeAt); wait > 0 || r.state == nil {
		return wait
	}
	if r.behind {
		return 0
	}
	if r.owesWork() {
		return r.gathering(gatherSlack)
	}
	sleep := checkEvery - time.Since(r.checkedAt)
	if len(r.conns) == 0 {
		sleep = min(sleep, unloadAfter-time.Since(r.usedAt))
	}
	untilDue := min(r.state.Due()-r.store.Now().UnixMilli(), checkEvery.Milliseconds())
	return min(sleep, time.Duration(untilDue)*time.Millisecond)
}

func (r *room) unused() bool {
	switch {
	case len(r.conns)+len(r.waiting) > 0:
		return false
	case r.closing.Load():
		return true // the end of our lease removes anyone who is left
	}
	return !r.checkOrphans && (r.share.evicted.Load() || time.Since(r.usedAt) >= unloadAfter)
}

// fail answers every waiting call with "unavailable". Some may have been stored all the same.
func (r *room) fail(err error) {
	if !r.failing && r.ctx.Err() == nil {
		r.log.Error("a document is unavailable", zap.String("doc", r.doc), zap.Error(err))
	}
	r.failing, r.behind, r.queued = true, true, false
	r.checkOrphans = r.checkOrphans || r.state != nil
	r.resumeAt = time.Now().Add(retryAfter)
	for _, c := range r.waiting {
		r.finish(c, document.Result{Refusal: refusalFor(err)})
	}
	r.waiting, r.verified = nil, 0
}

func (r *room) recovered() {
	if r.failing {
		r.log.Info("a document is available again", zap.String("doc", r.doc))
		r.failing, r.resumeAt = false, time.Time{}
	}
}
