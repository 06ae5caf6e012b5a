// Package poll waits for many sockets without a goroutine for each, and makes
// system calls that never block without the scheduler's bookkeeping, which
// costs more than they do. It is all of the hub that differs between systems:
// on any but Linux it declines every connection, and callers use Go's own.
package poll

import (
	"errors"
	"net"
	"time"

	"github.com/collabhub/collabhub/internal/worker"
)

// ErrWouldBlock means that there is nothing to read yet.
var ErrWouldBlock = errors.New("nothing to read yet")

// A Conn is a connection that can also be used without blocking. Its deadlines can only be brought forward.
type Conn interface {
	net.Conn
	// ReadOrWait reads what is there. If that is nothing, it returns ErrWouldBlock,
	// and runs a job once there may be something, or reading has ended.
	ReadOrWait(p []byte, then worker.Job) (int, error)
	// TryWrite returns how many bytes went out at once. Any error comes again with Write.
	TryWrite(p []byte) int
}

// While many different sockets are sending, they are read only at intervals, so that
// their requests share wake-ups, commits and fsyncs. A few clients are never kept
// waiting, however fast they send: each may be waiting for its last answer.
const (
	gatherFor    = 3500 * time.Microsecond
	crowdSockets = 24
	crowdPeriod  = 50 * time.Millisecond
)

// A census tells whether a crowd is sending.
type census struct {
	period     uint32
	began      time.Time
	sockets    int
	wasCrowded bool
}

func (c *census) advance(now time.Time) {
	if elapsed := now.Sub(c.began); elapsed >= crowdPeriod {
		*c = census{period: c.period + 1, began: now, wasCrowded: c.sockets >= crowdSockets && elapsed < 2*crowdPeriod}
	}
}

// count notes a socket, which remembers the period in which it was last counted.
func (c *census) count(counted *uint32) {
	if *counted != c.period {
		*counted = c.period
		c.sockets++
	}
}

func (c *census) crowded() bool { return c.wasCrowded }
