package room

import (
	"maps"
	"slices"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// A replica remembers at least this many deletions, and at most twice as many.
const minGraves = 10_000

// A graveyard keeps the copies of deleted documents after their rooms have gone, so that
// a deletion stays in force if the store forgets it. It belongs to the registry's lock.
type graveyard struct{ recent, older map[string]grave }

type grave struct {
	head        broadcast.Head
	meta        document.Meta
	revocations []document.Row // which outlast a deletion
	witnessed   string
}

func (r *room) bury() {
	g := r.exhumed
	if r.state != nil && r.state.Deleted && r.server != "" {
		g = &grave{r.head, r.state.Meta, r.state.Rows(document.Revocations), r.witnessed}
	}
	if g == nil {
		return
	}
	if r.recent == nil || len(r.recent) >= minGraves {
		r.older, r.recent = r.recent, map[string]grave{}
	}
	r.recent[r.doc] = *g
}

// exhume gives a new room the copy that the last one left.
func (r *room) exhume() {
	for _, graves := range []map[string]grave{r.older, r.recent} {
		if g, found := graves[r.doc]; found {
			r.exhumed = &g
			delete(graves, r.doc)
		}
	}
}

// guardGraves opens a room for each grave whenever the store may have lost writes.
func (g *Registry) guardGraves() {
	for {
		select {
		case <-g.store.Upsets():
		case <-g.ctx.Done():
			return
		}
		g.mu.Lock()
		docs := slices.AppendSeq(slices.Collect(maps.Keys(g.older)), maps.Keys(g.recent))
		g.mu.Unlock()
		for _, doc := range docs {
			g.submit(doc, &call{urgent: true, done: func(*document.State, document.Result) {}})
			time.Sleep(50 * time.Microsecond) // open documents go first
		}
	}
}

// loadOverGrave loads a document that this replica knows to have been deleted.
func (r *room) loadOverGrave(loaded broadcast.Loaded) error {
	g := r.exhumed
	r.exhumed = nil
	stored, err := document.ParseMeta(loaded.Meta)
	if err != nil || stored.Deletions >= g.meta.Deletions {
		return r.adopt(loaded)
	}
	r.state, r.head, r.witnessed = document.NewState(g.meta, g.head.Seq), g.head, g.witnessed
	_ = r.state.LoadContent(func(func(string, []byte) error) error { return nil }) // it has none
	for _, row := range g.revocations {
		_ = r.state.Restore(document.Revocations, row.Key, row.Value) // a state has encoded it
	}
	return r.catchUp()
}

// insistOn repeats the revocations and the deletion that a copy which has been given up knew of, and the store does not.
func (r *room) insistOn(lost *document.State) {
	repeat := func(action document.Action) {
		request := document.Request{Author: document.Author{Role: document.Admin}, Action: action}
		r.inbox.push(&call{request: request, done: func(*document.State, document.Result) {}})
	}
	if r.state.Permanent { // or a restore would take the revocations for the document, and skip it
		for _, user := range lost.RevokedBeyond(r.state) {
			repeat(document.Revoke{User: user})
		}
	}
	// Content of another origin may be somebody's new work under the same id.
	if lost.Deleted && r.state.Deletions < lost.Deletions && r.state.Origin == lost.Origin {
		repeat(document.Delete{})
	}
}
