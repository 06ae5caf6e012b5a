// Package follow has a job done for each document's log, behind its commits and in batches.
//
// Before the first commit of a burst, a debt for the document goes on an agenda in
// the store. It stays until the job has reached the end of the burst, so whichever
// replica is alive finishes the work. One replica at a time holds a debt.
package follow

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// A Cursor is how far a job has come in a document.
type Cursor struct {
	Head broadcast.Head `json:"head"`
	document.Era
	// Rest is the job's own record of what it has left to do at Head.
	Rest rawjson.Value `json:"rest,omitzero"`
}

// A Need says what a commit means to a job.
type Need struct {
	// Owed is set if the job must come to see the commit.
	Owed bool
	// Soon has the job run without waiting for the end of the burst.
	Soon bool
}

// A Job is what a Follower has done. Any goroutine may call it.
type Job interface {
	// Before hears of each commit on its way to the store.
	Before(ctx context.Context, doc string, c *broadcast.Commit) Need
	// Step does some of the work beyond a cursor. It may be repeated, and its error must quote no content.
	Step(ctx context.Context, doc string, from Cursor) (to Cursor, more bool, err error)
}

// Options describe a Follower.
type Options struct {
	// Agenda names the job in the store and the log.
	Agenda string
	// Burst is how long at most one write to the agenda covers a document's commits, and so how long its job may wait.
	Burst time.Duration
	// Gather is how long a job that is needed soon waits for further commits.
	Gather time.Duration
	// Workers bounds the steps under way.
	Workers int
	Log     *zap.Logger
}

// A Follower is a store whose commits lead to a job. Any goroutine may call it.
type Follower struct {
	broadcast.Store
	job     Job
	options Options

	mu     sync.Mutex
	bursts map[string]burst
	soon   map[string]struct{}

	wake    chan struct{}
	workers chan struct{} // has a token for each step under way
	stop    context.CancelFunc
	running sync.WaitGroup
}

// A burst is a time during which the agenda is known to have a debt.
type burst struct {
	from  Cursor
	until time.Time
}

// Start returns a running follower, which the caller ends with Stop.
func Start(store broadcast.Store, job Job, options Options) *Follower {
	options.Log = options.Log.With(zap.String("job", options.Agenda))
	f := &Follower{
		Store: store, job: job, options: options, bursts: map[string]burst{}, soon: map[string]struct{}{},
		wake: make(chan struct{}, 1), workers: make(chan struct{}, options.Workers),
	}
	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.Background())
	f.running.Go(func() { f.run(ctx) })
	return f
}

// Commit stores nothing that the job could miss.
func (f *Follower) Commit(ctx context.Context, doc string, c *broadcast.Commit) (broadcast.Outcome, error) {
	need := f.job.Before(ctx, doc, c)
	var until time.Time
	if need.Owed {
		var err error
		if until, err = f.cover(ctx, doc, c); err != nil {
			return broadcast.Outcome{}, err
		}
	}
	outcome, err := f.Store.Commit(ctx, doc, c)
	if !outcome.Stored {
		return outcome, err
	}
	if need.Owed && f.Now().After(until) {
		_, _ = f.cover(ctx, doc, c) // the debt lingers for a while anyway; this is for a process that has stalled
	}
	if need.Soon {
		f.hurry(doc)
	}
	return outcome, nil
}

// cover makes sure that the document has a debt, and returns until when that takes in commits.
func (f *Follower) cover(ctx context.Context, doc string, c *broadcast.Commit) (time.Time, error) {
	f.mu.Lock()
	until := f.bursts[doc].until
	f.mu.Unlock()
	now := f.Now()
	if now.Before(until) && c.Over == nil { // a store that has lost the document may have lost its debt
		return until, nil
	}
	length := f.options.Burst - rand.N(f.options.Burst/2) //nolint:gosec // it only keeps documents that began together from falling due together
	b := burst{from: Cursor{Head: c.Expected(), Era: c.Batch.Era}, until: now.Add(length)}
	if _, err := f.update(ctx, doc, nil, b.incur); err != nil {
		return until, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bursts[doc] = b
	return b.until, nil
}

func (f *Follower) hurry(doc string) {
	f.mu.Lock()
	f.soon[doc] = struct{}{}
	f.mu.Unlock()
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *Follower) forgetOldBursts() {
	now := f.Now()
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.bursts, func(_ string, b burst) bool { return now.After(b.until) })
}
