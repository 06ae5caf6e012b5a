package redis

import (
	"context"
	"net"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Delayed returns a URL that leads to the same Redis, with a delay added to every round trip, until ctx ends.
func Delayed(ctx context.Context, url string, delay time.Duration) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(ctx, client, strings.TrimPrefix(url, "redis://"), delay/2)
		}
	}()
	return "redis://" + listener.Addr().String(), nil
}

func relay(ctx context.Context, client net.Conn, address string, delay time.Duration) {
	defer func() { _ = client.Close() }()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	var ways sync.WaitGroup
	ways.Go(func() { pass(server, client, delay) })
	pass(client, server, delay)
	ways.Wait()
}

// pass delays each piece from its own arrival, so that a long message is delayed only once.
func pass(to, from net.Conn, delay time.Duration) {
	type piece struct {
		bytes []byte
		due   time.Time
	}
	pieces := make(chan piece, 1024)
	go func() {
		defer close(pieces)
		buffer := make([]byte, 64<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			pieces <- piece{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		}
	}()
	for p := range pieces {
		if wait := time.Until(p.due); wait > 0 {
			_ = unix.Nanosleep(new(unix.NsecToTimespec(wait.Nanoseconds())), nil) // Go's timers would add up to a millisecond
		}
		_, _ = to.Write(p.bytes) // after a failure, the other way ends the connection
	}
	_ = to.Close()
}
