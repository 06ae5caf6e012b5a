package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/collabhub/collabhub/faults/internal/client"
	"github.com/collabhub/collabhub/faults/internal/fault"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

const (
	runDocs    = 3
	runClients = 30
	// Every fifth client uses REST.
	restEvery = 5
	// runPatience is short, so that clients often send again what is still under way.
	runPatience = 1500 * time.Millisecond
)

// run injects faults into each topology, and fails if a promise is broken.
func run(ctx context.Context, o options) error {
	var patches []rig.Patch
	if !slices.Contains(o.without, fault.Skew) {
		patches = rig.SkewableClock
	}
	binary, err := rig.Build(ctx, o.dir, patches...)
	if err != nil {
		return err
	}
	return inParallel(o.topologies, func(topology rig.Topology) error {
		v, counts := tryFaults(ctx, topology, binary, filepath.Join(o.dir, string(topology)), o)
		log.Printf("%s, seed %d, %s:\n  %s\n  %s", topology, o.seed, o.duration, counts, v.Progress)
		if err := errors.Join(v.err(), v.Enough(o.duration)); err != nil {
			return fmt.Errorf("%s:\n%w", topology, err)
		}
		return nil
	})
}

func tryFaults(ctx context.Context, topology rig.Topology, binary, dir string, o options) (v verdict, counts fault.Counts) {
	v = try(ctx, topology, binary, dir, runDocs, runPatience, func(t *trial) error {
		faultLog, err := os.Create(filepath.Join(dir, "faults.log"))
		if err != nil {
			return err
		}
		defer faultLog.Close()
		schedule := fault.Schedule{Seed: o.seed, Duration: o.duration, Without: o.without, Log: faultLog}
		for _, doc := range t.docs {
			schedule.Docs = append(schedule.Docs, doc.ID)
		}

		var working sync.WaitGroup
		defer working.Wait()
		work, stop := context.WithCancel(ctx)
		defer stop()
		for _, watcher := range t.watchers(ctx) {
			t.stay(watcher)
			working.Go(func() { watcher.Idle(work, math.MaxInt64) })
		}
		for i := range runClients {
			user := t.hub.User(fmt.Sprint("user", i), t.docs[i%runDocs], o.seed*runClients+uint64(i))
			if i%restEvery == 0 {
				working.Go(func() { user.EditOverREST(work) })
			} else {
				working.Go(func() { t.stay(user.Edit(work)) })
			}
		}
		counts, err = schedule.Run(ctx, t.Rig)
		for _, doc := range t.docs {
			doc.FailedOver = counts.FailedOver()
		}
		return err
	})
	return v, counts
}

// watchers joins each document on each replica, past the links. What a replica puts back
// after a failover is not in the log, so only its own clients can tell of it.
func (t *trial) watchers(ctx context.Context) (sessions []*client.Session) {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	for _, doc := range t.docs {
		for _, replica := range t.Replicas {
			direct := client.Hub{Addrs: []string{replica.Direct}, Secret: t.Secret, Patience: 20 * time.Second}
			s := direct.User("watcher-"+replica.Name, doc, 0).Session()
			s.Reach(ctx, 0)
			sessions = append(sessions, s)
		}
		t.hub.User("auditor", doc, 0).Auditor().CatchUp(ctx) // nobody sees their own first join
	}
	return sessions
}
