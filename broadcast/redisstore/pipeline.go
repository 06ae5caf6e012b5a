package redisstore

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

const (
	maxPipeline = 512
	maxWaiting  = 4096
)

// A pipeline sends what all rooms asked for during one round trip in the next,
// so that they share its system calls and its fsync. A lone command waits for nothing.
type pipeline struct {
	client  *redis.Client
	waiting chan command
	stopped chan struct{}
}

type command struct {
	*redis.Cmd
	done chan struct{} // nil if nobody waits for the reply
}

func newPipeline(client *redis.Client) *pipeline {
	return &pipeline{client: client, waiting: make(chan command, maxWaiting), stopped: make(chan struct{})}
}

// do sends a command and returns its reply.
func (p *pipeline) do(ctx context.Context, args ...any) (any, error) {
	c := command{redis.NewCmd(ctx, args...), make(chan struct{})}
	for waiting := p.waiting; ; waiting = nil {
		select {
		case waiting <- c:
		case <-c.done:
			return c.Result()
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-p.stopped:
			return nil, redis.ErrClosed
		}
	}
}

// post sends a command that may as well be lost.
func (p *pipeline) post(args ...any) {
	if len(p.waiting) < maxWaiting/2 {
		select {
		case p.waiting <- command{Cmd: redis.NewCmd(context.Background(), args...)}:
		default:
		}
	}
}

func (p *pipeline) run(ctx context.Context) {
	defer close(p.stopped)
	var group []command
	for {
		select {
		case first := <-p.waiting:
			group = append(group[:0], first)
		case <-ctx.Done():
			return
		}
		for len(p.waiting) > 0 && len(group) < maxPipeline {
			group = append(group, <-p.waiting)
		}
		if err := p.send(group); err != nil {
			// Each group behind this one would take as long to fail.
			for range len(p.waiting) {
				c := <-p.waiting
				c.SetErr(err)
				group = append(group, c)
			}
		}
		for _, c := range group {
			if c.done != nil {
				close(c.done)
			}
		}
		clear(group)
	}
}

// send returns an error only if Redis did not answer.
func (p *pipeline) send(group []command) error {
	ctx := context.Background() // the client's own timeouts apply
	pipe := p.client.Pipeline()
	for _, c := range group {
		_ = pipe.Process(ctx, c.Cmd) // only queues it
	}
	_, err := pipe.Exec(ctx)
	if _, answered := errors.AsType[redis.Error](err); answered {
		return nil
	}
	return err
}
