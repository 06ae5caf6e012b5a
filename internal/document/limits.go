package document

import (
	"strings"
	"time"
	"unicode/utf8"
)

// Limits bound what one sender, one document or all of them may cost.
type Limits struct {
	MessageBytes  int // one WebSocket message or REST body
	Ops           int // in one write
	ValueBytes    int
	ValueDepth    int
	KeyBytes      int
	CursorBytes   int
	LockKeys      int // held by one owner
	Rate          int // requests a second from one session
	QueueBytes    int // waiting for one slow client
	Connections   int // to one document
	Parts         int // in one document
	DocumentBytes int // of one document's keys and values
	ImportBytes   int // of one file

	// These hold for each replica.
	RESTRate           int // calls a second from one user
	UserConnections    int // WebSockets of one user
	ReplicaConnections int // all WebSockets
	OpenBytes          int // of memory for open documents
	TransitBytes       int // of large messages and bodies under way
	HeapBytes          int // in use, beyond which slow clients are cut off
}

// DefaultLimits returns limits that are well above real use. Those that depend on a replica's memory are left to ForMemory.
func DefaultLimits() Limits {
	return Limits{
		MessageBytes:  16 << 20,
		Ops:           100_000,
		ValueBytes:    1 << 20,
		ValueDepth:    64,
		KeyBytes:      512,
		CursorBytes:   16 << 10,
		LockKeys:      1000,
		Rate:          1000,
		QueueBytes:    32 << 20,
		Connections:   10_000,
		Parts:         2_000_000,
		DocumentBytes: 512 << 20,
		ImportBytes:   64 << 20,

		RESTRate: 50_000,
	}
}

// ForMemory fills in the limits that share out a replica's memory. They leave room
// for garbage, and for the copies that are made of a message on its way to the store.
func (l Limits) ForMemory(bytes int) Limits {
	l.ReplicaConnections, l.OpenBytes, l.TransitBytes, l.HeapBytes = bytes/(64<<10), bytes/3, bytes/32, bytes/2
	l.UserConnections = min(l.ReplicaConnections/2, 10_000)
	return l
}

// CheckSize refuses a document of so many parts and bytes.
func (l *Limits) CheckSize(parts, bytes int) *Refusal {
	switch {
	case parts > l.Parts:
		return Refuse(TooLarge, "a document may have %d parts", l.Parts).Past(PartsLimit)
	case bytes > l.DocumentBytes:
		return Refuse(TooLarge, "a document may hold %d bytes", l.DocumentBytes).Past(DocumentLimit)
	}
	return nil
}

// Settings are an operator's choices that the rules follow.
type Settings struct {
	Limits
	LockTTL time.Duration // for a lock that names none
	History time.Duration // 0 if none is kept
}

const (
	// Window is how many requests of a session may be unanswered, and so how
	// many outcomes it needs to keep.
	Window = 64
	// Grace is how long a broken or moving session keeps its locks.
	Grace = 10 * time.Second
	// ResumeFor is how long a session can be resumed and an idempotency key repeated.
	ResumeFor = time.Hour
	// ListedReaders is the number of readers beyond which they are only counted.
	ListedReaders = 200

	maxIDBytes    = 256
	maxLocks      = 100_000
	maxTombstones = 100_000
	maxDeparted   = 50_000
	maxReceipts   = 250_000
)

// CheckID refuses text that cannot name a document.
func CheckID(id string) *Refusal {
	if id == "" || id == "." || id == ".." || len(id) > maxIDBytes || !utf8.ValidString(id) || strings.Contains(id, "*") {
		return Refuse(Invalid, `a document id is UTF-8 text of up to %d bytes, without "*", and not "." or ".."`, maxIDBytes)
	}
	return nil
}
