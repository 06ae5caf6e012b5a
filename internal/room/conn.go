package room

import (
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/fanout"
	"github.com/collabhub/collabhub/internal/wire"
)

// A Client is the far end of a Conn. Its methods must not block.
type Client interface {
	fanout.Sink
	// Close is called once, after the last message. Without a goodbye, the client has gone already.
	Close(goodbye *wire.Goodbye)
}

// A Conn is one socket's place in a room. Any goroutine may call it.
type Conn struct {
	room       *room
	client     Client
	author     document.Author
	subscriber fanout.Subscriber

	// After "unavailable", nothing later than the request resendFrom is decided
	// until that one comes again. It belongs to the room.
	resendFrom *int64
}

// Submit decides a request and sends its reply. It then calls answered, which must not block.
func (c *Conn) Submit(id int64, action document.Action, size int, answered func(document.Result)) {
	request := document.Request{Author: c.author, ID: id, Action: action}
	done := func(_ *document.State, result document.Result) {
		c.room.reply(c, id, result)
		answered(result)
	}
	if !c.room.inbox.push(&call{request: request, size: size, conn: c, done: done}) {
		answered(document.Result{Stale: true})
	}
}

// Leave ends the connection after the requests before it, and then closes the client.
func (c *Conn) Leave(as document.Status, goodbye *wire.Goodbye) {
	request := document.Request{Author: c.author, Action: document.Leave{As: as}}
	c.room.inbox.push(&call{request: request, done: func(*document.State, document.Result) { c.room.detach(c, goodbye) }})
}

func (r *room) attached(c *Conn) bool { return r.conns[c.author.Session] == c }

func (r *room) enqueue(c *call) {
	if conn := c.conn; conn != nil && conn.resendFrom != nil {
		if c.request.ID > *conn.resendFrom {
			r.finish(c, document.Result{Refusal: unavailable()})
			return
		}
		conn.resendFrom = nil
	}
	r.share.idleSince.Store(0)
	if !r.promise(c) {
		if c.conn == nil {
			r.finish(c, document.Result{Refusal: overBudget(document.Unavailable)})
			return
		}
		// "Unavailable" would hold up the session's later requests, also those that free memory.
		c.request.Action = document.Rejected{Refusal: overBudget(document.RateLimited)}
	}
	r.waiting = append(r.waiting, c)
}

func (r *room) finish(c *call, result document.Result) {
	r.share.promised -= c.growth
	if c.passing {
		r.share.evicted.Store(true)
	}
	c.done(r.state, result)
}

func (r *room) reply(c *Conn, id int64, result document.Result) {
	if result.Stale || !r.attached(c) {
		return
	}
	r.metrics.SocketRequests.Count(result.Refusal)
	unknown := result.Refusal != nil && result.Refusal.Code == document.Unavailable
	if unknown && c.resendFrom == nil {
		c.resendFrom = &id
	}
	r.feed.Reply(&c.subscriber, wire.Reply(id, result))
}

func (r *room) detach(c *Conn, goodbye *wire.Goodbye) {
	if r.attached(c) {
		delete(r.conns, c.author.Session)
		r.feed.Detach(&c.subscriber, func() { c.client.Close(goodbye) })
	}
}

func (r *room) dismiss(goodbye wire.Goodbye) {
	for _, c := range r.conns {
		r.detach(c, &goodbye)
	}
	for session := range r.cursors {
		r.dropCursor(session)
	}
	r.withholding, r.withheld = false, nil
}

// reviewSessions closes the sockets that no longer speak for their sessions.
func (r *room) reviewSessions(effects document.Effects) {
	if effects.Wiped != document.WipeNothing {
		r.dismiss(r.goodbyeFor(document.Session{}, 0))
	} else if len(r.conns) > 0 && r.epoch != r.state.Epoch {
		r.dismiss(wire.Resync) // they resume, and so learn of the new epoch
		r.checkOrphans = true
	}
	for _, id := range effects.Sessions {
		r.checkLeases = true
		if !r.state.IsMember(id) {
			r.dropCursor(id)
		}
		session := r.state.Session(id)
		if c := r.conns[id]; c != nil && !session.Holds(c.author.Generation) {
			r.detach(c, new(r.goodbyeFor(session, c.author.Generation)))
		}
	}
}

// goodbyeFor explains why the connection of a generation has lost its session.
func (r *room) goodbyeFor(session document.Session, generation int) wire.Goodbye {
	switch {
	case r.state.Deleted:
		return wire.GoodbyeFor(document.RefuseDeleted())
	case session.Revoked:
		return wire.GoodbyeFor(document.RefuseRevoked())
	case r.state.Uninvited(session.Invitation):
		return wire.GoodbyeFor(document.RefuseUninvited())
	case session.Generation > generation:
		return wire.Superseded
	}
	return wire.Resync
}

// orphaned reports whether the document has a connection on this replica that the room has not.
// That happens when the store fails during a join or a leave.
func (r *room) orphaned(session document.Session) bool {
	if session.Status != document.Connected || session.Replica != r.store.Replica() {
		return false
	}
	c := r.conns[session.Session]
	return c == nil || c.author.Generation != session.Generation
}
