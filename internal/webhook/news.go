package webhook

import (
	"context"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/follow"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// bodyBytes is within what most web frameworks take by default. One larger commit goes alone.
const bodyBytes = 64 << 10

const (
	typeChanged = "document.changed"
	typeDeleted = "document.deleted"
	typeIdle    = "document.idle"
)

type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp,omitzero"`
	Data      data      `json:"data"`
}

type data struct {
	Doc       string          `json:"doc"`
	Epoch     string          `json:"epoch"`
	Changes   []rawjson.Value `json:"changes,omitzero"`
	Truncated bool            `json:"truncated,omitzero"`
}

func truncated(doc, epoch string) event {
	return event{Type: typeChanged, Data: data{Doc: doc, Epoch: epoch, Changes: []rawjson.Value{}, Truncated: true}}
}

// news is the events that bring a receiver to a cursor.
type news struct {
	doc    string
	events []event
	to     follow.Cursor
	more   bool
}

// readNews returns the next events. Only the first can have changes.
func readNews(ctx context.Context, store broadcast.Store, doc string, from follow.Cursor) (*news, error) {
	n := &news{doc: doc, to: follow.Cursor{Head: from.Head, Era: from.Era}}
	if from.Rest != nil {
		n.more = true
		return n, rawjson.Unmarshal(from.Rest, &n.events)
	}
	page, err := store.Log(ctx, doc, from.Head.Position)
	if err != nil || page.Head == from.Head {
		return n, err
	}
	if len(page.Entries) == 0 || page.Entries[0].Previous != from.Head.ID {
		return n, n.skip(ctx, store)
	}
	var changes []rawjson.Value
	var closing []event
	size := 0
	for i, entry := range page.Entries {
		if size += len(entry.Body); i > 0 && size > bodyBytes || closing != nil {
			break
		}
		aside, err := document.AsideOf(entry.Body)
		if err != nil {
			return nil, err
		}
		before := n.to.Era
		if n.to.Head = entry.Head; aside.Meta != nil {
			n.to.Era = aside.Meta.Era()
		}
		deleted := n.to.Deletions > before.Deletions && aside.Meta.Deleted
		if !deleted && aside.Wipe >= document.WipeEverything || before.Epoch != "" && before.Epoch != n.to.Epoch {
			n.addChanges(before.Epoch, changes)
			changes, closing = nil, append(closing, truncated(doc, n.to.Epoch))
		} else {
			for _, change := range document.ChangesOf(entry.Body) {
				changes = append(changes, change)
			}
		}
		if deleted {
			closing = []event{n.event(typeDeleted)}
		} else if aside.Idle {
			closing = append(closing, n.event(typeIdle))
		}
	}
	n.addChanges(n.to.Epoch, changes)
	n.events, n.more = append(n.events, closing...), n.to.Head != page.Head
	return n, nil
}

func (n *news) event(eventType string) event {
	return event{Type: eventType, Data: data{Doc: n.doc, Epoch: n.to.Epoch}}
}

func (n *news) addChanges(epoch string, changes []rawjson.Value) {
	if len(changes) > 0 {
		n.events = append(n.events, event{Type: typeChanged, Data: data{Doc: n.doc, Epoch: epoch, Changes: changes}})
	}
}

// skip goes to the document's head, because the log no longer leads there.
func (n *news) skip(ctx context.Context, store broadcast.Store) error {
	loaded, err := store.Load(ctx, n.doc)
	if err != nil {
		return err
	}
	meta, err := document.ParseMeta(loaded.Meta)
	if err != nil {
		return err
	}
	if meta.Deleted || meta.Deletions > n.to.Deletions {
		n.events = append(n.events, n.event(typeDeleted))
	}
	n.to = follow.Cursor{Head: loaded.Head, Era: meta.Era()}
	if !meta.Deleted {
		n.events = append(n.events, truncated(n.doc, meta.Epoch))
	}
	if !meta.Deleted && len(loaded.Rows[document.Members]) == 0 {
		n.events = append(n.events, n.event(typeIdle))
	}
	return nil
}
