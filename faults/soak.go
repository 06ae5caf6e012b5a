package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/faults/internal/client"
	"github.com/collabhub/collabhub/faults/internal/history"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

const (
	// heapSlack is for each replica. Maps keep their largest size, and the runtime its ended goroutines.
	heapSlack = 1 << 20
	// connectionBuffers is the most that go-redis holds for a connection in its pools, which are bounded but do not shrink.
	connectionBuffers = 256 << 10
	// retentionPassed is well past shortRetention, and the 30 seconds for which a room stays.
	retentionPassed = 4 * time.Minute
)

// maxPooled is the size of go-redis's two pools.
var maxPooled = 10*runtime.GOMAXPROCS(0) + 10

// shortRetention keeps presence and the log for about 2 minutes in place of 75, and history for one.
var shortRetention = []rig.Patch{
	{File: "internal/document/limits.go", Old: "ResumeFor = time.Hour", New: "ResumeFor = 30 * time.Second"},
	{File: "internal/document/sweep.go", Old: "keepMargin = 5 * time.Minute", New: "keepMargin = 65 * time.Second"},
	{File: "internal/document/sweep.go", Old: "keepStep = 10 * time.Minute", New: "keepStep = 15 * time.Second"},
	{File: "hub/config.go", Old: "= 30 * 24 * time.Hour", New: "= time.Minute"},
}

// A footprint is what all replicas and Redis hold.
type footprint struct{ goroutines, heap, files, subscriptions, otherKeys, contentKeys int }

func (f footprint) String() string {
	return fmt.Sprintf("%d goroutines, %.1f MiB of heap, %d open files, %d subscriptions, %d keys of content and %d others",
		f.goroutines, float64(f.heap)/(1<<20), f.files, f.subscriptions, f.contentKeys, f.otherKeys)
}

// soak visits many documents, and fails unless only their content is left in the end.
func soak(ctx context.Context, o options) error {
	binary, err := rig.Build(ctx, o.dir, shortRetention...)
	if err != nil {
		return err
	}
	r, err := rig.Start(ctx, rig.Standalone, binary, filepath.Join(o.dir, "soak"))
	if err != nil {
		return err
	}
	return errors.Join(soakOn(ctx, r, o), r.Stop())
}

func soakOn(ctx context.Context, r *rig.Rig, o options) error {
	base, err := measure(ctx, r)
	if err != nil {
		return err
	}
	log.Print("before: ", base)
	if err := visitAll(ctx, hubOf(r, 30*time.Second), o); err != nil {
		return err
	}
	base.goroutines += len(r.Replicas) // each starts its poller with its first socket
	// Every other document has a head and parts, and the rest never had content.
	base.contentKeys = (o.documents + 1) / 2 * 2
	for ended := time.Now(); ; time.Sleep(10 * time.Second) {
		now, err := measure(ctx, r)
		if err != nil {
			return err
		}
		waited := time.Since(ended).Round(time.Second)
		log.Printf("%s after: %s", waited, now)
		pooled := now.files - base.files
		allowance := len(r.Replicas)*heapSlack + pooled*connectionBuffers
		if pooled <= len(r.Replicas)*maxPooled && now.goroutines <= base.goroutines && now.heap <= base.heap+allowance &&
			now.subscriptions == base.subscriptions && now.otherKeys == base.otherKeys && now.contentKeys == base.contentKeys {
			return nil
		}
		if waited > retentionPassed {
			return fmt.Errorf("there should be %s", base)
		}
	}
}

// visitAll goes through the documents one and a half times, so that some are opened again.
func visitAll(ctx context.Context, hub client.Hub, o options) error {
	visits := o.documents * 3 / 2
	group, ctx := errgroup.WithContext(ctx)
	var done atomic.Int64
	started := time.Now()
	for i := 0; i < visits && ctx.Err() == nil; i++ {
		time.Sleep(time.Until(started.Add(o.duration * time.Duration(i) / time.Duration(visits))))
		group.Go(func() error {
			defer done.Add(1)
			return visit(ctx, hub, i%o.documents, o.seed+uint64(i))
		})
	}
	err := group.Wait()
	log.Printf("%d visits to %d documents in %s", done.Load(), o.documents, time.Since(started).Round(time.Second))
	return err
}

// visit has two people lock and perhaps write. One leaves, and the other vanishes with a lock.
func visit(ctx context.Context, hub client.Hub, number int, seed uint64) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	doc := history.New(fmt.Sprint("doc", number))
	ann, ben := hub.User("ann", doc, 2*seed).Session(), hub.User("ben", doc, 2*seed+1).Session()
	defer ann.Leave()
	defer ben.Vanish()
	worked := true
	for _, s := range []*client.Session{ann, ben} {
		key := fmt.Sprint(s.Name, seed)
		worked = worked && s.Do(ctx, history.Request{Type: "lock", Keys: []string{key}, TTL: 30_000})
		if number%2 == 0 {
			worked = worked && s.Do(ctx, s.Write(s.Seq(), key)) && s.Call(ctx, s.Write(0, key+"-rest"), key).Succeeded()
		}
	}
	ann.Idle(ctx, time.Second)
	if !worked || len(doc.Complaints) > 0 {
		return fmt.Errorf("a visit to %s failed %v", doc.ID, doc.Complaints)
	}
	return nil
}

func measure(ctx context.Context, r *rig.Rig) (f footprint, err error) {
	client.CloseIdleConnections()
	time.Sleep(time.Second)
	for _, replica := range r.Replicas {
		goroutines, heap, err := replica.Usage()
		files, filesErr := replica.OpenFiles()
		if err := errors.Join(err, filesErr); err != nil {
			return f, err
		}
		f.goroutines, f.heap, f.files = f.goroutines+goroutines, f.heap+heap, f.files+files
	}
	redis := r.Nodes[0].Client
	channels, channelsErr := redis.PubSubChannels(ctx, "*").Result()
	shardChannels, shardErr := redis.PubSubShardChannels(ctx, "*").Result()
	f.subscriptions = len(channels) + len(shardChannels)
	keys, keysErr := redis.Keys(ctx, "*").Result()
	for _, key := range keys {
		if strings.HasSuffix(key, "}:head") || strings.HasSuffix(key, "}:parts") {
			f.contentKeys++
		} else {
			f.otherKeys++
		}
	}
	return f, errors.Join(channelsErr, shardErr, keysErr)
}
