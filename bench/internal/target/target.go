// Package target is what the workloads need of a hub. All that is particular
// to one hub, its processes and its wire format, lies behind these interfaces.
package target

import (
	"context"
	"time"

	"github.com/collabhub/collabhub/bench/internal/process"
)

// A Hub is a product to measure.
type Hub interface {
	Name() string
	// StartReplica runs one server. The caller stops it.
	StartReplica(ctx context.Context, site Site) (*process.Process, error)
	// Dial opens a WebSocket and asks to join. Nothing is received before Conn.Listen.
	Dial(ctx context.Context, seat Seat, receiver Receiver) (Conn, error)
	// REST returns a client of the HTTP API.
	REST(seat Seat) (REST, error)
}

// A Site is where a replica runs.
type Site struct {
	Name string
	Dir  string
	Env  []string
	// Workload lets a peer choose its best settings.
	Workload string
	// RedisURL is empty for a hub's embedded store.
	RedisURL string
}

// A Seat says who joins which document, and where.
type Seat struct {
	// Address is that of a replica's process.
	Address  string
	Document string
	User     string
	Editor   bool
}

// A Conn is a WebSocket. One goroutine listens, one sends, and any may close it.
// Keys and values are text that JSON need not escape.
type Conn interface {
	// Listen feeds the Receiver until that fails, a request is refused or the
	// socket closes, and returns the reason. It must not allocate for each message.
	Listen() error
	Write(id int64, key string, value []byte) error
	Lock(id int64, key string) error
	Unlock(id int64, key string) error
	// Close drops the connection, which ends any call in progress.
	Close()
}

// A Receiver is told what arrives on a Conn.
type Receiver interface {
	// Welcome gives the seq that the first change follows.
	Welcome(seq int64)
	// Ready says that the client has joined and caught up.
	Ready()
	// Change has a nil value if it is no edit. The value is only valid during the call.
	Change(seq int64, value []byte, arrived time.Time) error
	OK(id int64, arrived time.Time) error
	// Heartbeat reports a ping, which the Conn answers.
	Heartbeat()
}

// REST makes calls that return when the hub has granted them. It belongs to one goroutine.
type REST interface {
	Write(ctx context.Context, key string, value []byte) error
	Lock(ctx context.Context, key string) error
	Unlock(ctx context.Context, key string) error
	Close()
}

// Collaborative is a Hub that keeps documents. Its connections are Seated.
type Collaborative interface {
	// Paste sets many new parts in one write, to values that are no edits.
	Paste(ctx context.Context, seat Seat, parts int) error
}

// Seated is a Conn with a session. Any goroutine may call it.
type Seated interface {
	MoveCursor(position int) error
	// Resume breaks the connection, and returns when the session is ready again on the replica at an address.
	Resume(ctx context.Context, address string) error
	// Received counts the bytes of all messages so far.
	Received() int64
}
