// Package history keeps who changed each part, when, and from what, for longer than the log does.
//
// The newest records are read from the log itself. A job that follows the
// log moves them into the document's archive, in compressed segments.
package history

import (
	"context"
	"strconv"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/follow"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	// MaxBytes bounds one document's archive. The oldest segments make room.
	MaxBytes = 16 << 20
	// A busy log is archived each time it has grown by this much, long before it is trimmed.
	archiveEvery = broadcast.LogBytes / 4
	readers      = 4
)

// A Keeper is the store whose commits are kept in history. Any goroutine may call it.
type Keeper struct {
	*follow.Follower
	store    broadcast.Store
	keepFor  time.Duration
	maxBytes int64
	// reading has a token for each read under way, since one may have to decode a large paste.
	reading chan struct{}
	// busy has a channel for each document that is being archived, which is closed afterwards.
	busy sync.Map
}

// Start returns a running keeper, which the caller ends with Stop. With no time to keep anything for, it only erases.
func Start(store broadcast.Store, keepFor time.Duration, log *zap.Logger) *Keeper {
	k := &Keeper{store: store, keepFor: keepFor, maxBytes: MaxBytes, reading: make(chan struct{}, readers)}
	k.Follower = follow.Start(store, k, follow.Options{Agenda: "history", Burst: 30 * time.Second, Workers: 2, Log: log})
	return k
}

// Before is for the follower.
func (k *Keeper) Before(ctx context.Context, doc string, c *broadcast.Commit) follow.Need {
	wipes := c.Batch.Wiped != document.WipeNothing && c.Expected().ID != ""
	if wipes || c.Batch.Noted && k.outruns(ctx, doc, c.Entry) {
		_ = k.Archive(ctx, doc) // history is no reason to refuse the commit
	}
	grown := c.Entry.Start()/archiveEvery != c.Entry.Offset/archiveEvery
	return follow.Need{Owed: c.Batch.Noted || wipes, Soon: grown || wipes}
}

// outruns reports whether an entry may trim the log of records that are not archived.
func (k *Keeper) outruns(ctx context.Context, doc string, entry broadcast.Entry) bool {
	if !entry.Checkpoint() {
		return false
	}
	ix, _, err := k.readIndex(ctx, doc)
	return err == nil && ix.Offset < entry.Start()/broadcast.LogBytes*broadcast.LogBytes
}

// Step is for the follower. The archive has a cursor of its own, which moves with its records.
func (k *Keeper) Step(ctx context.Context, doc string, _ follow.Cursor) (follow.Cursor, bool, error) {
	return follow.Cursor{}, false, k.Archive(ctx, doc)
}

// A life is one document among those that have had an id. Its history ends with it.
type life struct {
	Origin    string `json:"origin"`
	Deletions int    `json:"deletions"`
}

func lifeOf(meta document.Meta) life { return life{meta.Origin, meta.Deletions} }

// An index says what an archive has. Its segments are numbered from First to before Next.
type index struct {
	Life life `json:"life"`
	// Through is the last seq that has been archived, and Offset its place in the log.
	Through int64 `json:"through"`
	Offset  int64 `json:"offset"`
	First   int   `json:"first"`
	Next    int   `json:"next"`
	Stored  int64 `json:"stored"`
}

const indexKey = "index"

func summaryKey(n int) string { return "summary:" + strconv.Itoa(n) }
func segmentKey(n int) string { return "segment:" + strconv.Itoa(n) }

func (k *Keeper) readIndex(ctx context.Context, doc string) (ix index, stored []byte, err error) {
	rows, err := k.store.ReadArchive(ctx, doc, indexKey)
	if err != nil || rows[0] == nil {
		return ix, nil, err
	}
	err = rawjson.Unmarshal(rows[0], &ix)
	return ix, rows[0], err
}

func (k *Keeper) oldestKept() int64 { return k.store.Now().Add(-k.keepFor).UnixMilli() }
