package room

import (
	"context"
	"errors"
	"math"
	"sync"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
)

const (
	// Small documents go several at a time, to share round trips and fsyncs. Larger ones go alone, to bound memory.
	smallBytes    = 256 << 10
	backupsAtOnce = 8

	snapshotAttempts = 5
)

var (
	errLarge    = errors.New("the document is not small")
	errStopping = errors.New("the hub is stopping")
	errNoStore  = errors.New("the hub cannot use its store just now")
)

// Backup writes every document, each as it was at one seq. It opens no rooms, so
// editors do not wait for it. A document that cannot be read is written as damaged.
func (g *Registry) Backup(ctx context.Context, to *backup.Writer) error {
	var large, writing sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(backupsAtOnce)
	err := g.store.EachDocument(ctx, func(doc string) error {
		group.Go(func() error {
			saved, parts, err := g.save(ctx, doc, smallBytes)
			if errors.Is(err, errLarge) {
				large.Lock()
				defer large.Unlock()
				saved, parts, err = g.save(ctx, doc, math.MaxInt)
			}
			record := backup.Document{ID: doc, Saved: &saved}
			if err != nil {
				if err := g.checkStore(ctx); err != nil {
					return err
				}
				g.log.Error("a document cannot be backed up", zap.String("doc", doc), zap.Error(err))
				record = backup.Document{ID: doc, Damage: err.Error()}
			} else if saved.Blank() {
				return nil
			}
			writing.Lock()
			defer writing.Unlock()
			return to.Write(record, parts)
		})
		return ctx.Err()
	})
	if failure := group.Wait(); failure != nil {
		return failure
	}
	return err
}

// checkStore tells one document's failure from everyone's.
func (g *Registry) checkStore(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case g.closing.Load():
		return errStopping
	case g.store.Ping(ctx) != nil:
		return errNoStore
	}
	return nil
}

func (g *Registry) save(ctx context.Context, doc string, maxBytes int) (document.Saved, []document.Part, error) {
	for attempt := 1; ; attempt++ {
		saving, err := g.snapshot(ctx, doc, maxBytes)
		if err == nil {
			return saving.End()
		}
		final := errors.Is(err, errLarge) || errors.Is(err, broadcast.ErrDamaged) || attempt == snapshotAttempts
		if final || g.checkStore(ctx) != nil {
			return document.Saved{}, nil, err
		}
	}
}

// snapshot reads the parts while others may be writing, and replays the log over them.
func (g *Registry) snapshot(ctx context.Context, doc string, maxBytes int) (*document.Saving, error) {
	loaded, err := g.store.Load(ctx, doc)
	if err != nil {
		return nil, err
	}
	state, err := restore(loaded)
	if err != nil {
		return nil, err
	}
	before, err := g.store.Log(ctx, doc, loaded.Head.Position)
	if err != nil {
		return nil, err
	}
	saving := state.BeginSaving()
	err = g.store.ScanParts(ctx, doc, func(key string, value []byte) error {
		if maxBytes -= len(key) + len(value); maxBytes < 0 {
			return errLarge
		}
		return saving.AddPart(key, value)
	})
	if err != nil {
		return nil, err
	}
	return saving, g.replay(ctx, doc, saving, loaded.Head, before.Server)
}

// replay brings a document from its head to at least where the log ends now.
// The scan began on a server, and may have missed parts if it went on on another.
func (g *Registry) replay(ctx context.Context, doc string, saving *document.Saving, head broadcast.Head, server string) error {
	for end := int64(math.MaxInt64); head.Offset < end; {
		page, err := g.store.Log(ctx, doc, head.Position)
		if err != nil {
			return err
		}
		if page.Server != server || len(page.Entries) == 0 && page.Head != head {
			return document.ErrOvertaken
		}
		for _, entry := range page.Entries {
			if entry.Previous != head.ID {
				return document.ErrOvertaken
			}
			if err := saving.Apply(entry.Body); err != nil {
				return err
			}
			head = entry.Head
		}
		end = min(end, page.Head.Offset)
	}
	return nil
}
