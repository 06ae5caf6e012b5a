// Package testkit gives tests the real parts: a redis-server of their own, a
// link that can fail, and clients that check the protocol as they go.
package testkit

import (
	"context"
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// patience only ends a test that would otherwise hang.
const patience = time.Minute

// A Redis is a redis-server that lives as long as its test.
type Redis struct {
	*redis.Client
	Addr string
}

// URL returns the address as a hub takes it.
func (r *Redis) URL() string { return "redis://" + r.Addr }

// StartRedis runs a durable redis-server on a free port. Arguments override its settings.
func StartRedis(t testing.TB, args ...string) *Redis {
	t.Helper()
	// Another process may take the port between our finding it and Redis's binding it.
	for range 5 {
		if r := tryRedis(t, args); r != nil {
			return r
		}
	}
	t.Fatal("redis-server does not start")
	return nil
}

func tryRedis(t testing.TB, args []string) *Redis {
	listener := listen(t)
	addr := listener.Addr().String()
	_ = listener.Close()
	_, port, _ := net.SplitHostPort(addr)

	defaults := []string{"--bind", "127.0.0.1", "--port", port, "--dir", t.TempDir(), "--save", "", "--appendonly", "yes", "--appendfsync", "always"}
	process := Start(t, exec.CommandContext(context.WithoutCancel(t.Context()), "redis-server", append(defaults, args...)...))
	if _, ok := process.Line("Ready to accept connections"); !ok {
		return nil
	}
	r := &Redis{Client: redis.NewClient(&redis.Options{Addr: addr}), Addr: addr}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func listen(t testing.TB) net.Listener {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// Eventually waits for something that gives no notice when it happens.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// Must returns a value that a test cannot go on without.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
