package session

import (
	"container/list"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/metrics"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/socket"
	"github.com/collabhub/collabhub/internal/wire"
)

// A Server owns the sessions of one replica. Any goroutine may call it.
type Server struct {
	Rooms    *room.Registry
	Verifier *auth.Verifier
	Limits   *document.Limits
	Transit  *quota.Pool
	Metrics  *metrics.Set

	host socket.Host

	mu        sync.Mutex
	sessions  map[*session]struct{}
	sockets   int       // also those in their handshake
	strangers list.List // the sessions that have shown no token, oldest first
	byUser    map[string]int
	draining  bool
	shedDue   atomic.Bool
	running   sync.WaitGroup
}

// Serve upgrades a request to a session in doc, and returns after the handshake.
// If the replica is full, it returns a refusal having written nothing.
func (srv *Server) Serve(w http.ResponseWriter, r *http.Request, doc string) *document.Refusal {
	if refusal := srv.reserve(); refusal != nil {
		return refusal
	}
	conn, err := srv.host.Accept(w, r, srv.Limits.QueueBytes, srv)
	if err != nil {
		srv.unreserve()
		return nil // Accept has answered
	}
	s := newSession(srv, conn, doc)
	switch {
	case !srv.add(s):
		s.Close(&wire.Restarting)
		s.release()
	case !s.greet():
		srv.remove(s)
	default:
		// A new goroutine lets go of net/http's buffers, and of the stack that checking a token has grown.
		go s.Run()
	}
	return nil
}

func (srv *Server) add(s *session) bool {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	if srv.draining {
		return false
	}
	if srv.sessions == nil {
		srv.sessions, srv.byUser = map[*session]struct{}{}, map[string]int{}
	}
	srv.sessions[s], s.stranger = struct{}{}, srv.strangers.PushBack(s)
	srv.running.Add(1)
	return true
}

func (srv *Server) remove(s *session) {
	s.release()
	srv.mu.Lock()
	defer srv.mu.Unlock()
	delete(srv.sessions, s)
	srv.uncount(s)
	srv.running.Done()
}

func (s *session) release() {
	s.stopWatching()
	s.socket.Release()
	s.server.unreserve()
}

// Drain refuses new sessions and sends the others to another replica. It
// returns when they have gone. Those that are left when ctx ends are cut off.
func (srv *Server) Drain(ctx context.Context) {
	srv.mu.Lock()
	srv.draining = true
	sessions := slices.Collect(maps.Keys(srv.sessions))
	srv.mu.Unlock()

	for _, s := range sessions {
		s.drain()
	}
	defer context.AfterFunc(ctx, func() {
		for _, s := range sessions {
			s.socket.Abort()
		}
	})()
	srv.running.Wait()
	srv.host.Close()
}
