package socket

import (
	"net"
	"testing"
)

func TestAPeerThatReadsNoPongsGetsFewQueued(t *testing.T) {
	ours, theirs := net.Pipe()
	var o outbox
	o.attach(ours, func() {})
	for range 1000 {
		o.control([]byte{finalPong, 0})
	}
	o.mu.Lock()
	queued := len(o.queue)
	o.mu.Unlock()
	_ = theirs.Close()
	o.writer.Wait()
	if queued < maxPongs || queued > maxPongs+1 {
		t.Fatalf("%d pongs were queued", queued)
	}
}

// A slowCloser is like a TLS connection, whose Close waits for a peer that reads nothing.
type slowCloser struct {
	net.Conn
	closing, done chan struct{}
}

func (c slowCloser) Close() error {
	close(c.closing)
	<-c.done
	return c.Conn.Close()
}

func TestNobodyWaitsForAConnectionThatIsSlowToClose(t *testing.T) {
	for _, writing := range []bool{false, true} {
		ours, _ := net.Pipe()
		conn := slowCloser{ours, make(chan struct{}), make(chan struct{})}
		var o outbox
		o.attach(conn, func() {})
		if writing {
			o.control(pingFrame)
		}
		o.writer.Go(o.close)
		<-conn.closing
		if o.mu.TryLock() {
			o.mu.Unlock()
		} else {
			t.Errorf("writing=%v: a room that sent now would wait", writing)
		}
		close(conn.done)
		o.writer.Wait()
	}
}
