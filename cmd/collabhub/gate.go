package main

import (
	"container/list"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// maxHeaderBytes leaves room for a token that names a thousand documents.
const maxHeaderBytes = 64 << 10

const busyResponse = "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"

// A gate bounds the connections that are not WebSockets. When it is full, the one
// that has gone longest without a whole request makes way, so that those cannot keep others out.
type gate struct {
	limit   int
	refused atomic.Int64

	mu      sync.Mutex
	open    map[net.Conn]*list.Element // nil during a request
	waiting list.List
}

func newGate(limit int) *gate { return &gate{limit: limit, open: map[net.Conn]*list.Element{}} }

// track is an http.Server's ConnState.
func (g *gate) track(conn net.Conn, state http.ConnState) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if known := g.forget(conn); !known && (state != http.StateNew || !g.makeWay()) {
		if state == http.StateNew {
			g.refused.Add(1)
			turnAway(conn)
		}
		return
	}
	switch state {
	case http.StateNew, http.StateIdle:
		g.open[conn] = g.waiting.PushBack(conn)
	case http.StateActive:
		g.open[conn] = nil
	}
}

func (g *gate) forget(conn net.Conn) (known bool) {
	place, known := g.open[conn]
	if place != nil {
		g.waiting.Remove(place)
	}
	delete(g.open, conn)
	return known
}

func (g *gate) makeWay() bool {
	if oldest := g.waiting.Front(); oldest != nil && len(g.open) >= g.limit {
		conn := oldest.Value.(net.Conn)
		g.forget(conn)
		_ = conn.Close()
	}
	return len(g.open) < g.limit
}

// turnAway does not block, because a new connection has room for a short write.
func turnAway(conn net.Conn) {
	_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
	_, _ = io.WriteString(conn, busyResponse)
	_ = conn.Close()
}
