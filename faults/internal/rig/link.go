package rig

import (
	"bytes"
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// A Link is all the connections of one party: a replica's to Redis, or the clients' to a replica. Any goroutine may call it.
type Link struct {
	mu      sync.Mutex
	pipes   map[*pipe]bool
	refuses bool
	// flowing is closed unless the link is stalled.
	flowing chan struct{}
	// The next request that has all of marks loses its reply, which is reported on lost.
	marks [][]byte
	lost  chan struct{}
}

func newLink() *Link {
	l := &Link{pipes: map[*pipe]bool{}, flowing: make(chan struct{})}
	close(l.flowing)
	return l
}

// A pipe is one connection through a proxy.
type pipe struct {
	client, server net.Conn
	// A silent pipe passes on nothing, not even a close.
	silent atomic.Bool
	// With lost set, the server's next bytes end the pipe.
	lost atomic.Pointer[chan struct{}]
}

func (p *pipe) close() { _, _ = p.client.Close(), p.server.Close() }

func (l *Link) locked(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// Busy reports whether there is a connection to break.
func (l *Link) Busy() (busy bool) {
	l.locked(func() {
		for p := range l.pipes {
			busy = busy || !p.silent.Load()
		}
	})
	return busy
}

// Cut breaks all connections, and new ones until Mend.
func (l *Link) Cut() {
	l.locked(func() {
		l.refuses = true
		for p := range l.pipes {
			p.close()
		}
	})
}

// Stall holds everything back, and Mend delivers it late.
func (l *Link) Stall() { l.locked(func() { l.flowing = make(chan struct{}) }) }

// Mend undoes Cut and Stall.
func (l *Link) Mend() {
	l.locked(func() {
		l.refuses = false
		select {
		case <-l.flowing:
		default:
			close(l.flowing)
		}
	})
}

// HalfOpen silences the present connections for good, and reports whether there were any.
// The server is never told, and the client only with tellClient.
func (l *Link) HalfOpen(tellClient bool) (found bool) {
	l.locked(func() {
		for p := range l.pipes {
			found = !p.silent.Swap(true) || found
			if tellClient {
				_ = p.client.Close()
			}
		}
	})
	return found
}

// LoseReply lets the next request with all of marks through, and breaks its connection
// in place of the reply. It reports whether that happened before ctx ended.
func (l *Link) LoseReply(ctx context.Context, marks ...string) bool {
	lost := make(chan struct{})
	l.locked(func() {
		l.marks, l.lost = nil, lost
		for _, mark := range marks {
			l.marks = append(l.marks, []byte(mark))
		}
	})
	defer l.locked(func() { l.lost = nil })
	select {
	case <-lost:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *Link) inspect(p *pipe, request []byte) {
	l.locked(func() {
		if l.lost == nil || p.silent.Load() {
			return
		}
		for _, mark := range l.marks {
			if !bytes.Contains(request, mark) {
				return
			}
		}
		p.lost.Store(new(l.lost))
		l.lost = nil
	})
}

// carry returns when both ends have closed. First is what the client has sent already.
func (l *Link) carry(p *pipe, first []byte) {
	defer p.close()
	var refuses bool
	l.locked(func() { l.pipes[p], refuses = true, l.refuses })
	defer l.locked(func() { delete(l.pipes, p) })
	if refuses {
		return
	}
	var replying sync.WaitGroup
	replying.Go(func() { l.copy(p, p.client, p.server, nil) })
	l.copy(p, p.server, p.client, first)
	replying.Wait()
}

func (l *Link) copy(p *pipe, to, from net.Conn, chunk []byte) {
	buffer := make([]byte, 8<<10)
	for ended := false; ; {
		var flowing chan struct{}
		l.locked(func() { flowing = l.flowing })
		<-flowing
		if from == p.client {
			l.inspect(p, chunk)
		} else if lost := p.lost.Load(); lost != nil && len(chunk) > 0 {
			close(*lost)
			p.close()
			return
		}
		if !p.silent.Load() {
			_, _ = to.Write(chunk) // the other direction finds a broken end
			if ended {
				_ = to.Close()
			}
		}
		if ended {
			return
		}
		n, err := from.Read(buffer)
		chunk, ended = buffer[:n], err != nil
	}
}

// proxy forwards a new port to a server's, and returns it. Choose tells a connection's link by its first bytes.
func (r *Rig) proxy(server string, choose func(first []byte) *Link) (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", local("0"))
	if err != nil {
		return "", err
	}
	r.listeners = append(r.listeners, listener)
	forward := func(client net.Conn) {
		defer client.Close()
		first := make([]byte, 1024)
		n, err := client.Read(first)
		if err != nil {
			return
		}
		if conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", local(server)); err == nil {
			choose(first[:n]).carry(&pipe{client: client, server: conn}, first[:n])
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go forward(client)
		}
	}()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
