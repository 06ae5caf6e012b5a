package fault

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/rig"
)

// Skew is the fault that needs rig.SkewableClock.
const Skew = "skew"

var (
	everywhere = rig.Topologies
	withRedis  = []rig.Topology{rig.Standalone, rig.Sentinel, rig.Cluster}
	replicated = []rig.Topology{rig.Sentinel, rig.Cluster}
)

// Within a lane, faults follow each other. The lanes run side by side.
var lanes = [][]fault{
	{
		{"kill", restart(syscall.SIGKILL), everywhere},
		{"drain", restart(syscall.SIGTERM), everywhere},
		{"pause", pause, everywhere},
		{"full-disk", fillDisk, []rig.Topology{rig.Embedded}},
	},
	{
		{"client-cut", hold(clients, (*rig.Link).Cut), everywhere},
		{"client-stall", hold(clients, (*rig.Link).Stall), everywhere},
		{"client-half-open", halfOpen(clients), everywhere},
		{"lost-rest-reply", loseReply(clients, "Idempotency-Key"), everywhere},
	},
	{
		{"redis-cut", hold(store, (*rig.Link).Cut), withRedis},
		{"redis-stall", hold(store, (*rig.Link).Stall), withRedis},
		{"redis-half-open", halfOpen(store), withRedis},
		// Only a commit names the outcomes and has a change.
		{"lost-commit-reply", loseReply(store, "evalsha", ":outcomes", `"change"`), withRedis},
	},
	{
		{"redis-restart", restartRedis, withRedis},
		{"out-of-memory", exhaustMemory, withRedis},
		{"kill-primary", failOver((*rig.Rig).KillPrimary), replicated},
		{"failover", failOver((*rig.Rig).FailOver), replicated},
		{"move-slot", moveSlot, []rig.Topology{rig.Cluster}},
	},
	{
		{"kill-subscriptions", killSubscriptions, withRedis},
		{"script-flush", flushScripts, withRedis},
		{Skew, skew, everywhere},
	},
}

func restart(signal syscall.Signal) func(strike) error {
	return func(s strike) error {
		s.replica.End(signal)
		s.wait(s.lasts)
		return s.replica.Start(s)
	}
}

func pause(s strike) error {
	s.replica.Signal(syscall.SIGSTOP)
	s.wait(s.lasts)
	s.replica.Signal(syscall.SIGCONT)
	return nil
}

// fillDisk leaves room for some pages, so that a transaction may be written in part.
func fillDisk(s strike) error {
	if err := s.replica.LimitFiles(s.random.Uint64N(1 << (12 + s.random.UintN(9)))); err != nil {
		return err
	}
	s.wait(s.lasts)
	return s.replica.LimitFiles(rig.Unlimited)
}

// skew lasts until the replica's next skew or restart.
func skew(s strike) error {
	most := 3 * time.Hour
	if s.Topology == rig.Embedded {
		most = 5 * time.Second // this is the store's clock, by which everything is due
	}
	by := between(s.random, time.Second, most).Truncate(time.Second)
	if s.random.IntN(2) == 0 {
		by = -by
	}
	err := s.replica.Skew(by)
	if errors.Is(err, rig.ErrExited) {
		return errMissed
	}
	return err
}

func clients(s strike) *rig.Link { return s.replica.Clients }
func store(s strike) *rig.Link   { return s.replica.Store }

func hold(link func(strike) *rig.Link, fail func(*rig.Link)) func(strike) error {
	return func(s strike) error {
		busy := link(s).Busy()
		fail(link(s))
		s.wait(s.lasts)
		link(s).Mend()
		return hit(busy)
	}
}

func halfOpen(link func(strike) *rig.Link) func(strike) error {
	return func(s strike) error { return hit(link(s).HalfOpen(s.random.IntN(2) == 0)) }
}

func loseReply(link func(strike) *rig.Link, marks ...string) func(strike) error {
	return func(s strike) error {
		ctx, cancel := context.WithTimeout(s, 2*time.Second)
		defer cancel()
		return hit(link(s).LoseReply(ctx, marks...))
	}
}

func hit(found bool) error {
	if !found {
		return errMissed
	}
	return nil
}
