package collabhub

import (
	"fmt"
	"time"
)

// A message is the little that the workloads need of one. It points into its frame.
type message struct {
	text    []byte
	kind    []byte
	seq, id int64
	value   []byte
	values  int
}

// receive hands a frame's messages to the receiver.
func (c *conn) receive(frame []byte, arrived time.Time) error {
	s := scanner{text: frame}
	for more := s.open('[', ']'); more; more = s.next(']') {
		m := scanMessage(&s)
		if s.failed {
			break
		}
		if err := c.dispatch(&m, arrived); err != nil {
			return err
		}
	}
	if !s.finished() {
		return fmt.Errorf("a frame is malformed: %.300s", frame)
	}
	return nil
}

func scanMessage(s *scanner) (m message) {
	start := s.at
	for more := s.open('{', '}'); more; more = s.next('}') {
		switch string(s.name()) {
		case "type":
			m.kind = s.quoted()
		case "seq":
			m.seq = s.natural()
		case "id":
			m.id = s.natural()
		case "set":
			for more := s.open('{', '}'); more; more = s.next('}') {
				s.name()
				m.value = s.quoted()
				m.values++
			}
		default:
			s.skip()
		}
	}
	m.text = s.text[start:s.at]
	return m
}

func (c *conn) dispatch(m *message, arrived time.Time) error {
	switch string(m.kind) {
	case "change":
		if m.values > 1 {
			return fmt.Errorf("a change holds more than one edit: %.300s", m.text)
		}
		c.seq.Store(m.seq)
		return c.receiver.Change(m.seq, m.value, arrived)
	case "ok":
		return c.receiver.OK(m.id, arrived)
	case "welcome":
		c.seq.Store(m.seq)
		c.receiver.Welcome(m.seq)
	case "ready":
		c.receiver.Ready()
	case "error":
		return fmt.Errorf("the hub refused: %.300s", m.text)
	}
	return nil
}
