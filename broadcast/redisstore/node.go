package redisstore

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"
)

// acksKey tells a hub replica that starts how many replicas Redis has had. A primary that has just restarted has none,
// and may have been replaced by one. In a cluster it would learn of that before taking any write.
const acksKey = "collabhub:acks"

// A node is this replica's dealings with one primary: the only one, or a shard's.
type node struct {
	store  *Store
	client *redis.Client
	lookout
	// Large commits have a pipeline of their own, so that other documents do not queue behind them.
	usual, large *pipeline
	subscriber   *subscriber
	stop         context.CancelFunc

	settlesAt atomic.Pointer[time.Time]
}

func (s *Store) startNode(client *redis.Client) *node {
	n := &node{store: s, client: client, lookout: lookout{patience: s.term}}
	n.settlesAt.Store(new(time.Time))
	n.usual, n.large = newPipeline(n), newPipeline(n)
	n.subscriber = newSubscriber(s, client)
	var ctx context.Context
	ctx, n.stop = context.WithCancel(s.ctx)
	s.running.Go(func() { n.usual.run(ctx) })
	s.running.Go(func() { n.large.run(ctx) })
	s.running.Go(func() { n.subscriber.run(ctx) })
	return n
}

// inspect returns the identity of the server behind conn.
func (n *node) inspect(ctx context.Context, conn *redis.Conn) (string, error) {
	found, err := inspect(ctx, conn)
	if err != nil {
		return "", err
	}
	before := n.latest()
	if before.identity == "" && n.store.cluster == nil {
		if before.replicas, err = conn.Get(ctx, acksKey).Int(); err != nil && !errors.Is(err, redis.Nil) {
			return "", err
		}
		n.recall(before.replicas)
	}
	replaced := n.see(found, time.Now())
	if needed := n.latest().replicas; needed != before.replicas && n.store.cluster == nil {
		_ = conn.Set(ctx, acksKey, needed, 0) // every hub replica does the same
	}
	if replaced {
		n.store.log.Warn("Redis has restarted or failed over; the open documents are checked against it")
		n.unsettle()
		n.store.running.Go(n.checkAgain)
	}
	return found.identity, nil
}

// checkAgain tells of a new server that would have been refused at the start. Refusing it now would only stop the editing.
func (n *node) checkAgain() {
	if err := n.store.checkServer(n.store.ctx, n.client); err != nil && n.store.ctx.Err() == nil {
		n.store.log.Error("the new Redis primary fails its checks", zap.Error(err))
	}
}

// unsettle follows anything by which the server may have lost writes. Every
// room then compares its copy, while those that lack one hold back for a time.
func (n *node) unsettle() {
	n.settlesAt.Store(new(time.Now().Add(n.store.term * 3 / 10)))
	n.subscriber.restart() // which may still be listening to the server before
	nudge(n.store.upsets)
}

func (n *node) settling() time.Duration { return max(0, time.Until(*n.settlesAt.Load())) }

// acksNeeded returns how many of Redis's replicas must have a commit.
func (n *node) acksNeeded() int {
	if fixed := n.store.options.ReplicaAcks; fixed != nil {
		return *fixed
	}
	return n.latest().replicas
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
