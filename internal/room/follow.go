package room

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/wire"
)

// follow brings the state up to what the room has heard of.
func (r *room) follow(notices []notice) error {
	if r.state == nil {
		return r.load()
	}
	for _, n := range notices {
		if n.entry.Offset <= r.head.Offset {
			continue
		}
		if r.queued {
			r.resumeAt = time.Now().Add(n.wait)
		}
		if n.entry.Previous != r.head.ID || len(n.entry.Body) == 0 {
			r.behind = true
		} else if err := r.apply(n.entry); err != nil {
			return err
		}
	}
	if r.behind {
		return r.catchUp()
	}
	return nil
}

func (r *room) load() error {
	loaded, err := r.store.Load(r.ctx, r.doc)
	if err != nil {
		return err
	}
	if r.exhumed != nil {
		return r.loadOverGrave(loaded)
	}
	return r.adopt(loaded)
}

// adopt makes what the store has the room's copy.
func (r *room) adopt(loaded broadcast.Loaded) error {
	state, err := restore(loaded)
	if err != nil {
		r.checkOrphans = false // trying again will not help, so the room may go
		return err
	}
	if loaded.Damaged {
		r.repair = max(r.repair, resetPresence)
		if state.KeepUntil > r.store.Now().UnixMilli() {
			r.log.Warn("the store has lost members or locks; all sessions of the document begin anew", zap.String("doc", r.doc))
		}
	}
	r.state, r.head, r.tail, r.witnessed, r.disputed = state, loaded.Head, nil, "", state.Epoch
	r.checkLeases, r.checkOrphans, r.behind = true, true, true
	return r.catchUp() // which also says what server that was
}

func restore(loaded broadcast.Loaded) (*document.State, error) {
	meta, err := document.ParseMeta(loaded.Meta)
	if err != nil {
		return nil, err
	}
	state := document.NewState(meta, loaded.Head.Seq)
	for table, rows := range loaded.Rows {
		for _, row := range rows {
			if err := state.Restore(table, row.Key, row.Value); err != nil {
				return nil, err
			}
		}
	}
	return state, nil
}

// loadContent reads the parts while others may be writing, and replays the log over them.
func (r *room) loadContent() error {
	for !r.state.HasContent() {
		state := r.state
		err := state.LoadContent(r.scanParts)
		if err == nil {
			r.scanned = state
			err = r.catchUp()
			r.scanned = nil
		}
		if err == nil && r.stranded {
			err = errors.New("the store has lost changes, which another replica may yet put back")
		}
		if err != nil {
			state.DropContent()
			return err
		}
	}
	return nil
}

func (r *room) catchUp() error {
	page, err := r.store.Log(r.ctx, r.doc, r.head.Position)
	if err != nil {
		return err
	}
	return r.absorb(page)
}

// absorb applies a page of the log that was just read, and any pages that follow it.
func (r *room) absorb(page broadcast.Page) error {
	if page.Server != r.server && r.scanned != nil {
		r.scanned.DropContent() // it may be part one server's and part another's
	}
	r.server, r.replicated, r.settlesAt = page.Server, page.Replicated, time.Now().Add(page.Settling)
	for _, entry := range page.Entries {
		if entry.Previous != r.head.ID {
			// Either the log has been trimmed past our head, or it is another history.
			return r.reconcile(page.Head, entry.Start() <= r.head.Offset)
		}
		if err := r.apply(entry); err != nil {
			return err
		}
	}
	switch {
	case page.Head == r.head && (!page.Damaged || r.repair >= resetPresence):
		if r.tail != nil && r.head.Before(r.store.Now().Add(-checkEvery)) {
			r.tail = nil
		}
		r.behind, r.verified, r.checkedAt, r.stranded = false, len(r.waiting), time.Now(), false
		r.noteServer()
		return nil
	case page.Head == r.head || len(page.Entries) == 0:
		return r.reconcile(page.Head, page.Head != r.head && page.Head.Offset <= r.head.Offset)
	}
	return r.catchUp()
}

func (r *room) unload() {
	r.dismiss(wire.Resync)
	r.state, r.checkOrphans = nil, true
}

// apply takes in an entry that this room did not just commit itself.
func (r *room) apply(entry broadcast.Entry) error {
	effects, err := r.state.Apply(entry.Body)
	if err == nil && r.state.Seq != entry.Seq {
		err = errors.New("a log entry's changes do not match its position")
	}
	if err != nil {
		r.unload()
		return err
	}
	r.advance(entry, effects.Wiped)
	r.fallIntoStep()
	if effects.Wiped != document.WipeNothing && r.repair == resetPresence || r.repair == newEpoch && r.state.Epoch != r.disputed {
		r.repair = noRepair
	}
	for _, id := range effects.Sessions {
		session := r.state.Session(id)
		r.checkOrphans = r.checkOrphans || r.orphaned(session)
		r.withholding = r.withholding || session.Horizon != 0 && r.conns[id] != nil
	}
	r.broadcast(effects)
	r.reviewSessions(effects)
	return nil
}

func (r *room) broadcast(effects document.Effects) {
	if len(r.conns) == 0 || effects.Skipped > 0 {
		return
	}
	if r.withholding {
		r.withheld = append(r.withheld, effects.Changes...)
		return
	}
	for _, change := range effects.Changes {
		r.feed.Change(change)
	}
}
