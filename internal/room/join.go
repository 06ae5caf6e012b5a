package room

import (
	"iter"
	"maps"
	"slices"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/fanout"
	"github.com/collabhub/collabhub/internal/wire"
)

// A Hello is an authenticated client asking to enter a document.
type Hello struct {
	Author document.Author
	Resume *wire.Resume // nil for a new session
	Client Client
}

// A joining is a hello on its way through a room.
type joining struct {
	Hello
	secret string // of a new session
	// One of these is set when done is closed.
	conn    *Conn
	goodbye *wire.Goodbye
	done    chan struct{}
}

func (j *joining) refuse(goodbye wire.Goodbye) {
	j.goodbye = &goodbye
	close(j.done)
}

// Join enters a document. The client is sent its welcome, and all that follows.
func (g *Registry) Join(doc string, hello Hello) (*Conn, *wire.Goodbye) {
	j := &joining{Hello: hello, done: make(chan struct{})}
	join := document.Join{Replica: g.store.Replica()}
	join.Fresh, j.secret = newTicket()
	if hello.Resume != nil {
		join.Resume, join.Epoch, join.Seen = parseKey(hello.Resume.Key), hello.Resume.Epoch, hello.Resume.Seq
	}
	c := &call{request: document.Request{Author: hello.Author, Action: join}, joining: j}
	c.done = func(_ *document.State, result document.Result) { j.refuse(wire.GoodbyeFor(result.Refusal)) }
	if !g.submit(doc, c) {
		return nil, &wire.Restarting
	}
	<-j.done
	return j.conn, j.goodbye
}

// An arrival is a join that has been stored.
type arrival struct {
	*joining
	result document.Result
}

// replayFrom returns the seq after which the client needs only the changes, if there is one.
func (a arrival) replayFrom(state *document.State) (int64, bool) {
	if !a.result.Resumed || a.Resume.Seq == nil || a.Resume.Epoch != state.Epoch {
		return 0, false
	}
	return *a.Resume.Seq, *a.Resume.Seq >= 0 && *a.Resume.Seq <= state.Seq
}

// admit attaches arrivals at the current seq. They share one read of the log and one snapshot.
func (r *room) admit(arrivals []arrival) error {
	if len(arrivals) == 0 {
		return nil
	}
	oldest := r.state.Seq
	for _, a := range arrivals {
		if seq, ok := a.replayFrom(r.state); ok {
			oldest = min(oldest, seq)
		}
	}
	history, err := readHistory(r.ctx, r.store, r.doc, oldest, r.state.Seq)
	if err != nil {
		return refuseAll(arrivals, err)
	}
	cursors := slices.Collect(maps.Values(r.cursors))
	arrivals = slices.DeleteFunc(arrivals, func(a arrival) bool {
		seq, ok := a.replayFrom(r.state)
		missed, reached := history.after(seq)
		if ok && reached {
			r.attach(a, seq, nil, slices.Values(missed), cursors)
		}
		return ok && reached
	})
	if len(arrivals) == 0 {
		return nil
	}

	if err := r.loadContent(); err != nil {
		return refuseAll(arrivals, err)
	}
	presence, pages := wire.Presence(r.state), wire.Pages(r.state.Snapshot().Parts())
	cursors = slices.Collect(maps.Values(r.cursors))
	for _, a := range arrivals {
		r.attach(a, r.state.Seq, presence, pages, cursors)
	}
	return nil
}

func refuseAll(arrivals []arrival, err error) error {
	for _, a := range arrivals {
		a.refuse(wire.GoodbyeFor(refusalFor(err)))
	}
	return err
}

// attach welcomes a client at seq. With presence, catchUp is a snapshot's pages; without, the missed changes.
func (r *room) attach(a arrival, seq int64, presence []byte, catchUp iter.Seq[[]byte], cursors [][]byte) {
	session := a.result.Session
	if current := r.state.Session(session.Session); !current.Holds(session.Generation) {
		a.refuse(r.goodbyeFor(current, session.Generation))
		return
	}
	welcome := wire.Welcome{
		Session: session.Session, User: session.User, Name: session.Name, Role: session.Role, Resumed: a.result.Resumed,
		Key:   formatKey(r.state.Deletions, session.Session, a.secret),
		Epoch: r.state.Epoch, Seq: seq, At: r.store.Now().UnixMilli(),
		Kind: r.state.Kind, Title: r.state.Title, Unlisted: r.state.Unlisted(),
	}
	if a.result.Resumed {
		welcome.Key = a.Resume.Key
	}
	ownCursor, limits := r.cursors[session.Session], &r.settings.Limits

	c := &Conn{room: r, client: a.Client, author: session.Author(), subscriber: fanout.Subscriber{Session: session.Session, Sink: a.Client}}
	r.conns[session.Session], r.epoch = c, r.state.Epoch
	r.feed.Attach(&c.subscriber, func(yield func([]byte) bool) {
		if !yield(welcome.Encode(limits, presence)) {
			return
		}
		for message := range catchUp {
			if !yield(message) {
				return
			}
		}
		for _, message := range cursors {
			if !slices.Equal(message, ownCursor) && !yield(message) {
				return
			}
		}
		yield(wire.Ready)
	}, func() {
		a.conn = c
		close(a.done)
	})
}
