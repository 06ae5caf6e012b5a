package session

import (
	"time"

	"github.com/collabhub/collabhub/internal/quota"
)

const (
	shedEvery = 50 * time.Millisecond
	// A client lags if its queue has not been empty for this long.
	lagging = 250 * time.Millisecond
)

// Backlogged is for the sockets.
func (srv *Server) Backlogged() {
	if srv.shedDue.CompareAndSwap(false, true) {
		time.AfterFunc(shedEvery, srv.shed)
	}
}

// shed bounds what waits for all slow clients together. Their queues share
// messages, so the sum of their sizes says little, and it goes by the heap instead.
func (srv *Server) shed() {
	srv.shedDue.Store(false)
	excess, patience := quota.LiveHeap()-srv.Limits.HeapBytes, lagging
	if excess <= 0 {
		return
	}
	if excess > srv.Limits.HeapBytes/4 {
		patience = shedEvery
	}
	srv.mu.Lock()
	defer srv.mu.Unlock()
	for s := range srv.sessions {
		if lag := s.socket.Lag(); lag >= patience {
			if !s.socket.Ended() {
				srv.Metrics.Sheds.Inc()
			}
			s.socket.Abort()
		} else if lag > 0 {
			srv.Backlogged()
		}
	}
}
