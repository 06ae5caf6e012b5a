package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/client"
	"github.com/collabhub/collabhub/faults/internal/history"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

const (
	rollingDocs    = 100
	rollingClients = 1000
	writeEvery     = 2 * time.Second
	// afterRolling outlasts a lease and a grace, after which anyone who was dropped would be seen to leave.
	afterRolling = 15 * time.Second
)

// rolling restarts each replica in turn, and fails if any client loses its lock or is seen to leave.
func rolling(ctx context.Context, o options) error {
	binary, err := rig.Build(ctx, o.dir)
	if err != nil {
		return err
	}
	return inParallel(o.topologies, func(topology rig.Topology) error {
		v := try(ctx, topology, binary, filepath.Join(o.dir, string(topology)), rollingDocs, 10*time.Second, func(t *trial) error { return t.roll(ctx, o) })
		log.Printf("%s: %s", topology, v.Progress)
		return v.err()
	})
}

func (t *trial) roll(ctx context.Context, o options) error {
	for i := range rollingClients {
		t.stay(t.hub.User(fmt.Sprint("user", i), t.docs[i%rollingDocs], o.seed*rollingClients+uint64(i)).Session())
	}
	joining, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	if err := inParallel(t.staying, func(s *client.Session) error {
		if !s.Do(joining, history.Request{Type: "lock", Keys: []string{s.Name}}) {
			return fmt.Errorf("%s gets no lock", s.Name)
		}
		return nil
	}); err != nil {
		return err
	}

	var working sync.WaitGroup
	work, stop := context.WithCancel(ctx)
	for _, s := range t.staying {
		working.Go(func() {
			for work.Err() == nil {
				s.Idle(work, s.About(writeEvery))
				s.Do(work, s.Write(s.Seq(), s.Name))
			}
		})
	}
	err := t.restartEach(ctx, o.duration)
	time.Sleep(afterRolling)
	stop()
	working.Wait()
	return errors.Join(err, inParallel(t.docs, func(doc *history.Document) error { return t.undisturbed(ctx, doc) }))
}

func (t *trial) restartEach(ctx context.Context, within time.Duration) error {
	for _, replica := range t.Replicas {
		time.Sleep(within / time.Duration(len(t.Replicas)))
		started := time.Now()
		if code := replica.End(syscall.SIGTERM); code != 0 {
			return errors.Join(fmt.Errorf("%s drained with exit code %d", replica.Name, code), replica.Start(ctx))
		}
		log.Printf("%s drained in %s", replica.Name, time.Since(started).Round(time.Millisecond))
		if err := replica.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// undisturbed reads the whole log, in which nobody may have left or lost a lock.
func (t *trial) undisturbed(ctx context.Context, doc *history.Document) error {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	whole := history.New(doc.ID)
	if !t.hub.User("witness", whole, 0).Auditor().CatchUp(ctx) || len(whole.Streams) > 1 {
		return fmt.Errorf("the log of %s cannot be read whole", doc.ID)
	}
	for _, change := range whole.Log {
		if len(change.Left)+len(change.Unlocked) > 0 {
			return fmt.Errorf("%s: in change %d, %v left and the locks %v ended", doc.ID, change.Seq, change.Left, change.Unlocked)
		}
	}
	return nil
}
