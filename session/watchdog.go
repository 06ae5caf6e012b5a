package session

import (
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/wire"
)

const (
	helloTimeout = 10 * time.Second
	// Proxies commonly drop a connection that has been idle for a minute.
	pingAfter   = 20 * time.Second
	brokenAfter = 32 * time.Second
)

// One timer serves a session's deadlines: the hello, the token, and silence.

func (s *session) setExpiry(expires time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expires = expires
	s.schedule(min(s.socket.Silence(), pingAfter-1))
}

// schedule is given the silence that was acted on, so that no ping is skipped between two readings of it.
func (s *session) schedule(silence time.Duration) {
	if s.ended {
		return
	}
	next := pingAfter - silence
	if silence >= pingAfter {
		next = brokenAfter - silence
	}
	next = min(next, time.Until(s.expires))
	if s.timer == nil {
		s.timer = time.AfterFunc(next, s.watch)
	} else {
		s.timer.Reset(next)
	}
}

func (s *session) watch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	silence := s.socket.Silence()
	switch {
	case time.Until(s.expires) <= 0 && s.user == "":
		s.Close(&wire.Goodbye{Code: wire.CloseTryAgain, Refusal: noHello()})
	case time.Until(s.expires) <= 0:
		s.refuse(document.Refuse(document.Unauthorized, "the token has expired"))
		if s.conn != nil {
			s.conn.Leave(document.Broken, nil)
		}
	case silence >= brokenAfter:
		s.socket.Abort()
	default:
		if silence >= pingAfter {
			s.socket.Ping()
		}
		s.schedule(silence)
	}
}

func (s *session) stopWatching() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	s.timer.Stop()
}
