package session

import (
	"context"
	"iter"
	"time"

	"golang.org/x/time/rate"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/wire"
)

// maxIdleReplies bounds the pongs and errors that one frame earns for messages without an id.
const maxIdleReplies = 64

func (s *session) handleFrame(messages iter.Seq[wire.Message]) {
	var cursor rawjson.Value
	chatter := 0
	for m := range messages {
		switch {
		case m.ID != nil:
			if !s.request(m) {
				return
			}
		case m.Type == wire.TypeCursor && m.Refusal == nil:
			cursor = m.Cursor
		case chatter < maxIdleReplies:
			chatter++
			s.send(idleReply(m))
		}
	}
	if cursor != nil {
		s.conn.MoveCursor(cursor)
	}
	if cursor != nil || chatter > 0 {
		s.pace()
	}
}

func idleReply(m wire.Message) []byte {
	switch {
	case m.Refusal != nil:
		return wire.Error(nil, m.Refusal)
	case m.Type == wire.TypePing:
		return wire.Pong
	}
	return wire.Error(nil, document.Refuse(document.Invalid, `only the first message is a hello; use "token" for a fresh token`))
}

// limiter makes one on first use, which a client that only listens never has.
func (s *session) limiter(field **rate.Limiter) *rate.Limiter {
	if *field == nil {
		*field = rate.NewLimiter(rate.Limit(s.server.Limits.Rate), s.server.Limits.Rate)
	}
	return *field
}

func (s *session) pace() { time.Sleep(s.limiter(&s.chatter).Reserve().Delay()) }

// request reports false if the rest of the frame is a flood from a client that has gone.
func (s *session) request(m wire.Message) bool {
	switch {
	case !s.limiter(&s.requests).Allow():
		refusal := document.Refuse(document.RateLimited, "a session may send %d requests a second", s.server.Limits.Rate).Past(document.RateLimit)
		s.submit(*m.ID, document.Rejected{Refusal: refusal, Action: m.Action}, 0, nil)
		s.pace() // a refusal is stored too
		return !s.socket.Ended()
	case m.Refusal != nil:
		s.submit(*m.ID, document.Rejected{Refusal: m.Refusal}, 0, nil)
	case m.Type == wire.TypeToken:
		s.refresh(m)
	default:
		s.submit(*m.ID, m.Action, m.Size, nil)
	}
	return true
}

// submit waits for room in the window, and passes the request on. The room calls answered, if there is one.
func (s *session) submit(id int64, action document.Action, size int, answered func(document.Result)) {
	claim, maxBytes := s.claim, unclaimedBytes
	if claim != nil {
		maxBytes = s.server.Limits.MessageBytes
	}
	s.window.enter(size, maxBytes)
	claim.Retain()
	s.conn.Submit(id, action, size, func(result document.Result) {
		if answered != nil {
			answered(result)
		}
		claim.Release()
		s.window.leave(size)
	})
}

// refresh takes a new token.
func (s *session) refresh(m wire.Message) {
	identity, refusal := s.server.Verifier.Verify(context.Background(), m.Token)
	if refusal != nil && refusal.Code == document.Unavailable {
		// A refusal is remembered, and this one would make the client send the same request for ever.
		refusal = document.Refuse(document.Unauthorized, "the token cannot be checked just now; try again")
	}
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
	s.submit(*m.ID, document.Reauthorize{Name: identity.Name, Role: role, Issued: identity.Issued()}, 0, func(result document.Result) {
		// A token's expiry counts only together with its role.
		if result.Session.Role == role {
			s.setExpiry(identity.Expires)
		}
	})
}
