package room

import (
	"sync"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/worker"
)

// maxNotices bounds what piles up for a busy room. It reads the rest from the log.
const maxNotices = 1024

// A call is a request or a read, waiting for its room.
type call struct {
	// request has no Action in a read.
	request     document.Request
	content     Content
	evenDeleted bool
	urgent      bool // opens a room whatever the budget
	size        int
	growth      int      // what the budget has set aside for it
	conn        *Conn    // set for a session's numbered request
	joining     *joining // set for a join
	// passing lets the room go at once if nobody is in it.
	passing bool
	// done runs in the room. The state is only usable if there is no refusal.
	done func(*document.State, document.Result)
}

// A notice is a commit, as the fast path announced it.
type notice struct {
	entry broadcast.Entry
	wait  time.Duration
}

// mail is all that has arrived since the room last looked.
type mail struct {
	calls   []*call
	notices []notice
	cursors map[string]cursor // by session; the latest wins

	listening       bool
	missed          bool
	replicasChanged bool
	leaseLapsed     bool
	cursorsWanted   bool
}

// An inbox is how other goroutines reach a room. Nothing in it blocks.
type inbox struct {
	workers *worker.Pool
	room    worker.Job

	mu                     sync.Mutex
	mail                   mail
	fresh, running, closed bool
	// own is the id of the batch that the room is committing, or has just stored.
	own string
}

var _ broadcast.Watcher = (*inbox)(nil)

func (in *inbox) wakeUp() { in.post(func(*mail) {}) }

func (in *inbox) post(write func(*mail)) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed {
		write(&in.mail)
		in.start()
	}
	return !in.closed
}

func (in *inbox) start() {
	if in.fresh = true; !in.running {
		in.running = true
		in.workers.Go(in.room)
	}
}

// take returns the mail. If nothing has happened, the room must stop running.
func (in *inbox) take() (taken mail, happened bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken, happened = in.mail, in.fresh
	in.mail, in.fresh, in.running = mail{}, false, happened
	return taken, happened
}

func (in *inbox) expect(id string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.own = id
}

func (in *inbox) closeIfEmpty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = len(in.mail.calls) == 0
	return in.closed
}

// push reports false if the room has gone.
func (in *inbox) push(c *call) bool {
	return in.post(func(m *mail) { m.calls = append(m.calls, c) })
}

func (in *inbox) Committed(entry broadcast.Entry, wait time.Duration) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.closed || entry.ID == in.own:
		return
	case len(in.mail.notices) < maxNotices:
		in.mail.notices = append(in.mail.notices, notice{entry, wait})
	default:
		in.mail.missed = true
	}
	in.start()
}

func (in *inbox) Listening() { in.post(func(m *mail) { m.listening = true }) }

func (in *inbox) ReplicasChanged() { in.post(func(m *mail) { m.replicasChanged = true }) }

func (in *inbox) LeaseLapsed() { in.post(func(m *mail) { m.leaseLapsed = true }) }
