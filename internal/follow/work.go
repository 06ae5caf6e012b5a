package follow

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"
)

const (
	pollEvery = time.Second
	pollDocs  = 4096
	// lastCall is how long a replica that stops goes on with its own documents.
	lastCall = 2 * time.Second
)

func (f *Follower) run(ctx context.Context) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			f.forgetOldBursts()
			due, _ := f.Due(ctx, f.options.Agenda, f.Now(), pollDocs) // the store logs that it cannot be reached
			// Every replica has the same list.
			rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
			f.dispatch(ctx, due, false)
		case <-f.wake:
			time.Sleep(f.options.Gather)
			f.mu.Lock()
			soon := slices.Collect(maps.Keys(f.soon))
			clear(f.soon)
			f.mu.Unlock()
			f.dispatch(ctx, soon, true)
		}
	}
}

func (f *Follower) dispatch(ctx context.Context, docs []string, hurry bool) {
	for _, doc := range docs {
		select {
		case f.workers <- struct{}{}:
		case <-ctx.Done():
			return
		}
		f.running.Go(func() {
			defer func() { <-f.workers }()
			f.attend(ctx, doc, hurry)
		})
	}
}

// attend takes one step for a document, if its debt can be had. Should the store fail, the debt falls due again.
func (f *Follower) attend(ctx context.Context, doc string, hurry bool) {
	f.mu.Lock()
	own := f.bursts[doc]
	f.mu.Unlock()
	holder, began := uuid.NewString(), f.Now()
	stepCtx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	task, err := f.update(stepCtx, doc, nil, func(d *debt) *debt {
		if d == nil && began.Before(own.until) { // the store has lost it
			d = own.incur(nil)
		}
		return d.claim(holder, began, hurry)
	})
	held, _ := parseDebt(task) // update has read it
	if err != nil || held == nil || held.Holder != holder {
		return
	}

	to, more, failure := f.job.Step(stepCtx, doc, held.From)
	stopping := ctx.Err() != nil
	if failure != nil && held.Attempts == 0 && !stopping {
		f.options.Log.Warn("a job has failed for a document, and will be tried again", zap.String("doc", doc), zap.Error(failure))
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastCall)
	defer cancel()
	_, _ = f.update(ctx, doc, task, func(d *debt) *debt {
		switch {
		case d == nil || d.Holder != holder:
			return d
		case failure == nil:
			more = more || d.Again
			return d.advance(to, began, more)
		case stopping:
			d.Holder, d.Due = "", began.UnixMilli()
			return d
		}
		return d.fail(failure, f.Now(), rand.Float64())
	})
	if more {
		f.hurry(doc)
	}
}

// Stop follows the last commit. It gives this replica's documents a last turn, since no other replica may be left.
func (f *Follower) Stop(ctx context.Context) {
	f.stop()
	f.running.Wait()
	f.mu.Lock()
	own := slices.Collect(maps.Keys(f.bursts))
	f.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, lastCall)
	defer cancel()
	f.dispatch(ctx, own, true)
	f.running.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.bursts)
}
