package redisstore

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	maxPipeline  = 512
	maxWaiting   = 4096
	inspectEvery = time.Second
	// ackTimeout is how long a commit waits for Redis's replicas.
	ackTimeout = time.Second
)

var errOtherServer = errors.New("the command was meant for another server")

// A pipeline sends what all rooms asked for during one round trip in the next,
// so that they share its system calls and its fsync. A lone command waits for nothing.
// It keeps to one connection, and so knows which server each command reaches.
type pipeline struct {
	node    *node
	waiting chan *command
	stopped chan struct{}

	conn   *redis.Conn // nil after a failure
	server string
}

type command struct {
	*redis.Cmd
	// server is the identity that it is meant for, if any, and afterwards the one that it met.
	server string
	// replicated makes it fail unless Redis's replicas confirm it.
	replicated bool
	done       chan struct{} // nil if nobody waits for the reply
}

func newPipeline(n *node) *pipeline {
	return &pipeline{node: n, waiting: make(chan *command, maxWaiting), stopped: make(chan struct{})}
}

// do sends a command. Unless it fails, the command then holds its reply.
func (p *pipeline) do(ctx context.Context, c *command) error {
	c.done = make(chan struct{})
	for waiting := p.waiting; ; waiting = nil {
		select {
		case waiting <- c:
		case <-c.done:
			return c.Err()
		case <-ctx.Done():
			return ctx.Err()
		case <-p.stopped:
			return redis.ErrClosed
		}
	}
}

// post sends a command that may as well be lost.
func (p *pipeline) post(args ...any) {
	if len(p.waiting) < maxWaiting/2 {
		select {
		case p.waiting <- &command{Cmd: redis.NewCmd(context.Background(), args...)}:
		default:
		}
	}
}

func (p *pipeline) run(ctx context.Context) {
	defer close(p.stopped)
	defer p.hangUp()
	ticker := time.NewTicker(inspectEvery)
	defer ticker.Stop()
	var group []*command
	for err := p.inspect(); ; {
		group = group[:0]
		if err != nil {
			p.hangUp()
			// Each group that is waiting would take as long to fail.
			for range len(p.waiting) {
				c := <-p.waiting
				c.SetErr(err)
				c.finish()
			}
		}
		select {
		case first := <-p.waiting:
			runtime.Gosched() // rooms that are ready to run are about to join the group
			for group = append(group, first); len(p.waiting) > 0 && len(group) < maxPipeline; {
				group = append(group, <-p.waiting)
			}
			err = p.send(group)
			for _, c := range group {
				c.finish()
			}
			clear(group)
		case <-ticker.C:
			err = p.inspect()
		case <-ctx.Done():
			return
		}
	}
}

func (c *command) finish() {
	if c.done != nil {
		close(c.done)
	}
}

func (p *pipeline) inspect() (err error) {
	if p.conn == nil {
		p.conn = p.node.client.Conn()
	}
	p.server, err = p.node.inspect(context.Background(), p.conn) // the client's own timeouts apply
	return err
}

func (p *pipeline) hangUp() {
	if p.conn != nil {
		// Close alone would give it back to the pool, though it may lead to a server that has been demoted.
		_ = p.conn.Do(p.node.store.ctx, "quit")
		_ = p.conn.Close()
		p.conn = nil
	}
}

// send returns an error only if the connection is of no more use.
func (p *pipeline) send(group []*command) error {
	if p.conn == nil || p.server != p.node.latest().identity {
		p.hangUp()
		if err := p.inspect(); err != nil {
			failAll(group, err, func(*command) bool { return true })
			return err
		}
	}
	ctx, pipe := context.Background(), p.conn.Pipeline()
	for _, c := range group {
		if c.server != "" && c.server != p.server {
			c.SetErr(errOtherServer)
		} else {
			c.server = p.server
			_ = pipe.Process(ctx, c.Cmd) // only queues it
		}
	}
	needed, acks := p.node.acksNeeded(), redis.NewIntCmd(ctx)
	if needed > 0 && slices.ContainsFunc(group, isReplicated) {
		acks = redis.NewIntCmd(ctx, "wait", needed, ackTimeout.Milliseconds())
		_ = pipe.Process(ctx, acks)
	}
	_, err := pipe.Exec(ctx)
	if acks.Val() < int64(needed) {
		short := fmt.Errorf("only %d of the %d Redis replicas needed have confirmed it", acks.Val(), needed)
		failAll(group, errors.Join(short, acks.Err()), isReplicated)
	}
	if _, answered := errors.AsType[redis.Error](err); answered && !redis.IsReadOnlyError(err) {
		return nil
	}
	return err
}

func isReplicated(c *command) bool { return c.replicated }

func failAll(group []*command, err error, affected func(*command) bool) {
	for _, c := range group {
		if c.Err() == nil && affected(c) {
			c.SetErr(err)
		}
	}
}
