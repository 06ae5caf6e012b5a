package room

import (
	"sync"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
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
	wake chan struct{}

	mu     sync.Mutex
	mail   mail
	closed bool
}

var _ broadcast.Watcher = (*inbox)(nil)

func (in *inbox) wakeUp() {
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func (in *inbox) post(write func(*mail)) bool {
	in.mu.Lock()
	open := !in.closed
	if open {
		write(&in.mail)
	}
	in.mu.Unlock()
	in.wakeUp()
	return open
}

func (in *inbox) take() mail {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken := in.mail
	in.mail = mail{}
	return taken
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
	in.post(func(m *mail) {
		if len(m.notices) < maxNotices {
			m.notices = append(m.notices, notice{entry, wait})
		} else {
			m.missed = true
		}
	})
}

func (in *inbox) Listening() { in.post(func(m *mail) { m.listening = true }) }

func (in *inbox) ReplicasChanged() { in.post(func(m *mail) { m.replicasChanged = true }) }

func (in *inbox) LeaseLapsed() { in.post(func(m *mail) { m.leaseLapsed = true }) }
