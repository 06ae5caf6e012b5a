package workload

import (
	"fmt"
	"time"

	"github.com/collabhub/collabhub/bench/internal/check"
	"github.com/collabhub/collabhub/bench/internal/target"
)

// A client is one connection, and the target.Receiver that checks and times what arrives on it.
type client struct {
	crowd   *crowd
	seat    target.Seat
	checker *check.Client
	conn    target.Conn
	ready   chan struct{}
	// answered holds the time of an answer for whoever waits, and drops the rest.
	answered chan time.Time

	// These belong to the listening goroutine.
	isReady, wasPinged bool
}

func (c *client) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s in %s: %w", c.seat.User, c.seat.Document, err)
}

// nextRequest returns the id of a request that is about to be sent.
func (c *client) nextRequest() int64 {
	c.crowd.owed.Add(1)
	return c.checker.NextRequest()
}

// write sets the client's own key, so that nothing conflicts.
func (c *client) write(value []byte) error {
	return c.blame(c.conn.Write(c.nextRequest(), c.seat.User, value))
}

func (c *client) Welcome(seq int64) { c.checker.Start(seq) }

func (c *client) Ready() {
	if !c.isReady {
		c.isReady = true
		close(c.ready)
	}
}

func (c *client) Change(seq int64, value []byte, arrived time.Time) error {
	if err := c.checker.Change(seq); err != nil || value == nil {
		return err
	}
	stamp, err := parseStamp(value)
	if err != nil {
		return err
	}
	if err := c.checker.Edit(stamp.edit); err != nil {
		return err
	}
	c.crowd.latency.Record(arrived.Sub(c.crowd.began) - stamp.due)
	c.crowd.owed.Add(-1)
	return nil
}

func (c *client) OK(id int64, arrived time.Time) error {
	if err := c.checker.OK(id); err != nil {
		return err
	}
	c.crowd.owed.Add(-1)
	select {
	case c.answered <- arrived:
	default:
	}
	return nil
}

func (c *client) Heartbeat() {
	if !c.wasPinged {
		c.wasPinged = true
		c.crowd.unpinged.Add(-1)
	}
}
