package fanout

import (
	"bytes"
	"slices"
	"time"
)

const (
	// Waiting this long for each client keeps a document to about a tenth of a core.
	holdPerClient = 90 * time.Microsecond
	maxHold       = 10 * time.Millisecond
	// Timers are too coarse for anything shorter.
	minHold = time.Millisecond
	// Writing to so few costs the room less than handing the work on.
	inlineClients = 8
	maxRunBytes   = 60 << 10
)

// holdOver runs on the timer's goroutine.
func (f *Feed) holdOver() {
	f.mu.Lock()
	busy := f.running
	f.running = true
	// An event that does nothing makes sure of one more pass.
	f.events = append(f.events, event{kind: cursorEvent})
	f.mu.Unlock()
	if !busy {
		f.Run()
	}
}

// Run delivers until nothing is left.
func (f *Feed) Run() {
	for {
		f.mu.Lock()
		events := f.events
		if len(events) == 0 {
			f.running = false
			f.idle.Broadcast()
			f.mu.Unlock()
			return
		}
		f.events = f.spare
		f.mu.Unlock()

		f.deliver(events)
		f.spare = reuse(events)
	}
}

func (f *Feed) deliver(events []event) {
	for i := range events {
		f.handle(&events[i])
	}
	f.sendWhatIsDue()
}

func (f *Feed) handle(e *event) {
	s := e.subscriber
	switch e.kind {
	case changeEvent:
		f.changes = append(f.changes, e.message)
	case cursorEvent:
		f.setCursor(e.session, e.message)
	case paceEvent:
		f.lastRound = f.lastRound.Add(e.wait - f.holdLeft())
	case replyEvent:
		if s.replies = append(s.replies, e.message); len(s.replies) == 1 {
			f.answered = append(f.answered, s)
		}
	case attachEvent:
		s.index, s.sent = len(f.subscribers), len(f.changes)
		f.subscribers = append(f.subscribers, s)
		s.Sink.Stream(e.prologue)
		e.then()
	case detachEvent:
		f.send(s, nil)
		last := len(f.subscribers) - 1
		f.subscribers[last].index = s.index
		f.subscribers[s.index] = f.subscribers[last]
		f.subscribers = slices.Delete(f.subscribers, last, last+1)
		e.then()
	}
}

func (f *Feed) setCursor(session string, message []byte) {
	if message == nil {
		delete(f.cursors, session)
		return
	}
	if f.cursors == nil {
		f.cursors = map[string][]byte{}
	}
	f.cursors[session] = message
}

func (f *Feed) sendWhatIsDue() {
	waiting := len(f.changes)+len(f.cursors) > 0
	hold := f.holdLeft()
	if waiting && hold <= 0 {
		f.sendRound()
	}
	f.sendReplies()
	if waiting && hold > 0 {
		if f.timer == nil {
			f.timer = time.AfterFunc(hold, f.holdOver)
		} else {
			f.timer.Reset(hold)
		}
	}
}

func (f *Feed) holdLeft() time.Duration {
	hold := min(time.Duration(len(f.subscribers))*holdPerClient, maxHold)
	if hold < minHold {
		return 0
	}
	return hold - time.Since(f.lastRound)
}

type cursor struct {
	session string
	message []byte
}

// sendRound brings everyone up to date, beginning with those who wait for an answer.
func (f *Feed) sendRound() {
	f.lastRound = time.Now()
	var cursors []cursor
	for session, message := range f.cursors {
		cursors = append(cursors, cursor{session, message})
	}
	f.sendReplies()
	var run [][]byte
	if len(f.subscribers) > inlineClients && len(f.changes) > 1 && len(cursors) == 0 {
		run = joined(f.changes)
	}
	for _, s := range f.subscribers {
		if run != nil && s.sent == 0 {
			s.Sink.Send(run)
		} else {
			f.send(s, cursors)
		}
		s.sent = 0
	}
	f.changes, f.cursors, f.frame = reuse(f.changes), nil, reuse(f.frame)
}

// joined returns messages as one run, which is quicker to copy for each client, unless they are large.
func joined(messages [][]byte) [][]byte {
	size := 0
	for _, m := range messages {
		if size += len(m); size > maxRunBytes {
			return nil
		}
	}
	return [][]byte{bytes.Join(messages, []byte{','})}
}

func (f *Feed) sendReplies() {
	for _, s := range f.answered {
		if len(s.replies) > 0 {
			f.send(s, nil)
		}
	}
	f.answered = reuse(f.answered)
}

func (f *Feed) send(s *Subscriber, cursors []cursor) {
	frame := f.changes[s.sent:]
	if len(s.replies)+len(cursors) > 0 {
		frame = append(append(f.frame[:0], frame...), s.replies...)
		for _, c := range cursors {
			if c.session != s.Session {
				frame = append(frame, c.message)
			}
		}
		f.frame = frame
	}
	if len(frame) > 0 {
		s.Sink.Send(frame)
	}
	s.sent, s.replies = len(f.changes), nil
}

// reuse empties a slice, keeping its memory unless a burst has made that large.
func reuse[T any](s []T) []T {
	if cap(s) > 256 {
		return nil
	}
	clear(s[:cap(s)])
	return s[:0]
}
