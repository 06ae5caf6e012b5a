package collabhub

import (
	"context"
	"sync/atomic"

	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/target"
)

type conn struct {
	*link.Socket
	receiver target.Receiver
	// seq is the latest that has arrived, and so the base of the next write.
	seq atomic.Int64
}

// Dial implements target.Hub.
func (h *Hub) Dial(ctx context.Context, seat target.Seat, receiver target.Receiver) (target.Conn, error) {
	token, err := h.token(seat)
	if err != nil {
		return nil, err
	}
	socket, err := link.Dial(ctx, documentURL(seat)+"/ws", receiver.Heartbeat, `{"type":"hello","token":%q}`, token)
	return &conn{Socket: socket, receiver: receiver}, err
}

func (c *conn) Write(id int64, key string, value []byte) error {
	return c.Sendf(`{"type":"write","id":%d,"base":%d,"ops":[{"op":"set","key":"%s","value":"%s"}]}`, id, c.seq.Load(), key, value)
}

func (c *conn) Lock(id int64, key string) error {
	return c.Sendf(`{"type":"lock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) Unlock(id int64, key string) error {
	return c.Sendf(`{"type":"unlock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) Listen() error { return c.Receive(c.receive) }
