// Package testkit gives tests the real parts: a redis-server of their own, a
// link that can fail, and clients that check the protocol as they go.
package testkit

import (
	"context"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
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
	// Dir holds its data.
	Dir string
	// Process is the latest to have been started.
	Process *Process

	t    testing.TB
	args []string
}

// URL returns the address as a hub takes it.
func (r *Redis) URL() string { return "redis://" + r.Addr }

// StartRedis runs a durable redis-server on a free port. Arguments override its settings.
func StartRedis(t testing.TB, args ...string) *Redis {
	t.Helper()
	return startRedis(t, func(_ string, place []string) []string { return slices.Concat(place, durable, args) })
}

var durable = []string{"--save", "", "--appendonly", "yes", "--appendfsync", "always", "--repl-diskless-sync-delay", "0"}

func startRedis(t testing.TB, args func(dir string, place []string) []string) *Redis {
	t.Helper()
	// Another process may take the port between our finding it and Redis's binding it.
	for range 5 {
		r := &Redis{Addr: "127.0.0.1:" + FreePort(t), Dir: t.TempDir(), t: t}
		r.Client = redis.NewClient(&redis.Options{Addr: r.Addr})
		t.Cleanup(func() { _ = r.Close() })
		r.args = args(r.Dir, []string{"--bind", "127.0.0.1", "--port", r.Port(), "--dir", r.Dir})
		if r.start() {
			return r
		}
	}
	t.Fatal("redis-server does not start")
	return nil
}

func (r *Redis) start() bool {
	r.Process = Start(r.t, exec.CommandContext(context.WithoutCancel(r.t.Context()), "redis-server", r.args...))
	ready := "Ready to accept connections"
	if slices.Contains(r.args, "--sentinel") {
		ready = "+monitor"
	}
	_, ok := r.Process.Line(ready)
	return ok
}

// Port returns the port of Addr.
func (r *Redis) Port() string { return strings.TrimPrefix(r.Addr, "127.0.0.1:") }

// Kill ends the server as a crash would.
func (r *Redis) Kill() {
	r.Process.Signal(os.Kill)
	r.Process.Wait()
}

// Revive starts it again, on the same port and with whatever is in Dir.
func (r *Redis) Revive() {
	Eventually(r.t, "Redis has its port again", r.start)
}

// FreePort returns a port that was free just now.
func FreePort(t testing.TB) string {
	listener := listen(t)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	return port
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
