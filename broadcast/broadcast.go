// Package broadcast describes the ordered log of each document, and its
// delivery between replicas.
//
// A Store knows no rules and treats every payload as opaque. It appends a batch
// only to the head that the batch was decided on, and reports success only once
// the batch is stored. Its subpackages implement it on Redis and on one file.
package broadcast

import (
	"context"
	"errors"
	"time"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	// Format is the version of the stores' layout. A newer one is refused.
	Format = 1
	// LogBytes is how much of each document's log is kept at least.
	LogBytes = 4 << 20
	// PageEntries is the most entries that one read of the log returns.
	PageEntries = 1000
	// LeaseTerm is how long a replica may be silent before it counts as dead.
	LeaseTerm = 10 * time.Second
)

// ErrDamaged means that rows have gone from the store without a batch removing them.
var ErrDamaged = errors.New("the store has lost rows of the document")

// A Store serves one replica of the hub. Any goroutine may call it.
type Store interface {
	Documents
	Peers
	Agendas
	Archives
	Overview
	// Now returns the store's time, which all replicas share.
	Now() time.Time
	// Ping reports whether the store can be reached.
	Ping(ctx context.Context) error
	Close() error
}

// Documents is what a store keeps.
type Documents interface {
	// Load returns a document's head and all its tables but the parts, as of one moment.
	Load(ctx context.Context, doc string) (Loaded, error)
	// Row returns one row of a table, or nil.
	Row(ctx context.Context, doc string, table document.Table, key string) ([]byte, error)
	// ScanParts calls row for each part, perhaps twice, and perhaps while they
	// change. The value is only valid during the call.
	ScanParts(ctx context.Context, doc string, row func(key string, value []byte) error) error
	// Commit appends a batch if the head is the expected one. After an error
	// the outcome is unknown; committing the same batch again is safe.
	Commit(ctx context.Context, doc string, commit *Commit) (Outcome, error)
	// Stage adds to parts that are set aside under an id, for a commit to switch to.
	Stage(ctx context.Context, doc, id string, rows []document.Row) error
	// Unstage drops parts that were set aside, if any are left.
	Unstage(ctx context.Context, doc, id string) error
	// Log returns the entries that are still kept beyond a position.
	Log(ctx context.Context, doc string, after Position) (Page, error)
	// List returns up to limit documents that have ever been listed, in order of
	// their ids, which begin with prefix and are above after.
	List(ctx context.Context, prefix, after string, limit int) ([]Listing, error)
	// EachDocument calls visit for each document that has stored anything, listed
	// or not, one at a time and in no order. A rare one may come twice.
	EachDocument(ctx context.Context, visit func(doc string) error) error
}

// Peers is what a store knows of the other replicas.
type Peers interface {
	// Replica returns this replica's id. It changes if the others have taken it for dead.
	Replica() string
	// Dead reports whether a replica's lease has run out.
	Dead(ctx context.Context, replica string) (bool, error)
	// Watch tells w what replicas do with a document, until stop is called.
	// It does not block. A document has one watcher at a time.
	Watch(doc string, w Watcher) (stop func())
	// Signal passes a payload to the other watchers, at most once and without storing it.
	Signal(doc string, payload []byte)
	// Upsets yields after anything by which the store may have lost writes. It has one reader.
	Upsets() <-chan struct{}
}

// A Watcher hears of a document by the fast path, which may lose things. Its methods must not block.
type Watcher interface {
	// Committed announces a batch, even one of ours. A large one comes without its
	// Body. Wait is how long the next turn may last, or zero if it is ours or nobody's.
	Committed(entry Entry, wait time.Duration)
	Signalled(payload []byte)
	// Listening says that the fast path works from now on. Anything earlier may have been lost.
	Listening()
	// ReplicasChanged says that Replica or Dead may have a new answer.
	ReplicasChanged()
	// LeaseLapsed says that this replica has been cut off for so long that the others may have evicted it.
	LeaseLapsed()
}

// A Position is a place in a document's log.
type Position struct {
	// Seq is that of the last change. A batch without changes leaves it as it was.
	Seq int64
	// Offset is the size of all entries so far, so every batch raises it.
	Offset int64
}

// A Head is the position after a batch, with that batch's unique id. The zero Head is an empty log.
type Head struct {
	Position
	ID string
}

// An Entry is one batch in the log.
type Entry struct {
	Head
	// Previous is the id of the batch that this one follows.
	Previous string
	Body     []byte
}

// A Commit is a batch on its way into the store.
type Commit struct {
	// Entry follows the expected head, unless Over is set.
	Entry Entry
	// Over is the expected head when a replica's copy is put back into a store that
	// has lost it. Entry is then only the copy's head. Unless the batch wipes the parts,
	// the log stays, and gains Missing: as many of the lost entries as the replica has.
	Over    *Head
	Missing []Entry
	// Server, unless empty, is the only one that may take the commit.
	Server string
	Batch  *document.Batch
	// KeepUntil is when everything but a Permanent document's head and parts may go.
	KeepUntil time.Time
	Permanent bool
	// Turn, unless zero, asks for this long to try again undisturbed, should another replica be first.
	Turn time.Duration
}

// An Outcome says whether a commit was stored.
type Outcome struct {
	Stored bool
	// Missed holds what came after the expected head. If a reply was lost, it
	// may begin with the very batch that was sent again.
	Missed Page
	// Wait is how long it may be another replica's turn.
	Wait time.Duration
}

// A Page is a run of the log. More follows if its last entry is not at Head.
type Page struct {
	Head    Head
	Entries []Entry
	// Damaged is set if a table other than the parts has lost rows.
	Damaged bool
	// Server names what was read from. The name changes with each restart or failover that could lose writes.
	Server string
	// Settling is how much longer other replicas may need to put back what a new server lacks.
	Settling time.Duration
	// Replicated is set if the server has replicas, so that a failover may lose entries that were announced.
	Replicated bool
}

// Loaded is a document without its parts.
type Loaded struct {
	Head    Head
	Meta    []byte
	Rows    map[document.Table][]document.Row
	Damaged bool
}

// A Listing is a document's id and its meta.
type Listing struct {
	Doc  string
	Meta []byte
}
