package room

import (
	"context"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// A history is an unbroken run of changes that ends at a seq.
type history struct {
	changes [][]byte
	last    int64
}

// after returns the changes that follow seq, if the run reaches back that far.
func (h history) after(seq int64) (changes [][]byte, reached bool) {
	start := int64(len(h.changes)) - (h.last - seq)
	if start < 0 || seq > h.last {
		return nil, false
	}
	return h.changes[start:], true
}

// add takes an entry's changes up to a seq. After a gap, the run begins anew.
func (h *history) add(entry broadcast.Entry, upTo int64) {
	changes := document.ChangesOf(entry.Body)
	if before := entry.Seq - int64(len(changes)); before != h.last {
		h.changes, h.last = nil, before
	}
	changes = changes[:max(0, min(int64(len(changes)), upTo-h.last))]
	h.changes, h.last = append(h.changes, changes...), h.last+int64(len(changes))
}

// readHistory returns as much as the log still has of the changes between two seqs.
func readHistory(ctx context.Context, store broadcast.Store, doc string, after, upTo int64) (history, error) {
	h := history{last: after}
	for position := broadcast.AfterSeq(after); h.last < upTo; {
		page, err := store.Log(ctx, doc, position)
		if err != nil {
			return history{}, err
		}
		if len(page.Entries) == 0 {
			break
		}
		for i := 0; i < len(page.Entries) && h.last < upTo; i++ {
			h.add(page.Entries[i], upTo)
			position = page.Entries[i].Position
		}
	}
	if h.last != upTo {
		return history{last: upTo}, nil
	}
	return h, nil
}

// maxChanges bounds one page of changes.
const maxChanges = 1000

// Changes is a page of a document's log.
type Changes struct {
	Epoch   string
	Changes [][]byte
	More    bool
	// Truncated is set, and there are no changes, if the log no longer reaches back.
	Truncated bool
}

// Changes returns the changes that follow a seq.
func (g *Registry) Changes(ctx context.Context, doc string, by document.Author, after int64) (Changes, *document.Refusal) {
	type position struct {
		epoch string
		seq   int64
	}
	current, refusal := ReadAs(ctx, g, doc, by, WithoutContent, func(s *document.State) position { return position{s.Epoch, s.Seq} })
	if refusal != nil {
		return Changes{}, refusal
	}
	if after > current.seq {
		return Changes{}, document.Refuse(document.Invalid, "after=%d is above the document's seq, %d", after, current.seq)
	}
	upTo := min(current.seq, after+maxChanges)
	h, err := readHistory(ctx, g.store, doc, after, upTo)
	if err != nil {
		g.log.Error("a document's log is unavailable", zap.String("doc", doc), zap.Error(err))
		return Changes{}, unavailable()
	}
	changes, reached := h.after(after)
	return Changes{Epoch: current.epoch, Changes: changes, More: reached && upTo < current.seq, Truncated: !reached}, nil
}
