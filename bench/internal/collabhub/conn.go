package collabhub

import (
	"context"
	"sync/atomic"

	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/target"
)

type conn struct {
	socket atomic.Pointer[link.Socket]
	seat   target.Seat
	token  string
	// These resume the session, and belong to Listen.
	key, epoch string
	move       *move
	moving     atomic.Pointer[move]
	received   atomic.Int64
	receiver   target.Receiver
	// seq is the latest that has arrived, and so the base of the next write.
	seq atomic.Int64
}

// Dial implements target.Hub.
func (h *Hub) Dial(ctx context.Context, seat target.Seat, receiver target.Receiver) (target.Conn, error) {
	token, err := h.token(seat)
	if err != nil {
		return nil, err
	}
	c := &conn{seat: seat, token: token, receiver: receiver}
	return c, c.dial(ctx, "")
}

func (c *conn) dial(ctx context.Context, resume string) error {
	socket, err := link.Dial(ctx, documentURL(c.seat)+"/ws", c.receiver.Heartbeat, `{"type":"hello","token":%q%s}`, c.token, resume)
	if err == nil {
		c.socket.Store(socket)
	}
	return err
}

func (c *conn) Write(id int64, key string, value []byte) error {
	return c.socket.Load().Sendf(`{"type":"write","id":%d,"base":%d,"ops":[{"op":"set","key":"%s","value":"%s"}]}`, id, c.seq.Load(), key, value)
}

func (c *conn) Lock(id int64, key string) error {
	return c.socket.Load().Sendf(`{"type":"lock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) Unlock(id int64, key string) error {
	return c.socket.Load().Sendf(`{"type":"unlock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) Close() { c.socket.Load().Close() }
