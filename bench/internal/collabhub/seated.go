package collabhub

import (
	"context"
	"fmt"

	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/target"
)

var (
	_ target.Collaborative = (*Hub)(nil)
	_ target.Seated        = (*conn)(nil)
)

// Paste implements target.Collaborative.
func (h *Hub) Paste(ctx context.Context, seat target.Seat, parts int) error {
	token, err := h.token(seat)
	if err != nil {
		return err
	}
	body := []byte(`{"base":0,"ops":[`)
	for i := range parts {
		body = fmt.Appendf(body, `{"op":"set","key":"pasted%d","value":%d},`, i, i)
	}
	api := link.NewAPI(documentURL(seat), token)
	defer api.Close()
	_, err = api.Post(ctx, "/write", append(body[:len(body)-1], "]}"...))
	return err
}

func (c *conn) MoveCursor(position int) error {
	return c.socket.Load().Send(fmt.Appendf(nil, `{"type":"cursor","state":{"row":%d,"column":7}}`, position))
}

func (c *conn) Received() int64 { return c.received.Load() }

// Resume has Listen do the work, as only that knows where the client has got to.
func (c *conn) Resume(ctx context.Context, address string) error {
	m := &move{ctx: ctx, address: address, done: make(chan struct{})}
	c.moving.Store(m)
	c.Close()
	select {
	case <-m.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type move struct {
	ctx     context.Context
	address string
	done    chan struct{}
}

func (c *conn) Listen() error {
	for {
		err := c.socket.Load().Receive(c.receive)
		if c.move = c.moving.Swap(nil); c.move == nil {
			return err
		}
		c.seat.Address = c.move.address
		if err := c.dial(c.move.ctx, fmt.Sprintf(`,"resume":{"key":%q,"epoch":%q,"seq":%d}`, c.key, c.epoch, c.seq.Load())); err != nil {
			return err
		}
		context.AfterFunc(c.move.ctx, c.Close)
	}
}
