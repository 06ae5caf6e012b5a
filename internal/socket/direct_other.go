//go:build !unix

package socket

import "net"

// Without non-blocking sockets, every write goes through the queue.
type directWriter struct{}

func newDirectWriter(net.Conn) *directWriter { return nil }

func (*directWriter) write([]byte) int { return 0 }
