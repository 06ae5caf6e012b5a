package collabhub

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/collabhub/collabhub/bench/internal/target"
)

// direct ignores any proxy in the environment.
var direct = &http.Client{Transport: &http.Transport{}}

// A conn reads and writes without a deadline, for which the library would allocate in each call.
type conn struct {
	ws       *websocket.Conn
	receiver target.Receiver
	// seq is the latest that has arrived, and so the base of the next write.
	seq     atomic.Int64
	request []byte
}

// Dial implements target.Hub.
func (h *Hub) Dial(ctx context.Context, seat target.Seat, receiver target.Receiver) (target.Conn, error) {
	token, err := h.token(seat)
	if err != nil {
		return nil, err
	}
	ws, _, err := websocket.Dial(ctx, documentURL(seat)+"/ws", &websocket.DialOptions{ //nolint:bodyclose // the library does
		HTTPClient: direct,
		OnPingReceived: func(context.Context, []byte) bool {
			receiver.Heartbeat()
			return true
		},
	})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1)
	c := &conn{ws: ws, receiver: receiver}
	if err := ws.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"hello","token":%q}`, token)); err != nil {
		c.Close()
		return nil, fmt.Errorf("say hello: %w", err)
	}
	return c, nil
}

func (c *conn) Write(id int64, key string, value []byte) error {
	return c.sendf(`{"type":"write","id":%d,"base":%d,"ops":[{"op":"set","key":"%s","value":"%s"}]}`, id, c.seq.Load(), key, value)
}

func (c *conn) Lock(id int64, key string) error {
	return c.sendf(`{"type":"lock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) Unlock(id int64, key string) error {
	return c.sendf(`{"type":"unlock","id":%d,"keys":["%s"]}`, id, key)
}

func (c *conn) sendf(format string, args ...any) error {
	c.request = fmt.Appendf(c.request[:0], format, args...)
	return c.ws.Write(context.Background(), websocket.MessageText, c.request)
}

func (c *conn) Close() { _ = c.ws.CloseNow() }

func (c *conn) Listen() error {
	var frame bytes.Buffer
	for {
		frame.Reset()
		_, reader, err := c.ws.Reader(context.Background())
		if err == nil {
			_, err = frame.ReadFrom(reader)
		}
		if err != nil {
			return fmt.Errorf("the socket closed: %w", err)
		}
		if err := c.receive(frame.Bytes(), time.Now()); err != nil {
			return err
		}
	}
}
