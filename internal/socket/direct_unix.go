//go:build unix

package socket

import (
	"net"
	"syscall"
)

// A directWriter writes what the kernel takes at once. One goroutine at a time may use it.
type directWriter struct {
	raw syscall.RawConn
	// These are fields so that a write allocates nothing.
	attempt func(fd uintptr) bool
	pending []byte
	written int
}

// newDirectWriter returns nil for a connection that does more than pass bytes on, such as TLS.
func newDirectWriter(conn net.Conn) *directWriter {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return nil
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return nil
	}
	w := &directWriter{raw: raw}
	w.attempt = func(fd uintptr) bool {
		w.written, _ = syscall.Write(int(fd), w.pending)
		return true
	}
	return w
}

// write returns how many bytes went out. Any error comes again when the rest is written the ordinary way.
func (w *directWriter) write(p []byte) int {
	w.pending, w.written = p, 0
	_ = w.raw.Write(w.attempt)
	w.pending = nil
	return max(w.written, 0)
}
