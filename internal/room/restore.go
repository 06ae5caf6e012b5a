package room

import (
	"context"
	"errors"
	"io"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
)

const restoresAtOnce = 32

// A Restoration says what to take from a backup.
type Restoration struct {
	From    *backup.Reader
	By      document.Author
	Replace bool
	Wanted  func(doc string) bool
	// Done hears of each wanted document, from any goroutine. Without a refusal it has been restored.
	Done func(doc string, refusal *document.Refusal)
}

// RestoreBackup restores each document whole or not at all. An error means that it did not reach the backup's end.
func (g *Registry) RestoreBackup(ctx context.Context, r Restoration) error {
	// One document's failure must not cancel the others, whose outcome would then be unknown.
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(restoresAtOnce)
	var err error
	for err == nil && stopped.Err() == nil {
		var doc backup.Document
		if doc, err = r.From.Next(); err != nil || !r.Wanted(doc.ID) {
			continue
		}
		var first []document.Part
		first, err = readSmall(r.From)
		switch {
		case errors.Is(err, errLarge):
			err = g.restoreDocument(ctx, r, doc, first, r.From)
		case err == nil:
			group.Go(func() error { return g.restoreDocument(ctx, r, doc, first, nil) })
		}
	}
	failure := group.Wait()
	switch {
	case failure != nil:
		return failure
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return err
	}
	return ctx.Err()
}

// readSmall returns all of a document's parts, or the first of them and errLarge.
func readSmall(from *backup.Reader) (parts []document.Part, err error) {
	size := 0
	err = eachPart(from, func(part document.Part) error {
		parts = append(parts, part)
		if size += len(part.Key) + len(part.Value) + document.PartOverhead; size > smallBytes {
			return errLarge
		}
		return nil
	})
	return parts, err
}

func eachPart(from *backup.Reader, visit func(document.Part) error) error {
	for {
		part, err := from.Part()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(part)
		}
		if err != nil {
			return err
		}
	}
}

// restoreDocument takes the first parts, and then any in rest. It returns an error if there is no use in going on.
func (g *Registry) restoreDocument(ctx context.Context, r Restoration, doc backup.Document, first []document.Part, rest *backup.Reader) error {
	if doc.Saved == nil {
		r.Done(doc.ID, document.Refuse(document.Invalid, "it was damaged when the backup was taken: %s", doc.Damage))
		return nil
	}
	request := document.FromBackup{Saved: *doc.Saved, Replace: r.Replace}
	refusal := g.checkRestore(ctx, doc.ID, request)
	if refusal == nil {
		_, refusal = g.switchToStaged(ctx, doc.ID, func(stage func(document.Part) error) error {
			for _, part := range first {
				if err := stage(part); err != nil {
					return err
				}
			}
			if rest == nil {
				return nil
			}
			return eachPart(rest, stage)
		}, func(staged document.Staged) *call {
			request.Staged = staged
			return &call{request: document.Request{Author: r.By, Action: request}, passing: true}
		})
	}
	r.Done(doc.ID, refusal)
	if refusal != nil && refusal.Code == document.Unavailable {
		return g.checkStore(ctx)
	}
	return nil
}

// checkRestore spares staging a document that its room would refuse.
func (g *Registry) checkRestore(ctx context.Context, doc string, request document.FromBackup) *document.Refusal {
	loaded, err := g.store.Load(ctx, doc)
	var meta document.Meta
	if err == nil {
		meta, err = document.ParseMeta(loaded.Meta)
	}
	if err != nil {
		g.log.Error("a document cannot be restored", zap.String("doc", doc), zap.Error(err))
		return unavailable()
	}
	return request.Check(meta)
}
