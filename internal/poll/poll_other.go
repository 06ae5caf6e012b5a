//go:build !linux

package poll

import (
	"net"

	"github.com/collabhub/collabhub/internal/worker"
)

// A Poller does nothing on this system.
type Poller struct{}

// Adopt declines.
func (*Poller) Adopt(net.Conn, *worker.Pool) Conn { return nil }

// Close does nothing.
func (*Poller) Close() {}

// Lean returns conn.
func Lean(conn net.Conn) net.Conn { return conn }
