package testkit

import (
	"io"
	"math"
	"net"
	"sync"
	"testing"
)

// A Link is a TCP proxy that fails on demand.
type Link struct {
	Addr string

	mu      sync.Mutex
	conns   []net.Conn
	refuses bool
	// budget is how many more bytes reach the clients.
	budget   int
	cutAtEnd bool
}

// NewLink forwards connections to target until the test ends.
func NewLink(t testing.TB, target string) *Link {
	listener := listen(t)
	l := &Link{Addr: listener.Addr().String(), budget: math.MaxInt}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
			if err != nil || !l.track(client, server) {
				_ = client.Close()
				continue
			}
			running.Go(func() { pipe(server, server, client) })
			running.Go(func() { pipe(client, downstream{l, client}, server) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		l.Refuse()
		running.Wait()
	})
	return l
}

func (l *Link) track(client, server net.Conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.refuses {
		_ = server.Close()
		return false
	}
	l.conns = append(l.conns, client, server)
	return true
}

func pipe(to net.Conn, through io.Writer, from net.Conn) {
	_, _ = io.Copy(through, from)
	_, _ = to.Close(), from.Close()
}

type downstream struct {
	*Link
	client net.Conn
}

func (d downstream) Write(p []byte) (int, error) {
	d.mu.Lock()
	allowed := min(len(p), d.budget)
	d.budget -= allowed
	cut := d.cutAtEnd && d.budget == 0
	d.mu.Unlock()
	if _, err := d.client.Write(p[:allowed]); err != nil || cut {
		return 0, net.ErrClosed
	}
	return len(p), nil
}

func (l *Link) set(budget int, cutAtEnd, refuses bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.budget, l.cutAtEnd, l.refuses = budget, cutAtEnd, refuses
}

// DropReplies loses all that the server sends, and leaves the connections open.
func (l *Link) DropReplies() { l.set(0, false, false) }

// CutAfter breaks a connection once the server has sent so many more bytes.
func (l *Link) CutAfter(bytes int) { l.set(bytes, true, false) }

// Refuse breaks all connections, and new ones until Restore.
func (l *Link) Refuse() {
	l.set(0, true, true)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.conns = nil
}

// Restore makes the link work again.
func (l *Link) Restore() { l.set(math.MaxInt, false, false) }
