package workload

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/bench/internal/target"
)

const (
	cursorPeriod = 50 * time.Millisecond
	pasteParts   = 100_000
)

// A pasted value is no edit to the checks, which follow only its seq.
func runHot(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	clients := s.scaled(40)
	w := steady{layout: layout{documents: 1, clients: clients, editors: clients}, period: time.Second / 50}
	w.afterwards = func(ctx context.Context, c *crowd, interval time.Duration, edits int) ([]Figure, error) {
		var took time.Duration
		var both errgroup.Group
		both.Go(func() error { return c.play(ctx, edits, interval) })
		both.Go(func() error {
			seat := c.clients[len(rig.Replicas)-1].seat
			began := time.Now()
			err := rig.Hub.(target.Collaborative).Paste(ctx, seat, s.scaled(pasteParts))
			took = time.Since(began)
			return err
		})
		err := both.Wait()
		return []Figure{seconds("a large paste meanwhile, on the last replica", took)}, err
	}
	return w.run(ctx, rig, s)
}

func runCursors(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	clients := s.scaled(100)
	w := steady{layout: layout{documents: 1, clients: clients, editors: clients}, period: time.Second}
	w.meanwhile = func(ctx context.Context, c *crowd) error {
		beat, err := startMetronome(cursorPeriod / time.Duration(clients))
		if err != nil {
			return err
		}
		defer beat.stop()
		for move := 0; err == nil && ctx.Err() == nil; move++ {
			if _, err = beat.next(); err == nil {
				err = c.clients[move%clients].conn.(target.Seated).MoveCursor(move)
			}
		}
		return err
	}
	return w.run(ctx, rig, s)
}

func runPeak(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	return steady{layout: layout{documents: s.scaled(1000), clients: 1, editors: 1}, period: time.Second / 10}.run(ctx, rig, s)
}

func runReconnect(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	return storm(ctx, rig, layout{documents: s.scaled(1250), clients: 4, editors: 4})
}

func runCrowd(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	return storm(ctx, rig, layout{documents: 1, clients: s.scaled(5000), editors: 1})
}

// storm times everyone joining, and then everyone losing the connection at once and resuming on the next replica.
func storm(ctx context.Context, rig Rig, l layout) ([]Figure, error) {
	c, began := newCrowd(rig, l, l.documents), time.Now()
	return c.run(ctx, rig.Hub, func(ctx context.Context) ([]Figure, error) {
		joined, joinBytes := time.Since(began), c.received()
		began = time.Now()
		var resuming sync.WaitGroup
		for i, client := range c.clients {
			resuming.Go(func() {
				if err := client.conn.(target.Seated).Resume(ctx, rig.Replicas[(i+1)%len(rig.Replicas)].Address); err != nil {
					c.end(client.blame(fmt.Errorf("resume: %w", err)))
				}
			})
		}
		resuming.Wait()
		resumed, perClient := time.Since(began), func(name string, bytes int64) Figure {
			return Figure{name, "KiB", float64(bytes) / 1024 / float64(len(c.clients)), 1}
		}
		return []Figure{
			count("connections", int64(len(c.clients))),
			seconds("all joined", joined), perClient("traffic per client, joining", joinBytes),
			seconds("all resumed", resumed), perClient("traffic per client, resuming", c.received()-joinBytes),
		}, c.play(ctx, l.documents, idleEditInterval)
	})
}

func (c *crowd) received() (bytes int64) {
	for _, client := range c.clients {
		bytes += client.conn.(target.Seated).Received()
	}
	return bytes
}
