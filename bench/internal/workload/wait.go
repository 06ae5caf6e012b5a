package workload

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// patience bounds every wait for a hub, and is longer than a hub's heartbeat.
	patience = 45 * time.Second
	// settleTime lets a hub finish announcing the joins.
	settleTime = time.Second
	// lingerTime gives a repeat of the last message the time to arrive.
	lingerTime   = 100 * time.Millisecond
	pollInterval = 5 * time.Millisecond
)

var errTimeout = errors.New("timed out")

func withPatience(ctx context.Context, activity string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, patience, fmt.Errorf("%w %s", errTimeout, activity))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// awaitZero polls, so that those who count down need signal nobody.
func awaitZero(ctx context.Context, remaining *atomic.Int64, what string) error {
	ctx, cancel := withPatience(ctx, "waiting for "+what)
	defer cancel()
	for remaining.Load() > 0 {
		if err := sleep(ctx, pollInterval); err != nil {
			return fmt.Errorf("%w (%d remain)", err, remaining.Load())
		}
	}
	return nil
}
