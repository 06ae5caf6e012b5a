// Package fanout delivers one document's messages to its clients on this replica.
//
// Every client gets the same bytes in the same order. A quiet document's
// messages go out at once; a busy, crowded one's are gathered into fewer frames,
// because a system call for each client is most of what delivery costs.
package fanout

import (
	"iter"
	"sync"
	"time"

	"github.com/collabhub/collabhub/internal/worker"
)

// A Sink is a client's connection. Its methods must not block.
type Sink interface {
	// Send keeps the messages, but not the slice.
	Send(messages [][]byte)
	Stream(messages iter.Seq[[]byte])
}

// A Subscriber is one client of a feed.
type Subscriber struct {
	Session string
	Sink    Sink

	index int // in Feed.subscribers
	// sent counts the feed's waiting changes that it has had, or that came before it.
	sent    int
	replies [][]byte
}

// A Feed queues what it is given until Flush, and then delivers it: at once to a
// few clients, and to more on another goroutine. One goroutine calls its methods.
type Feed struct {
	workers *worker.Pool
	staged  []event

	mu      sync.Mutex
	events  []event
	running bool
	idle    sync.Cond

	// The rest belongs to the delivering goroutine.
	subscribers []*Subscriber
	changes     [][]byte
	cursors     map[string][]byte
	answered    []*Subscriber
	lastRound   time.Time
	timer       *time.Timer
	spare       []event
	frame       [][]byte
}

type event struct {
	kind       eventKind
	subscriber *Subscriber
	session    string
	message    []byte
	prologue   iter.Seq[[]byte]
	then       func()
	wait       time.Duration
}

type eventKind int

const (
	changeEvent eventKind = iota
	cursorEvent
	replyEvent
	attachEvent
	detachEvent
	paceEvent
)

// New returns a feed with no subscribers.
func New(workers *worker.Pool) *Feed {
	f := &Feed{workers: workers}
	f.idle.L = &f.mu
	return f
}

// Change queues a message for everyone.
func (f *Feed) Change(message []byte) {
	f.staged = append(f.staged, event{kind: changeEvent, message: message})
}

// Cursor queues a message for everyone but its session, replacing any of that
// session's that is still waiting. A nil message only withdraws that one.
func (f *Feed) Cursor(session string, message []byte) {
	f.staged = append(f.staged, event{kind: cursorEvent, session: session, message: message})
}

// Reply queues a message for one subscriber, after the changes so far. It is never held back.
func (f *Feed) Reply(s *Subscriber, message []byte) {
	f.staged = append(f.staged, event{kind: replyEvent, subscriber: s, message: message})
}

// Attach sends a subscriber its prologue, calls then, and goes on with all that is queued from now on.
func (f *Feed) Attach(s *Subscriber, prologue iter.Seq[[]byte], then func()) {
	f.staged = append(f.staged, event{kind: attachEvent, subscriber: s, prologue: prologue, then: then})
}

// Detach sends an attached subscriber what it is owed, and calls then.
func (f *Feed) Detach(s *Subscriber, then func()) {
	f.staged = append(f.staged, event{kind: detachEvent, subscriber: s, then: then})
}

// SendIn has the changes that are being held go out after so long.
func (f *Feed) SendIn(wait time.Duration) {
	f.staged = append(f.staged, event{kind: paceEvent, wait: wait})
}

// Flush starts the delivery of what is queued.
func (f *Feed) Flush() {
	if len(f.staged) == 0 {
		return
	}
	f.mu.Lock()
	busy := f.running
	inline := !busy && len(f.subscribers) <= inlineClients
	if f.running = true; !inline {
		f.events = append(f.events, f.staged...)
	}
	f.mu.Unlock()
	if inline {
		f.deliver(f.staged)
		f.Run()
	} else if !busy {
		f.workers.Go(f)
	}
	f.staged = reuse(f.staged)
}

// Wait returns when all that was flushed has been handled.
func (f *Feed) Wait() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.running {
		f.idle.Wait()
	}
}
