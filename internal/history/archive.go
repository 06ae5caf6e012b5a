package history

import (
	"context"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// The last segment is written again with more records while it is small and young, so that a quiet document has few.
const (
	extendBelow  = segmentBytes / 8
	extendWithin = 24 * time.Hour
	trimPage     = 8
)

// Archive brings a document's archive up to its log, and erases it if the document has been deleted.
func (k *Keeper) Archive(ctx context.Context, doc string) error {
	// Of two at once, one would work in vain.
	own := make(chan struct{})
	for other, busy := k.busy.LoadOrStore(doc, own); busy; other, busy = k.busy.LoadOrStore(doc, own) {
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer close(own)
	defer k.busy.Delete(doc)
	for {
		a := &archiving{Keeper: k, doc: doc, rows: map[string][]byte{}}
		if done, err := a.try(ctx); done || err != nil {
			return err
		}
	}
}

// An archiving is one attempt to update an archive.
type archiving struct {
	*Keeper
	index
	doc    string
	rows   map[string][]byte
	open   builder
	newest int64
}

// try reports false if someone else was first.
func (a *archiving) try(ctx context.Context) (done bool, err error) {
	// In this order, a deleted document's records can never be filed under the next one's life.
	update := broadcast.ArchiveUpdate{Guard: document.Row{Key: indexKey}}
	if a.index, update.Guard.Value, err = a.readIndex(ctx, a.doc); err != nil {
		return false, err
	}
	text, err := a.store.Meta(ctx, a.doc)
	if err != nil || len(text) == 0 { // a document that the store has lost may yet be put back
		return true, err
	}
	meta, err := document.ParseMeta(text)
	if err != nil {
		return false, err
	}
	if a.Life != lifeOf(meta) {
		a.index, update.Erase = index{Life: lifeOf(meta)}, update.Guard.Value != nil
	}

	if a.keepFor > 0 {
		if err := a.collect(ctx); err != nil {
			return false, err
		}
	}
	if len(a.rows) == 0 && !update.Erase {
		return true, nil
	}
	for key, value := range a.rows {
		update.Rows = append(update.Rows, document.Row{Key: key, Value: value})
	}
	update.KeepUntil = time.UnixMilli(a.newest).Add(a.keepFor)
	return a.store.WriteArchive(ctx, a.doc, update)
}

func (a *archiving) collect(ctx context.Context) error {
	var reopenErr error
	through, err := eachRecord(ctx, a.store, a.doc, a.Through, func(r record) {
		if a.newest == 0 && a.Next > a.First {
			reopenErr = a.reopenLast(ctx, r.at)
		}
		a.newest = max(a.newest, r.at)
		if a.open.add(r); len(a.open.lines) >= segmentBytes {
			a.seal()
		}
	})
	if err == nil {
		err = reopenErr
	}
	if err != nil || a.newest == 0 {
		return err
	}
	if len(a.open.lines) > 0 {
		a.seal()
	}
	err = a.trim(ctx)
	a.Through, a.Offset = through.Seq, through.Offset
	a.rows[indexKey] = rawjson.Marshal(&a.index)
	return err
}

func (a *archiving) reopenLast(ctx context.Context, at int64) error {
	rows, err := a.store.ReadArchive(ctx, a.doc, summaryKey(a.Next-1), segmentKey(a.Next-1))
	if err != nil || rows[0] == nil { // if it has gone, the guard will fail
		return err
	}
	last, err := parseSummary(rows[0])
	if err != nil || last.Bytes >= extendBelow || at-last.FirstAt > extendWithin.Milliseconds() {
		return err
	}
	records, err := unpack(rows[1])
	for _, r := range records {
		a.open.add(r)
	}
	a.Next, a.Stored = a.Next-1, a.Stored-int64(last.Stored)
	return err
}

func (a *archiving) seal() {
	s, segment := a.open.seal()
	a.rows[summaryKey(a.Next)], a.rows[segmentKey(a.Next)] = s.encode(), segment
	a.Next, a.Stored = a.Next+1, a.Stored+int64(s.Stored)
}

// trim drops the segments that are too old or too many.
func (a *archiving) trim(ctx context.Context) error {
	var stored [][]byte
	for oldest := a.oldestKept(); a.First < a.Next; a.First++ {
		text := a.rows[summaryKey(a.First)]
		if text == nil {
			if len(stored) == 0 {
				var err error
				if stored, err = a.readSummaries(ctx, a.doc, a.First, a.First+trimPage); err != nil {
					return err
				}
			}
			if text, stored = stored[0], stored[1:]; text == nil {
				return nil // someone else has trimmed it, and the guard will fail
			}
		}
		s, err := parseSummary(text)
		if err != nil || s.LastAt >= oldest && a.Stored <= a.maxBytes {
			return err
		}
		a.rows[summaryKey(a.First)], a.rows[segmentKey(a.First)] = nil, nil
		a.Stored -= int64(s.Stored)
	}
	return nil
}

func (k *Keeper) readSummaries(ctx context.Context, doc string, first, next int) ([][]byte, error) {
	keys := make([]string, 0, next-first)
	for n := first; n < next; n++ {
		keys = append(keys, summaryKey(n))
	}
	return k.store.ReadArchive(ctx, doc, keys...)
}
