package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/bench/internal/check"
	"github.com/collabhub/collabhub/bench/internal/histogram"
	"github.com/collabhub/collabhub/bench/internal/target"
)

const joinsAtOnce = 32

var errFinished = errors.New("the run is finished")

// A layout says how many clients each document has. The first of them are its editors.
type layout struct{ documents, clients, editors int }

type document struct {
	checker *check.Document
	clients []*client
}

// A crowd is all the clients of a run.
type crowd struct {
	layout    layout
	documents []document
	clients   []*client
	began     time.Time
	listeners sync.WaitGroup
	// end stops the run. The first cause stands, so the sockets that close afterwards are no fault.
	end context.CancelCauseFunc

	// scheduled counts the edits that play has sent.
	scheduled int
	// latency has one sample for each delivery, and lateness one for each edit sent.
	latency, lateness histogram.Histogram
	// owed counts the deliveries and answers that have yet to arrive.
	owed     atomic.Int64
	unpinged atomic.Int64
}

// newCrowd spreads each document's clients over the replicas. The documents share the edits evenly.
func newCrowd(rig Rig, l layout, edits int) *crowd {
	c := &crowd{layout: l, began: time.Now()}
	for d := range l.documents {
		doc := document{checker: check.NewDocument(edits/l.documents + 1)}
		for i := range l.clients {
			doc.clients = append(doc.clients, &client{
				crowd: c, checker: doc.checker.NewClient(), ready: make(chan struct{}), answered: make(chan time.Time, 1),
				seat: target.Seat{
					Address:  rig.Replicas[i%len(rig.Replicas)].Address,
					Document: fmt.Sprint("doc", d), User: fmt.Sprint("user", d*l.clients+i), Editor: i < l.editors,
				},
			})
		}
		c.documents, c.clients = append(c.documents, doc), append(c.clients, doc.clients...)
	}
	c.unpinged.Store(int64(len(c.clients)))
	return c
}

// run joins, calls act, and disconnects. It fails if any check does, which also ends act's context.
func (c *crowd) run(ctx context.Context, hub target.Hub, act func(context.Context) ([]Figure, error)) ([]Figure, error) {
	ctx, c.end = context.WithCancelCause(ctx)
	var figures []Figure
	err := c.join(ctx, hub)
	if err == nil {
		figures, err = act(ctx)
	}
	if err == nil {
		err = sleep(ctx, lingerTime)
	}
	c.end(cmp.Or(err, errFinished))
	c.listeners.Wait()

	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errTimeout):
		return nil, errors.Join(cause, c.firstDebt())
	case !errors.Is(cause, errFinished):
		return nil, cause
	}
	if err := c.firstDebt(); err != nil {
		return nil, err
	}
	return figures, nil
}

// join connects the clients for as long as ctx lasts.
func (c *crowd) join(ctx context.Context, hub target.Hub) error {
	var joins errgroup.Group
	joins.SetLimit(joinsAtOnce)
	for _, client := range c.clients {
		joins.Go(func() error {
			err := client.blame(c.connect(ctx, hub, client))
			if err != nil {
				c.end(err)
			}
			return err
		})
	}
	return joins.Wait()
}

func (c *crowd) connect(ctx context.Context, hub target.Hub, client *client) error {
	joining, cancel := withPatience(ctx, "joining")
	defer cancel()
	conn, err := hub.Dial(joining, client.seat, client)
	if err != nil {
		return fmt.Errorf("connect: %w", err)
	}
	client.conn = conn
	context.AfterFunc(ctx, conn.Close)
	c.listeners.Go(func() { c.end(client.blame(conn.Listen())) })
	select {
	case <-client.ready:
		return nil
	case <-joining.Done():
		return context.Cause(joining)
	}
}

// nextEdit returns the value of an edit that is about to be sent.
func (c *crowd) nextEdit(doc document, due time.Time) []byte {
	c.owed.Add(int64(len(doc.clients)))
	return stamp{doc.checker.NextEdit(), due.Sub(c.began)}.value()
}

// drain returns when every edit has been delivered and every request answered.
func (c *crowd) drain(ctx context.Context) error {
	return awaitZero(ctx, &c.owed, "deliveries and answers")
}

// firstDebt names something that never arrived. Nobody may be listening.
func (c *crowd) firstDebt() error {
	for _, client := range c.clients {
		if err := client.checker.Finish(); err != nil {
			return client.blame(err)
		}
	}
	return nil
}
