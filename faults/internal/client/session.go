package client

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/coder/websocket"

	"github.com/collabhub/collabhub/faults/internal/history"
)

const (
	closeWillResume = 4000
	closeSuperseded = 4409
)

// A Session is a user's stay in a document. It resumes on any replica, and sends unanswered requests again.
type Session struct {
	*User
	ID string

	key, epoch string
	// state is nil until the first snapshot is whole, and loading is the one that is arriving.
	state, loading *history.State
	stream         *history.Stream
	lastID         int64
	pending        []*history.Op

	conn  *connection
	ready bool
	// strayHellos counts those that were given up on. Each may still arrive, and take the session from a later one.
	strayHellos int
	// These are nil unless the session waits for something.
	overdue, resend <-chan time.Time
}

// Session returns one that joins when it is first used.
func (u *User) Session() *Session { return &Session{User: u} }

// Seq returns the last change that the session has.
func (s *Session) Seq() int64 {
	if s.state == nil {
		return 0
	}
	return s.state.Seq
}

// Do sends requests together, and reports whether the last was acknowledged before ctx ended.
func (s *Session) Do(ctx context.Context, requests ...history.Request) bool {
	if !s.Reach(ctx, 0) {
		return false
	}
	var op *history.Op
	for _, request := range requests {
		s.lastID++
		request.ID = s.lastID
		op = s.Doc.Begin(history.Author{User: s.Name, Session: s.ID}, request)
		s.pending = append(s.pending, op)
		s.send(op)
	}
	s.watch()
	return s.until(ctx, func() bool { return len(s.pending) == 0 }) && op.Succeeded()
}

// Reach reports whether the session was connected and had a change before ctx ended.
func (s *Session) Reach(ctx context.Context, seq int64) bool {
	return s.until(ctx, func() bool { return s.ready && s.Seq() >= seq })
}

// Idle follows the document for a while.
func (s *Session) Idle(ctx context.Context, d time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	s.until(ctx, func() bool { return false })
}

// Leave ends the session with a close frame.
func (s *Session) Leave() { s.quit(websocket.StatusNormalClosure) }

// Vanish ends the session as a crashed browser does.
func (s *Session) Vanish() { s.quit(0) }

func (s *Session) quit(code websocket.StatusCode) {
	if s.state != nil {
		s.Doc.See(s.Name, s.state)
	}
	s.disconnect(code)
}

func (s *Session) until(ctx context.Context, done func() bool) bool {
	for !done() {
		if ctx.Err() != nil {
			return false
		}
		if s.conn == nil {
			s.connect(ctx)
			continue
		}
		select {
		case frame, open := <-s.conn.frames:
			if open {
				s.receiveFrame(frame)
			} else {
				s.closed(ctx)
			}
		case <-s.resend:
			s.sendPending()
		case <-s.overdue:
			s.disconnect(0)
		case <-ctx.Done():
		}
	}
	return true
}

func (s *Session) connect(ctx context.Context) {
	conn, err := dial(s.url()+"/ws", s.About(s.hub.Patience))
	if err != nil {
		s.backOff(ctx)
		return
	}
	hello := map[string]any{"type": "hello", "token": s.token}
	if s.key != "" {
		resume := map[string]any{"key": s.key, "epoch": s.epoch}
		if s.state != nil {
			resume["seq"] = s.state.Seq
		}
		hello["resume"] = resume
	}
	s.conn = conn
	s.conn.send(hello)
	s.watch()
}

// watch starts the wait for what the hub owes anew.
func (s *Session) watch() {
	if s.overdue = nil; !s.ready || len(s.pending) > 0 {
		s.overdue = time.After(s.About(s.hub.Patience))
	}
}

func (s *Session) disconnect(code websocket.StatusCode) {
	if s.conn != nil {
		s.conn.end(code)
		if !s.ready {
			s.strayHellos++
		}
	}
	s.conn, s.ready, s.loading, s.overdue, s.resend = nil, false, nil, nil, nil
}

func (s *Session) closed(ctx context.Context) {
	code := s.conn.closeCode
	s.disconnect(0)
	switch code {
	case websocket.StatusServiceRestart:
		return
	case -1, websocket.StatusTryAgainLater:
	case closeSuperseded:
		if s.strayHellos--; s.strayHellos < 0 {
			s.Doc.Complain("%s was superseded by nobody", s.Name)
		}
	default:
		s.Doc.Complain("%s was closed with %d", s.Name, code)
	}
	s.backOff(ctx)
}

func (s *Session) send(op *history.Op) {
	op.Sends++
	s.conn.send(op.Request)
}

func (s *Session) sendPending() {
	s.resend = nil
	for _, op := range s.pending {
		s.send(op)
	}
}

func (s *Session) receiveFrame(frame []byte) {
	var messages []json.RawMessage
	err := json.Unmarshal(frame, &messages)
	for i := 0; i < len(messages) && err == nil; i++ {
		var m history.Message
		if err = json.Unmarshal(messages[i], &m); err == nil {
			s.receive(m, messages[i])
		}
	}
	if err != nil {
		s.Doc.Complain("%s cannot read %.200s: %v", s.Name, frame, err)
	}
}

func (s *Session) receive(m history.Message, raw []byte) {
	if s.loading != nil && (m.Type == "change" || m.Type == "ready") {
		s.state, s.loading, s.epoch = s.loading, nil, s.stream.Epoch
		s.Doc.See(s.Name, s.state)
	}
	switch m.Type {
	case "welcome":
		s.welcome(m)
	case "parts":
		s.loading.Load(m.Parts)
	case "change":
		s.Doc.Deliver(s.stream, m, raw)
		s.state.Apply(m)
	case "ready":
		s.ready = true
		s.sendPending()
		s.watch()
	case "ok", "error":
		s.answer(m)
	}
}

func (s *Session) welcome(m history.Message) {
	// Without a state, the session had nothing to lose.
	refused := s.state != nil && !m.Resumed
	if refused {
		s.pending = nil
	}
	s.ID, s.key = m.Session, m.Key
	s.Doc.SeeEpoch(m.Epoch)
	s.stream = s.Doc.Open(history.Stream{User: s.Name, Had: s.Seq(), From: m.Seq, Snapshot: m.Snapshot, Previous: s.stream, Refused: refused, Epoch: m.Epoch})
	if m.Snapshot {
		s.loading = history.NewState(m)
	} else {
		s.epoch = m.Epoch
	}
	if refused {
		s.state = nil
	}
}

func (s *Session) answer(m history.Message) {
	i := slices.IndexFunc(s.pending, func(op *history.Op) bool { return op.Request.ID == m.ID })
	switch {
	case i < 0: // a goodbye, or the second answer to what was sent twice
	case m.Code != "unavailable":
		op := s.pending[i]
		op.Answer, op.Return, op.Reached = &m, history.Now(), s.Seq()
		s.pending = slices.Delete(s.pending, i, i+1)
		s.watch()
	case s.resend == nil:
		s.resend = time.After(s.About(200 * time.Millisecond))
	}
}
