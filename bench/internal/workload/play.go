package workload

import (
	"context"
	"fmt"
	"time"
)

// play sends edits on a fixed schedule, however slow the hub is, and returns when all have arrived.
func (c *crowd) play(ctx context.Context, edits int, interval time.Duration) error {
	beat, err := startMetronome(interval)
	if err != nil {
		return err
	}
	defer beat.stop()
	// A hub that stops reading would block a write for ever. Ending the run closes the socket.
	watchdog := time.AfterFunc(time.Duration(edits)*interval+patience, func() { c.end(fmt.Errorf("%w sending", errTimeout)) })
	defer watchdog.Stop()

	for range edits {
		due, err := beat.next()
		if err != nil {
			return err
		}
		doc, editor := c.nextTurn()
		c.lateness.Record(time.Since(due))
		if err := editor.write(c.nextEdit(doc, due)); err != nil {
			return err
		}
	}
	watchdog.Stop()
	return c.drain(ctx)
}

// nextTurn goes round the documents, and in each round its editors. Neighbouring
// documents begin with different editors, so that the replicas take turns too.
func (c *crowd) nextTurn() (document, *client) {
	round, index := c.scheduled/len(c.documents), c.scheduled%len(c.documents)
	c.scheduled++
	doc := c.documents[index]
	return doc, doc.clients[(round+index)%c.layout.editors]
}
