package collabhub

import (
	"fmt"
	"time"

	"github.com/collabhub/collabhub/bench/internal/jsonscan"
)

// A message is the little that the workloads need of one. It points into its frame.
type message struct {
	text       []byte
	kind       []byte
	seq, id    int64
	value      []byte
	key, epoch []byte
}

// receive hands a frame's messages to the receiver.
func (c *conn) receive(frame []byte, arrived time.Time) error {
	c.received.Add(int64(len(frame)))
	s := jsonscan.Scanner{Text: frame}
	for more := s.Open('[', ']'); more; more = s.Next(']') {
		m := scanMessage(&s)
		if s.Failed {
			break
		}
		if err := c.dispatch(&m, arrived); err != nil {
			return err
		}
	}
	if !s.Finished() {
		return fmt.Errorf("a frame is malformed: %.300s", frame)
	}
	return nil
}

func scanMessage(s *jsonscan.Scanner) (m message) {
	start := s.At
	for more := s.Open('{', '}'); more; more = s.Next('}') {
		switch string(s.Name()) {
		case "type":
			m.kind = s.Quoted()
		case "key":
			m.key = s.Quoted()
		case "epoch":
			m.epoch = s.Quoted()
		case "seq":
			m.seq = s.Natural()
		case "id":
			m.id = s.Natural()
		case "set":
			for more := s.Open('{', '}'); more; more = s.Next('}') {
				s.Name()
				if s.Peek() == '"' {
					m.value = s.Quoted()
				} else {
					s.Skip()
				}
			}
		default:
			s.Skip()
		}
	}
	m.text = s.Text[start:s.At]
	return m
}

func (c *conn) dispatch(m *message, arrived time.Time) error {
	switch string(m.kind) {
	case "change":
		c.seq.Store(m.seq)
		return c.receiver.Change(m.seq, m.value, arrived)
	case "ok":
		return c.receiver.OK(m.id, arrived)
	case "welcome":
		if c.key != "" && c.key != string(m.key) {
			return fmt.Errorf("the session was not resumed: %.300s", m.text)
		}
		c.key, c.epoch = string(m.key), string(m.epoch)
		c.seq.Store(m.seq)
		c.receiver.Welcome(m.seq)
	case "ready":
		if c.receiver.Ready(); c.move != nil {
			close(c.move.done)
		}
	case "error":
		return fmt.Errorf("the hub refused: %.300s", m.text)
	}
	return nil
}
