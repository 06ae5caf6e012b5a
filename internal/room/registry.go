// Package room runs the documents that are open on this replica.
//
// A room owns its copy of a document, and has a goroutine while it has work. It decides waiting
// requests in order, commits them as one batch, and only then tells anyone. If
// another replica has committed first, it catches up and decides again.
package room

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/metrics"
	"github.com/collabhub/collabhub/internal/worker"
)

// A Registry opens a room when a document is used. Any goroutine may call it.
type Registry struct {
	store    broadcast.Store
	settings *document.Settings
	log      *zap.Logger
	metrics  *metrics.Set

	ctx     context.Context
	cancel  context.CancelFunc
	closing atomic.Bool
	running sync.WaitGroup
	workers worker.Pool
	open    atomic.Int64 // the bytes that the rooms are charged for

	mu    sync.Mutex
	rooms map[string]*room
	graveyard
}

// NewRegistry returns a registry with no open rooms.
func NewRegistry(store broadcast.Store, settings *document.Settings, log *zap.Logger, metrics *metrics.Set) *Registry {
	ctx, cancel := context.WithCancel(context.Background())
	g := &Registry{store: store, settings: settings, log: log, metrics: metrics, ctx: ctx, cancel: cancel, rooms: map[string]*room{}}
	go g.guardGraves()
	return g
}

// Close refuses new calls, and returns when the rooms have answered the rest and their sockets have left.
func (g *Registry) Close() {
	g.beginClosing()
	g.running.Wait()
	g.cancel()
	g.workers.Close()
}

// Abandon makes the rooms give up on their calls and sockets.
func (g *Registry) Abandon() {
	g.cancel()
	g.beginClosing()
}

func (g *Registry) beginClosing() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closing.Store(true)
	for _, r := range g.rooms {
		r.inbox.wakeUp()
	}
}

// submit reports false if the registry is closed.
func (g *Registry) submit(doc string, c *call) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closing.Load() {
		return false
	}
	r := g.rooms[doc]
	if r == nil {
		if !c.urgent && !g.makeRoom(grain, int64(g.settings.OpenBytes)) {
			c.done(nil, document.Result{Refusal: overBudget(document.Unavailable)})
			return true
		}
		r = newRoom(g, doc)
		r.charge(grain)
		g.rooms[doc] = r
		g.running.Add(1)
		defer g.workers.Go(r)
	}
	return r.inbox.push(c)
}

// retire removes a room, unless a call has just arrived for it.
func (g *Registry) retire(r *room) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !r.inbox.closeIfEmpty() {
		return false
	}
	delete(g.rooms, r.doc)
	r.bury()
	r.charge(0)
	r.stopWatching()
	return true
}

func unavailable() *document.Refusal {
	return document.Refuse(document.Unavailable, "the hub cannot use its store just now, so the outcome is unknown; send the request again")
}

// await submits a call, and returns what read makes of its result. Read runs in
// the room, on a state that includes everything acknowledged before the call.
func await[T any](ctx context.Context, g *Registry, doc string, c *call, read func(*document.State, document.Result) T) (T, *document.Refusal) {
	var value T
	refusal := make(chan *document.Refusal, 1)
	c.done = func(state *document.State, result document.Result) {
		if result.Refusal == nil {
			value = read(state, result)
		}
		refusal <- result.Refusal
	}
	if g.submit(doc, c) {
		select {
		case r := <-refusal:
			return value, r
		case <-ctx.Done():
		}
	}
	return *new(T), unavailable()
}

// An Answer is the result of a request that has no session.
type Answer struct {
	document.Result
	Meta document.Meta
}

// Do decides and stores a request that has no session. Size is that of its body.
func (g *Registry) Do(ctx context.Context, doc string, request document.Request, size int) (Answer, *document.Refusal) {
	return await(ctx, g, doc, &call{request: request, size: size}, answerOf)
}

func answerOf(state *document.State, result document.Result) Answer {
	return Answer{Result: result, Meta: state.Meta}
}

// Content says whether a read needs the document's parts.
type Content bool

// Reading only presence and locks spares loading a large document.
const (
	WithContent    Content = true
	WithoutContent Content = false
)

// Read returns what read makes of a document's current state, of which it must keep nothing that can change.
func Read[T any](ctx context.Context, g *Registry, doc string, content Content, read func(*document.State) T) (T, *document.Refusal) {
	return await(ctx, g, doc, &call{content: content}, func(state *document.State, _ document.Result) T { return read(state) })
}

// ReadAs is Read on behalf of a token, which may have been revoked.
func ReadAs[T any](ctx context.Context, g *Registry, doc string, by document.Author, content Content, read func(*document.State) T) (T, *document.Refusal) {
	type verdict struct {
		value   T
		refusal *document.Refusal
	}
	v, refusal := Read(ctx, g, doc, content, func(s *document.State) (v verdict) {
		if v.refusal = s.CheckRevoked(by.User, by.Issued); v.refusal == nil {
			v.value = read(s)
		}
		return v
	})
	return v.value, cmp.Or(refusal, v.refusal)
}
