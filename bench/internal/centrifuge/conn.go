package centrifuge

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/collabhub/collabhub/bench/internal/jsonscan"
	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/target"
)

// Connecting and subscribing take the first ids.
const idsTaken = 2

// heartbeat is both the server's ping and its answer.
var heartbeat = []byte("{}")

type conn struct {
	*link.Socket
	channel  string
	receiver target.Receiver
}

// Dial implements target.Hub.
func (Hub) Dial(ctx context.Context, seat target.Seat, receiver target.Receiver) (target.Conn, error) {
	socket, err := link.Dial(ctx, seat.Address+"/ws", receiver.Heartbeat,
		`{"id":1,"connect":{"name":%q}}`+"\n"+`{"id":2,"subscribe":{"channel":%q}}`, seat.User, seat.Document)
	return &conn{Socket: socket, channel: seat.Document, receiver: receiver}, err
}

func (c *conn) Write(id int64, key string, value []byte) error {
	return c.Sendf(`{"id":%d,"publish":{"channel":"%s","data":{"key":"%s","value":"%s"}}}`, id+idsTaken, c.channel, key, value)
}

func (c *conn) Lock(id int64, key string) error {
	return c.Sendf(`{"id":%d,"publish":{"channel":"%s","data":{"key":"%s"}}}`, id+idsTaken, c.channel, key)
}

func (c *conn) Unlock(id int64, key string) error { return c.Lock(id, key) }

func (c *conn) Listen() error { return c.Receive(c.receive) }

// A reply is the little that the workloads need of one line of a frame.
type reply struct {
	id, offset      int64
	value           []byte
	pushed, refused bool
}

func (r *reply) scan(s *jsonscan.Scanner) {
	for more := s.Open('{', '}'); more; more = s.Next('}') {
		switch string(s.Name()) {
		case "id":
			r.id = s.Natural()
		case "offset":
			r.offset = s.Natural()
		case "value":
			r.value = s.Quoted()
		case "pub":
			r.pushed = true
			r.scan(s)
		case "push", "data", "subscribe":
			r.scan(s)
		case "error", "unsubscribe", "disconnect":
			r.refused = true
			s.Skip()
		default:
			s.Skip()
		}
	}
}

func (c *conn) receive(frame []byte, arrived time.Time) (err error) {
	for line := range bytes.Lines(frame) {
		var r reply
		s := jsonscan.Scanner{Text: line}
		switch r.scan(&s); {
		case r.refused || !s.Finished():
			return fmt.Errorf("the hub refused, or its reply is malformed: %.300s", line)
		case r.pushed:
			err = c.receiver.Change(r.offset, r.value, arrived)
		case r.id > idsTaken:
			err = c.receiver.OK(r.id-idsTaken, arrived)
		case r.id == idsTaken:
			c.receiver.Welcome(r.offset)
			c.receiver.Ready()
		case r.id == 0:
			c.receiver.Heartbeat()
			err = c.Send(heartbeat)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
