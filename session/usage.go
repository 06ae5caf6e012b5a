package session

// Connections returns the number of WebSockets, also those in their handshake.
func (srv *Server) Connections() int {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	return srv.sockets
}

// Overflowed is for the sockets.
func (srv *Server) Overflowed() { srv.Metrics.QueueOverflows.Inc() }
