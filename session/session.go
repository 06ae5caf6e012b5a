// Package session speaks the protocol on one WebSocket: the handshake,
// heartbeats, token refresh, and the limits on what one client may send.
//
// A connection has at most one goroutine, which reads. Everything that it sends
// goes through a bounded queue that never blocks the sender.
package session

import (
	"container/list"
	"context"
	"io"
	"iter"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/socket"
	"github.com/collabhub/collabhub/internal/wire"
)

// helloBytes bounds what a client may send before it has shown a token.
const helloBytes = 256 << 10

type session struct {
	server *Server
	socket *socket.Conn
	doc    string

	// Requests over the rate are refused. Those refusals, and frames with other messages, are slowed to the same rate.
	requests, chatter *rate.Limiter
	window            window
	claim             *quota.Claim  // of the large frame that is being handled
	stranger          *list.Element // belongs to the server

	mu       sync.Mutex
	user     string     // empty until the hello
	conn     *room.Conn // nil until it has joined
	draining bool
	ended    bool
	// The hello is due, and later the token ends, at expires.
	expires time.Time
	timer   *time.Timer
}

func newSession(server *Server, conn *socket.Conn, doc string) *session {
	s := &session{server: server, socket: conn, doc: doc}
	s.window.freed.L = &s.window.mu
	s.setExpiry(time.Now().Add(helloTimeout))
	return s
}

// greet handles the first frame, and reports whether the session goes on.
func (s *session) greet() bool {
	_ = s.receive(helloBytes, s.handleHello, func(io.Reader) { // after an error, nobody has joined
		s.refuse(document.Refuse(document.TooLarge, "the frame with the hello may have %d bytes", helloBytes))
	})
	return s.conn != nil
}

func (s *session) handleHello(frame []byte) {
	s.handleFrame(func(yield func(wire.Message) bool) {
		for m := range wire.ParseFrame(frame, s.server.Limits) {
			next := yield
			if s.conn == nil {
				next = s.join
			}
			if !next(m) {
				return
			}
		}
	})
	if s.conn == nil {
		s.refuse(noHello()) // unless join has said goodbye already
	}
}

func noHello() *document.Refusal {
	return document.Refuse(document.Unauthorized, "the first message must be a hello with a token")
}

func (s *session) join(m wire.Message) bool {
	author, expires, refusal := s.authenticate(m)
	if refusal == nil {
		refusal = s.server.identify(s, author.User)
	}
	if refusal != nil {
		s.refuse(refusal)
		return false
	}
	s.setExpiry(expires)
	conn, goodbye := s.server.Rooms.Join(s.doc, room.Hello{Author: author, Resume: m.Resume, Client: s})
	if goodbye != nil {
		s.Close(goodbye)
		return false
	}

	s.mu.Lock()
	s.conn = conn
	draining := s.draining
	s.mu.Unlock()
	if draining {
		s.drain()
	}
	return true
}

func (s *session) authenticate(m wire.Message) (author document.Author, expires time.Time, refusal *document.Refusal) {
	switch {
	case m.Refusal != nil && m.Type == "":
		return author, expires, m.Refusal
	case m.Type != wire.TypeHello:
		return author, expires, noHello()
	}
	identity, refusal := s.server.Verifier.Verify(context.Background(), m.Token)
	if refusal == nil {
		author, refusal = identity.AuthorIn(s.doc)
	}
	return author, identity.Expires, refusal
}

// Run reads what there is. When the connection ends, it tells the room how it did.
func (s *session) Run() {
	limits := s.server.Limits
	handle := func(frame []byte) { s.handleFrame(wire.ParseFrame(frame, limits)) }
	oversized := func(frame io.Reader) { s.handleFrame(wire.Oversized(frame, limits.MessageBytes)) }
	for s.socket.Ready(s) {
		err := s.receive(limits.MessageBytes, handle, oversized)
		if err == nil {
			continue
		}
		status := document.Broken
		if code, closed := socket.CloseCode(err); closed && code != wire.CloseWillResume {
			status = document.Departed
		}
		s.conn.Leave(status, nil)
		s.server.remove(s)
		return
	}
}

// drain sends the client to another replica, without anyone seeing it leave.
func (s *session) drain() {
	s.mu.Lock()
	s.draining = true
	conn, greeted := s.conn, s.user != ""
	s.mu.Unlock()
	switch {
	case conn != nil:
		conn.Leave(document.Moving, &wire.Restarting)
	case !greeted: // one that is joining drains itself when it has
		s.Close(&wire.Restarting)
	}
}

func (s *session) refuse(refusal *document.Refusal) { s.Close(new(wire.GoodbyeFor(refusal))) }

// Send is for the room.
func (s *session) Send(messages [][]byte) { s.socket.Send(messages) }

// Stream is for the room.
func (s *session) Stream(messages iter.Seq[[]byte]) { s.socket.Stream(messages) }

// Close says why the connection ends, and ends it.
func (s *session) Close(goodbye *wire.Goodbye) {
	if goodbye != nil {
		if !s.socket.Ended() {
			s.server.Metrics.Dismissals.Count(goodbye.Refusal)
		}
		s.send(wire.Error(nil, goodbye.Refusal))
		s.socket.Close(goodbye.Code, string(goodbye.Refusal.Code))
	}
}

func (s *session) send(message []byte) { s.socket.Send([][]byte{message}) }
