package room

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/internal/document"
)

const glancesAtOnce = 16

// A LiveDocument is one that has members or locks.
type LiveDocument struct {
	ID      string `json:"id"`
	Kind    string `json:"kind,omitzero"`
	Title   string `json:"title,omitzero"`
	Members int    `json:"members"`
	Locks   int    `json:"locks"`
	// Unavailable is set, and nothing but the id, if the document cannot be read.
	Unavailable bool `json:"unavailable,omitzero"`
}

// Live returns up to limit live documents of all replicas, in order of their ids, which begin with prefix and are above after.
func (g *Registry) Live(ctx context.Context, prefix, after string, limit int) ([]LiveDocument, error) {
	candidates, err := g.store.Occupied(ctx, prefix, after)
	var live []LiveDocument
	for err == nil && len(candidates) > 0 && len(live) < limit {
		docs := make([]LiveDocument, min(len(candidates), limit-len(live)))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(glancesAtOnce)
		for i := range docs {
			group.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					docs[i], err = g.glance(ctx, candidates[i])
				}
				return err
			})
		}
		err = group.Wait()
		candidates = candidates[len(docs):]
		live = append(live, slices.DeleteFunc(docs, func(d LiveDocument) bool { return d.Members+d.Locks == 0 && !d.Unavailable })...)
	}
	return live, err
}

// glance asks a room, which first removes ghosts and expired locks. One that is opened
// for this loads no content and goes at once, so it may ignore a full budget.
func (g *Registry) glance(ctx context.Context, doc string) (LiveDocument, error) {
	g.mu.Lock()
	open := g.rooms[doc] != nil
	g.mu.Unlock()
	live, refusal := await(ctx, g, doc, &call{urgent: true, passing: !open, evenDeleted: true}, func(s *document.State, _ document.Result) LiveDocument {
		return LiveDocument{ID: doc, Kind: s.Kind, Title: s.Title, Members: s.Present(), Locks: s.LockCount()}
	})
	if refusal != nil {
		return LiveDocument{ID: doc, Unavailable: true}, g.checkStore(ctx)
	}
	return live, nil
}
