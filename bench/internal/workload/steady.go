package workload

import (
	"context"
	"time"
)

// steady is a workload in which every editor makes one edit in each period.
type steady struct {
	layout layout
	period time.Duration
	// These may be nil. One runs beside the edits, and the other plays as many again after they are measured.
	meanwhile  func(context.Context, *crowd) error
	afterwards func(ctx context.Context, c *crowd, interval time.Duration, edits int) ([]Figure, error)
}

func (w steady) run(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	interval := w.period / time.Duration(w.layout.documents*w.layout.editors)
	warmupEdits, edits := int(s.Warmup/interval), max(int(s.Duration/interval), 1)
	c := newCrowd(rig, w.layout, warmupEdits+2*edits)
	return c.run(ctx, rig.Hub, func(ctx context.Context) ([]Figure, error) {
		if w.meanwhile != nil {
			c.listeners.Go(func() { c.end(w.meanwhile(ctx, c)) })
		}
		if err := c.play(ctx, warmupEdits, interval); err != nil {
			return nil, err
		}
		c.latency.Reset()
		c.lateness.Reset()
		used, err := measure(rig, func() error { return c.play(ctx, edits, interval) })
		if err != nil {
			return nil, err
		}
		figures := steadyFigures(rig, c, used)
		if w.afterwards == nil {
			return figures, nil
		}
		more, err := w.afterwards(ctx, c, interval, edits)
		return append(figures, more...), err
	})
}

func steadyFigures(rig Rig, c *crowd, used usage) []Figure {
	deliveries := c.latency.Count()
	figures := []Figure{
		count("edits", c.lateness.Count()),
		count("deliveries", deliveries),
		cpuPerDelivery("replicas", used.replicas, deliveries),
	}
	if len(rig.Redis) > 0 {
		figures = append(figures, cpuPerDelivery("Redis", used.redis, deliveries))
	}
	return append(figures,
		cpuPerDelivery("total", used.replicas+used.redis, deliveries),
		percentile("latency", &c.latency, 50),
		percentile("latency", &c.latency, 99),
		percentile("lateness of sending", &c.lateness, 99),
		load("generator", used.generator, used.elapsed),
		load("all processes", used.generator+used.replicas+used.redis, used.elapsed),
	)
}
