// Package workload puts load on any target.Hub, checks every delivery, and
// measures what it cost. A run that fails a check has no figures.
package workload

import (
	"context"
	"math"
	"time"

	"github.com/collabhub/collabhub/bench/internal/process"
	"github.com/collabhub/collabhub/bench/internal/target"
)

// A Workload is one way to use a hub.
type Workload struct {
	Name    string
	Summary string
	// Run needs a rig that nothing has used yet.
	Run func(context.Context, Rig, Settings) ([]Figure, error)
}

// A Rig is a running hub.
type Rig struct {
	Hub      target.Hub
	Replicas []*process.Process
	// Redis has the shards, and is empty if the hub has an embedded store.
	Redis []*process.Process
}

// Settings size a run.
type Settings struct {
	// Warmup is checked, but not measured.
	Warmup   time.Duration
	Duration time.Duration
	// Scale multiplies the connections. Each editor keeps its rate.
	Scale float64
}

func (s Settings) scaled(n int) int { return max(int(math.Round(float64(n)*s.Scale)), 1) }

// Compared returns the workloads that the peer can run too, in the order in which they run.
func Compared() []Workload {
	return []Workload{
		{"small", "500 documents × 4 clients, 2,000 edits/s", runSmall},
		{"busy", "1 document × 200 clients, 2,000 edits/s", runBusy},
		{"audience", "1 document × 2,000 clients, of whom 10 edit, 20 edits/s", runAudience},
		{"idle", "memory of 8,000 connections to one replica, 4 to a document; lasts until a heartbeat", runIdle},
		{"lone", "round trip of a write and of a lock on a quiet hub, over WebSocket and REST", runLone},
	}
}

// Wide returns the workloads that need a target.Collaborative.
func Wide() []Workload {
	return []Workload{
		{"hot", "1 document × 40 clients, 2,000 edits/s, and then a paste of 100,000 parts among them", runHot},
		{"cursors", "1 document × 100 clients, each with 20 cursor moves and an edit a second", runCursors},
		{"peak", "1,000 documents × 1 client, 10,000 edits/s", runPeak},
		{"reconnect", "5,000 clients, 4 to a document, join, and then all resume on another replica at once", runReconnect},
		{"crowd", "the same with 5,000 readers of one document", runCrowd},
	}
}

func runSmall(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	return steady{layout: layout{documents: s.scaled(500), clients: 4, editors: 4}, period: time.Second}.run(ctx, rig, s)
}

func runBusy(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	clients := s.scaled(200)
	return steady{layout: layout{documents: 1, clients: clients, editors: clients}, period: time.Second / 10}.run(ctx, rig, s)
}

func runAudience(ctx context.Context, rig Rig, s Settings) ([]Figure, error) {
	clients := s.scaled(2000)
	return steady{layout: layout{documents: 1, clients: clients, editors: min(clients, 10)}, period: time.Second / 2}.run(ctx, rig, s)
}
