package hub

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const reportEvery = 2 * time.Second

// A replicaReport is what a replica tells operators of itself, through the store.
type replicaReport struct {
	ID          string `json:"id"`
	Host        string `json:"host"`
	Version     string `json:"version"`
	Started     int64  `json:"started"`
	Connections int    `json:"connections"`
	Documents   int    `json:"documents"`
}

// startReporting keeps this replica's report fresh, until stop withdraws it.
// Failures are ignored: the store logs its outages, and a report ends by itself.
func (h *Hub) startReporting(version string) (stop func(context.Context)) {
	host, _ := os.Hostname() // it may stay empty
	started := h.store.Now().UnixMilli()
	ctx, cancel := context.WithCancel(context.Background())
	report := func() {
		_ = h.store.Report(ctx, rawjson.Marshal(replicaReport{
			ID: h.store.Replica(), Host: host, Version: version, Started: started,
			Connections: h.sessions.Connections(), Documents: h.rooms.OpenDocuments(),
		}))
	}
	report()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(reportEvery); ; report() {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
	}()
	return func(ctx context.Context) {
		cancel()
		<-stopped
		ctx, cancel := context.WithTimeout(ctx, readyTimeout)
		defer cancel()
		_ = h.store.Report(ctx, nil)
	}
}

func (h *Hub) replicas(c *restCall) *document.Refusal {
	if refusal := c.checkOperator(); refusal != nil {
		return refusal
	}
	reports, err := h.store.Reports(c.Context())
	replicas := make([]replicaReport, len(reports))
	for i, report := range reports {
		err = cmp.Or(err, rawjson.Unmarshal(report, &replicas[i]))
	}
	if err != nil {
		return h.unavailable("the replicas cannot be listed", err)
	}
	slices.SortFunc(replicas, func(a, b replicaReport) int {
		return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.ID, b.ID))
	})
	return c.answer(map[string]any{"replicas": replicas}, nil)
}
