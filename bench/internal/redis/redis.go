// Package redis starts a redis-server for one run.
package redis

import (
	"context"
	"fmt"
	"net"
	"regexp"

	"github.com/collabhub/collabhub/bench/internal/process"
)

// The values of Redis's appendfsync that are worth measuring.
const (
	EverySecond = "everysec"
	Always      = "always"
)

var ready = regexp.MustCompile(`(?s)port=(\d+).*Ready to accept connections`)

// Start runs Redis on a free loopback port, with its append-only file in dir, and returns its URL.
func Start(ctx context.Context, dir, appendFsync string, settings ...string) (*process.Process, string, error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, "", fmt.Errorf("find a port for Redis: %w", err)
	}
	server, err := process.Start(ctx, process.Command{
		Name: "Redis", Path: "redis-server", Dir: dir, Ready: ready,
		Args: append([]string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--appendonly", "yes", "--appendfsync", appendFsync}, settings...),
	})
	if err != nil {
		return nil, "", err
	}
	return server, "redis://127.0.0.1:" + server.Address, nil
}

// freePort is needed because Redis takes port 0 to mean no TCP at all.
func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	if err := listener.Close(); err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
