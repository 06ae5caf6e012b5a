package workload

import (
	"context"
	"time"

	"github.com/collabhub/collabhub/bench/internal/process"
)

const idleEditInterval = time.Millisecond

func runIdle(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	rig.Replicas = rig.Replicas[:1]
	replica := rig.Replicas[0]
	empty, err := settledRSS(ctx, replica)
	if err != nil {
		return nil, err
	}
	documents := s.scaled(2000)
	c := newCrowd(rig, layout{documents: documents, clients: 4, editors: 4}, documents)
	perConnection := func(when string, rss int64) Figure {
		return Figure{"RSS per connection, " + when, "KiB", float64(rss-empty) / 1024 / float64(len(c.clients)), 1}
	}

	return c.run(ctx, rig.Hub, func(ctx context.Context) ([]Figure, error) {
		joined, err := settledRSS(ctx, replica)
		if err != nil {
			return nil, err
		}
		if err := awaitZero(ctx, &c.unpinged, "heartbeats"); err != nil {
			return nil, err
		}
		if err := c.play(ctx, documents, idleEditInterval); err != nil {
			return nil, err
		}
		used, err := settledRSS(ctx, replica)
		if err != nil {
			return nil, err
		}
		return []Figure{
			count("connections", int64(len(c.clients))),
			count("edits", c.lateness.Count()),
			count("deliveries", c.latency.Count()),
			perConnection("joined", joined),
			perConnection("after a heartbeat and an edit", used),
		}, nil
	})
}

func settledRSS(ctx context.Context, replica *process.Process) (int64, error) {
	if err := sleep(ctx, settleTime); err != nil {
		return 0, err
	}
	return replica.RSS()
}
