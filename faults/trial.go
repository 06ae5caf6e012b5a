package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/check"
	"github.com/collabhub/collabhub/faults/internal/client"
	"github.com/collabhub/collabhub/faults/internal/history"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

const (
	// settleTime is the 42 seconds after which a silent client's locks go, and time for the hub to find its store again.
	settleTime = time.Minute
	// shownPerRule bounds a report. The histories have the rest.
	shownPerRule = 3
)

// A trial is clients at work on a fresh rig, and the judging of what they saw.
type trial struct {
	*rig.Rig
	hub  client.Hub
	docs []*history.Document
	dir  string

	mu sync.Mutex
	// staying has the sessions that are connected when the work ends.
	staying []*client.Session
}

// A verdict says how a trial went.
type verdict struct {
	check.Progress
	violations []check.Violation
	// trouble is what went wrong besides, such as a crash or a hub that did not recover.
	trouble error
}

func (v verdict) err() error {
	errs, counts := []error{v.trouble}, map[check.Rule]int{}
	for _, violation := range v.violations {
		if counts[violation.Rule]++; counts[violation.Rule] <= shownPerRule {
			errs = append(errs, violation)
		}
	}
	if len(counts) > 0 {
		errs = append(errs, fmt.Errorf("violations in all: %v", counts))
	}
	return errors.Join(errs...)
}

// try runs work on a rig of its own. Work leaves everything mended.
func try(ctx context.Context, topology rig.Topology, binary, dir string, docs int, patience time.Duration, work func(*trial) error) (v verdict) {
	r, err := rig.Start(ctx, topology, binary, dir)
	if err != nil {
		return verdict{trouble: err}
	}
	t := &trial{Rig: r, hub: hubOf(r, patience), dir: dir}
	var auditors []*client.Auditor
	var auditing sync.WaitGroup
	audit, stopAudit := context.WithCancel(ctx)
	for i := range docs {
		doc := history.New(fmt.Sprint("doc", i))
		auditor := t.hub.User("auditor", doc, uint64(i)).Auditor()
		t.docs, auditors = append(t.docs, doc), append(auditors, auditor)
		auditing.Go(func() { auditor.Follow(audit) })
	}

	err = errors.Join(work(t), t.settle(ctx))
	stopAudit()
	auditing.Wait()
	v.trouble = errors.Join(err, t.readAfresh(ctx, auditors), r.Stop())
	for _, doc := range t.docs {
		v.Add(doc)
		v.violations = append(v.violations, check.Document(doc, dir)...)
	}
	v.trouble = errors.Join(v.trouble, t.saveHistories())
	return v
}

func (t *trial) stay(s *client.Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.staying = append(t.staying, s)
}

// settle has everyone who stays write once more, waits for the others to be gone, and then for all to have every write.
func (t *trial) settle(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	return inParallel(t.docs, func(doc *history.Document) error {
		var sessions []*client.Session
		for _, s := range t.staying {
			if s.Doc == doc {
				sessions = append(sessions, s)
			}
		}
		err := inParallel(sessions, func(s *client.Session) error {
			for !s.Do(ctx, history.Request{Type: "renew"}, s.Write(s.Seq(), "last-"+s.Name)) {
				if s.Idle(ctx, 200*time.Millisecond); ctx.Err() != nil {
					return fmt.Errorf("%s cannot write after everything is mended", s.Name)
				}
			}
			return nil
		})
		last := t.awaitGhosts(ctx, doc, sessions)
		return errors.Join(err, inParallel(sessions, func(s *client.Session) error {
			defer s.Leave()
			if !s.Reach(ctx, last) {
				return fmt.Errorf("%s does not get to change %d", s.Name, last)
			}
			return nil
		}))
	})
}

// awaitGhosts records the document's ending, and returns the last change that any session had before.
func (t *trial) awaitGhosts(ctx context.Context, doc *history.Document, sessions []*client.Session) (last int64) {
	var present []string
	var idling sync.WaitGroup
	defer idling.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, s := range sessions {
		present, last = append(present, s.ID), max(last, s.Seq())
		idling.Go(func() { s.Idle(ctx, settleTime) })
	}
	for observer := t.hub.User("observer", doc, 0); ; time.Sleep(250 * time.Millisecond) {
		ending := observer.Presence(ctx)
		if ending == nil {
			return last
		}
		if ending.Present, doc.Ending = present, ending; len(check.GhostsOf(ending)) == 0 {
			return last
		}
	}
}

// readAfresh reads each document from a replica that has nothing but the store to go by.
func (t *trial) readAfresh(ctx context.Context, auditors []*client.Auditor) error {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	fresh := t.Replicas[0]
	fresh.End(syscall.SIGKILL)
	if err := fresh.Start(ctx); err != nil {
		return err
	}
	hub := t.hub
	hub.Addrs = []string{fresh.Addr}
	return inParallel(auditors, func(auditor *client.Auditor) error {
		reader := hub.User("fresh", auditor.Doc, 0).Session()
		defer reader.Leave()
		if auditor.Doc.Ending == nil || !reader.Reach(ctx, 0) || !auditor.CatchUp(ctx) {
			return fmt.Errorf("%s cannot be read after everything is mended", auditor.Doc.ID)
		}
		return nil
	})
}

func (t *trial) saveHistories() error {
	return inParallel(t.docs, func(doc *history.Document) error {
		text, err := json.Marshal(doc)
		return errors.Join(err, os.WriteFile(filepath.Join(t.dir, doc.ID+".json"), text, 0o600))
	})
}

// inParallel returns the errors of all.
func inParallel[T any](items []T, do func(T) error) error {
	errs := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { errs[i] = do(item) })
	}
	running.Wait()
	return errors.Join(errs...)
}
