package hub

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
)

// Metrics returns the hub's metrics, for the caller to register. Hubs that share a
// registry each need a label of their own, which prometheus.WrapRegistererWith adds.
func (h *Hub) Metrics() prometheus.Collector { return h.metrics }

func (h *Hub) addGauges() {
	gauge := h.metrics.Gauge
	gauge("connections", "Open WebSockets.", h.sessions.Connections)
	gauge("connections_limit", "The most WebSockets that this replica takes.", func() int { return h.settings.ReplicaConnections })
	gauge("open_documents", "Documents that are loaded on this replica.", h.rooms.OpenDocuments)
	gauge("open_bytes", "The estimated memory of the open documents.", h.rooms.OpenBytes)
	gauge("open_limit_bytes", "The memory that open documents may take.", func() int { return h.settings.OpenBytes })
	gauge("store_up", "1 if the store answers just now, and otherwise 0.", func() int {
		if h.reachesStore(context.Background()) {
			return 1
		}
		return 0
	})
}
