package session

import "github.com/collabhub/collabhub/internal/document"

// reserve takes a place for one more socket. When all are taken, it cuts off the
// socket that has gone longest without a hello, so that those cannot keep others out.
func (srv *Server) reserve() *document.Refusal {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	if srv.sockets >= srv.Limits.ReplicaConnections {
		oldest := srv.strangers.Front()
		if oldest == nil {
			return document.Refuse(document.Unavailable, "this replica takes %d connections", srv.Limits.ReplicaConnections).Past(document.ReplicaConnectionsLimit)
		}
		s := oldest.Value.(*session)
		srv.forgetStranger(s)
		s.socket.Abort()
	}
	srv.sockets++
	return nil
}

func (srv *Server) unreserve() {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	srv.sockets--
}

func (srv *Server) forgetStranger(s *session) {
	if s.stranger != nil {
		srv.strangers.Remove(s.stranger)
		s.stranger = nil
	}
}

// identify counts a session as its user's.
func (srv *Server) identify(s *session, user string) *document.Refusal {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	if srv.byUser[user] >= srv.Limits.UserConnections {
		return document.Refuse(document.RateLimited, "a user may have %d connections to a replica", srv.Limits.UserConnections).Past(document.UserConnectionsLimit)
	}
	srv.byUser[user]++
	srv.forgetStranger(s)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.user = user
	return nil
}

// uncount is called with the lock held.
func (srv *Server) uncount(s *session) {
	if srv.forgetStranger(s); s.user == "" {
		return
	}
	if srv.byUser[s.user]--; srv.byUser[s.user] == 0 {
		delete(srv.byUser, s.user)
	}
}
