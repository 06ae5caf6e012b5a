package room

import (
	"bytes"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/wire"
)

// Cursors are never stored. They travel between replicas as signals of lines,
// each a session, a space and its message. An empty signal asks the others to repeat theirs.
const maxSignalBytes = 64 << 10

type cursor struct {
	message []byte
	// These are nil if it comes from another replica, which has checked it.
	from  *Conn
	state rawjson.Value
}

func (m *mail) setCursor(session string, c cursor) {
	if m.cursors == nil {
		m.cursors = map[string]cursor{}
	}
	m.cursors[session] = c
}

// MoveCursor shows state to the others, in place of the one before.
func (c *Conn) MoveCursor(state rawjson.Value) {
	message := wire.Cursor(c.author.Session, state)
	c.room.inbox.post(func(m *mail) { m.setCursor(c.author.Session, cursor{message, c, state}) })
}

func (in *inbox) Signalled(payload []byte) {
	in.post(func(m *mail) {
		m.cursorsWanted = m.cursorsWanted || len(payload) == 0
		for line := range bytes.SplitSeq(payload, []byte{'\n'}) {
			if session, message, ok := bytes.Cut(line, []byte{' '}); ok {
				m.setCursor(string(session), cursor{message: bytes.Clone(message)})
			}
		}
	})
}

func (r *room) relayCursors(m mail) {
	if m.listening {
		r.store.Signal(r.doc, nil)
	}
	var outgoing []string
	for session, c := range m.cursors {
		local := c.from != nil
		if r.state == nil || !r.state.IsMember(session) || local && !r.attached(c.from) || bytes.Equal(c.message, r.cursors[session]) {
			continue
		}
		if local {
			if refusal := r.state.CheckCursor(session, c.state); refusal != nil {
				r.feed.Reply(&c.from.subscriber, wire.Error(nil, refusal))
				continue
			}
			outgoing = append(outgoing, session)
		}
		r.cursors[session] = c.message
		r.feed.Cursor(session, c.message)
	}
	if m.cursorsWanted || m.listening {
		outgoing = outgoing[:0]
		for session := range r.cursors {
			if r.conns[session] != nil {
				outgoing = append(outgoing, session)
			}
		}
	}
	r.signalCursors(outgoing)
}

func (r *room) signalCursors(sessions []string) {
	var payload []byte
	for i, session := range sessions {
		payload = append(append(append(append(payload, session...), ' '), r.cursors[session]...), '\n')
		if len(payload) >= maxSignalBytes || i == len(sessions)-1 {
			r.store.Signal(r.doc, payload)
			payload = nil
		}
	}
}

func (r *room) dropCursor(session string) {
	if _, shown := r.cursors[session]; shown {
		delete(r.cursors, session)
		r.feed.Cursor(session, nil)
	}
}
