package workload

import (
	"context"
	"fmt"
	"time"

	"github.com/collabhub/collabhub/bench/internal/histogram"
	"github.com/collabhub/collabhub/bench/internal/target"
)

const (
	// lonePause precedes each request, so that it finds the hub quiet.
	lonePause = 3 * time.Millisecond
	// loneRound is about the time of one write, lock and unlock over each transport.
	loneRound = 25 * time.Millisecond
	lockedKey = "locked"
)

// A request returns the time at which its answer arrived.
type request func(context.Context) (time.Time, error)

// A transport is one way to make requests, with their round trips.
type transport struct {
	name                string
	write, lock, unlock request
	writes, locks       histogram.Histogram
}

// runLone has one editor, and a reader on another replica who checks what the editor does.
func runLone(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	const editsPerRound = 2
	warmupRounds, rounds := int(s.Warmup/loneRound), max(int(s.Duration/loneRound), 1)
	c := newCrowd(rig, layout{documents: 1, clients: 2, editors: 1}, editsPerRound*(warmupRounds+rounds))
	rest, err := rig.Hub.REST(c.clients[0].seat)
	if err != nil {
		return nil, err
	}
	defer rest.Close()

	return c.run(ctx, rig.Hub, func(ctx context.Context) ([]Figure, error) {
		if _, err := playRounds(ctx, c, rest, warmupRounds); err != nil {
			return nil, err
		}
		c.latency.Reset()
		transports, err := playRounds(ctx, c, rest, rounds)
		if err != nil {
			return nil, err
		}
		var edits int64
		var roundTrips []Figure
		for _, t := range transports {
			edits += t.writes.Count()
			roundTrips = append(roundTrips,
				percentile(t.name+" write", &t.writes, 50), percentile(t.name+" write", &t.writes, 99),
				percentile(t.name+" lock", &t.locks, 50), percentile(t.name+" lock", &t.locks, 99))
		}
		return append([]Figure{count("edits", edits), count("deliveries", c.latency.Count())}, roundTrips...), nil
	})
}

// playRounds alternates the transports, so that they meet the same noise.
func playRounds(ctx context.Context, c *crowd, rest target.REST, rounds int) ([]*transport, error) {
	transports := []*transport{overWebSocket(c), overREST(c, rest)}
	for range rounds {
		for _, t := range transports {
			if err := t.playRound(ctx); err != nil {
				return nil, fmt.Errorf("over %s: %w", t.name, err)
			}
		}
	}
	return transports, c.drain(ctx)
}

func (t *transport) playRound(ctx context.Context) error {
	ctx, cancel := withPatience(ctx, "waiting for an answer")
	defer cancel()
	write, err := roundTrip(ctx, t.write)
	if err != nil {
		return err
	}
	lock, err := roundTrip(ctx, t.lock)
	if err != nil {
		return err
	}
	t.writes.Record(write)
	t.locks.Record(lock)
	_, err = roundTrip(ctx, t.unlock)
	return err
}

func roundTrip(ctx context.Context, send request) (time.Duration, error) {
	if err := sleep(ctx, lonePause); err != nil {
		return 0, err
	}
	sent := time.Now()
	answered, err := send(ctx)
	return answered.Sub(sent), err
}

func overWebSocket(c *crowd) *transport {
	editor := c.clients[0]
	answered := func(send func() error) request {
		return func(ctx context.Context) (time.Time, error) {
			if err := send(); err != nil {
				return time.Time{}, err
			}
			select {
			case arrived := <-editor.answered:
				return arrived, nil
			case <-ctx.Done():
				return time.Time{}, context.Cause(ctx)
			}
		}
	}
	return &transport{
		name:   "WebSocket",
		write:  answered(func() error { return editor.write(c.nextEdit(c.documents[0], time.Now())) }),
		lock:   answered(func() error { return editor.conn.Lock(editor.nextRequest(), lockedKey) }),
		unlock: answered(func() error { return editor.conn.Unlock(editor.nextRequest(), lockedKey) }),
	}
}

func overREST(c *crowd, rest target.REST) *transport {
	answered := func(call func(context.Context) error) request {
		return func(ctx context.Context) (time.Time, error) {
			err := call(ctx)
			return time.Now(), err
		}
	}
	return &transport{
		name: "REST",
		write: answered(func(ctx context.Context) error {
			return rest.Write(ctx, "rest", c.nextEdit(c.documents[0], time.Now()))
		}),
		lock:   answered(func(ctx context.Context) error { return rest.Lock(ctx, lockedKey) }),
		unlock: answered(func(ctx context.Context) error { return rest.Unlock(ctx, lockedKey) }),
	}
}
