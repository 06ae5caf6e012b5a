package redisstore

import (
	"context"
	"net"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/internal/poll"
)

// leanDialer is a go-redis hook that changes only how connections make their system calls.
type leanDialer struct{}

func (leanDialer) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		return poll.Lean(conn), err
	}
}

func (leanDialer) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (leanDialer) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
