package redisstore

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
)

const renewalsPerTerm = 10

var (
	//go:embed lease.lua
	leaseSource string
	leaseScript = redis.NewScript(leaseSource)
)

// A lease tells the other replicas that this one lives, and learns the same of them.
type lease struct {
	client redis.Cmdable
	term   time.Duration
	log    *zap.Logger
	latest atomic.Pointer[roster]
}

// A roster is the reply to one renewal.
type roster struct {
	self     string
	replicas []string // sorted
	// wentBack is set if Redis had lost an earlier renewal.
	wentBack bool
	// Redis's clock showed storeTime at about localTime.
	storeTime, localTime time.Time
}

func (r *roster) has(replica string) bool {
	_, found := slices.BinarySearch(r.replicas, replica)
	return found
}

func newLease(client redis.Cmdable, term time.Duration, log *zap.Logger) *lease {
	return &lease{client: client, term: term, log: log}
}

// Replica returns this replica's id.
func (l *lease) Replica() string { return l.latest.Load().self }

// Now returns Redis's time. This machine's clock only measures how long ago that was read.
func (l *lease) Now() time.Time {
	r := l.latest.Load()
	return r.storeTime.Add(time.Since(r.localTime))
}

// Dead reports whether a replica has been evicted.
func (l *lease) Dead(ctx context.Context, replica string) (bool, error) {
	if l.latest.Load().has(replica) {
		return false, nil
	}
	// It may have started since the last renewal.
	alive, err := l.client.HExists(ctx, replicasKey, replica).Result()
	if err != nil {
		return false, fmt.Errorf("look up a lease: %w", err)
	}
	return !alive, nil
}

// register takes a lease under a new id.
func (l *lease) register(ctx context.Context) error {
	return l.renew(ctx, &roster{self: uuid.NewString()})
}

// renew goes on from the last roster, which has no time if there was no lease.
func (l *lease) renew(ctx context.Context, last *roster) error {
	ctx, cancel := context.WithTimeout(ctx, max(l.term/4, time.Second))
	defer cancel()
	self := last.self
	args := []any{self, l.term.Milliseconds(), max(0, last.storeTime.UnixMilli())}
	for _, replica := range last.replicas {
		args = append(args, replica)
	}
	reply, err := leaseScript.Run(ctx, l.client, []string{replicasKey}, args...).StringSlice()
	if err != nil {
		return fmt.Errorf("renew the lease: %w", err)
	}
	micros, err := strconv.ParseInt(reply[0], 10, 64)
	if err != nil {
		return fmt.Errorf("read Redis's time: %w", err)
	}
	// Dating the reading from its arrival keeps Now behind Redis, so no lock ends early.
	r := &roster{self: self, wentBack: reply[1] != "", replicas: reply[2:], storeTime: time.UnixMicro(micros), localTime: time.Now()}
	slices.Sort(r.replicas)
	if !r.has(self) {
		l.log.Warn("this replica was taken for dead; it continues under a new id, and its clients reconnect")
		return l.register(ctx)
	}
	l.latest.Store(r)
	return nil
}

// keep renews the lease until ctx ends, and tells the watchers what that shows.
func (l *lease) keep(ctx context.Context, tellAll func(func(broadcast.Watcher)), wentBack func()) {
	ticker := time.NewTicker(l.term / renewalsPerTerm)
	defer ticker.Stop()
	for reachable := true; ; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		before := l.latest.Load()
		err := l.renew(ctx, before)
		switch {
		case err != nil && reachable && ctx.Err() == nil:
			l.log.Error("Redis cannot be reached; nothing is acknowledged until it is back", zap.Error(err))
		case err == nil && !reachable:
			l.log.Info("Redis is back")
		}
		if reachable = err == nil; reachable && l.latest.Load().wentBack {
			wentBack()
		}
		if !slices.Equal(before.replicas, l.latest.Load().replicas) {
			tellAll(broadcast.Watcher.ReplicasChanged)
		}
		if !reachable && time.Since(before.localTime) >= l.term {
			tellAll(broadcast.Watcher.LeaseLapsed)
		}
	}
}
