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
