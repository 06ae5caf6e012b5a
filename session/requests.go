package session

import (
	"sync"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/wire"
)

func (s *session) handle(m wire.Message) {
	if m.ID != nil {
		s.request(m)
		return
	}
	time.Sleep(s.chatter.Reserve().Delay())
	switch {
	case m.Refusal != nil:
		s.send(wire.Error(nil, m.Refusal))
	case m.Type == wire.TypePing:
		s.send(wire.Pong)
	case m.Type == wire.TypeCursor:
		s.conn.MoveCursor(m.Cursor)
	default:
		s.send(wire.Error(nil, document.Refuse(document.Invalid, "only the first message is a hello; use \"token\" for a fresh token")))
	}
}

func (s *session) request(m wire.Message) {
	if !s.requests.Allow() {
		m.Refusal = document.Refuse(document.RateLimited, "a session may send %d requests a second", s.server.Limits.Rate)
	}
	switch {
	case m.Refusal != nil:
		s.submit(*m.ID, document.Rejected{Refusal: m.Refusal}, 0, nil)
	case m.Type == wire.TypeToken:
		s.refresh(m)
	default:
		s.submit(*m.ID, m.Action, m.Size, nil)
	}
}

// submit waits for room in the window. If the request is then granted, and for the first time, it calls granted.
func (s *session) submit(id int64, action document.Action, size int, granted func()) {
	s.window.enter(size, s.server.Limits.MessageBytes)
	s.conn.Submit(id, action, size, func(result document.Result) {
		if granted != nil && result.Refusal == nil && !result.Repeated && !result.Stale {
			granted()
		}
		s.window.leave(size)
	})
}

// refresh takes a new token. Its expiry counts only together with its role, so only once the room has that.
func (s *session) refresh(m wire.Message) {
	identity, refusal := s.server.Verifier.Verify(m.Token)
	if refusal == nil && identity.User != s.user {
		refusal = document.Refuse(document.Unauthorized, "a fresh token must be for the same user")
	}
	if refusal != nil {
		s.submit(*m.ID, document.Rejected{Refusal: refusal}, 0, nil)
		return
	}
	role, refusal := identity.Role(s.doc)
	if refusal != nil {
		s.submit(*m.ID, document.Rejected{Refusal: refusal}, 0, nil)
		s.conn.Leave(document.Departed, new(wire.GoodbyeFor(refusal)))
		return
	}
	s.submit(*m.ID, document.Reauthorize{Name: identity.Name, Role: role}, 0, func() { s.setExpiry(identity.Expires) })
}

// A window bounds a session's unanswered requests, in number and in bytes.
// While it is full nothing is read, so the rest wait in the client's socket.
type window struct {
	mu       sync.Mutex
	freed    sync.Cond
	requests int
	bytes    int
}

func (w *window) enter(size, maxBytes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.requests >= document.Window || w.requests > 0 && w.bytes+size > maxBytes {
		w.freed.Wait()
	}
	w.requests, w.bytes = w.requests+1, w.bytes+size
}

func (w *window) leave(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests, w.bytes = w.requests-1, w.bytes-size
	w.freed.Signal()
}
