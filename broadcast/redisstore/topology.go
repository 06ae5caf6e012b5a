package redisstore

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// A command is sent again this soon while its slot is on the move.
const redirectPause = 20 * time.Millisecond

// primaries returns a client for each of them, after asking a cluster how it is laid out now.
func (s *Store) primaries(ctx context.Context) ([]*redis.Client, error) {
	if s.cluster == nil {
		return []*redis.Client{s.client.(*redis.Client)}, nil
	}
	var mu sync.Mutex
	var clients []*redis.Client
	err := s.cluster.ForEachMaster(ctx, func(_ context.Context, client *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		clients = append(clients, client)
		return nil
	})
	return clients, err
}

// nodeOf returns the node that has a key, as far as is known. It does not block.
func (s *Store) nodeOf(key string) (*node, error) {
	if s.cluster == nil {
		return s.only, nil
	}
	client, err := s.cluster.MasterForKey(s.ctx, key)
	if err != nil {
		return nil, err
	}
	s.nodesMu.Lock()
	defer s.nodesMu.Unlock()
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	n := s.nodes[client]
	if n == nil {
		n = s.startNode(client)
		n.unsettle() // it may have been promoted
		s.nodes[client] = n
	}
	return n, nil
}

func (s *Store) eachNode(do func(*node)) {
	s.nodesMu.Lock()
	defer s.nodesMu.Unlock()
	for _, n := range s.nodes {
		do(n)
	}
}

// onNode calls use with the node that has a key. While the key's slot is being
// moved it waits, because a document cannot be used until all its keys are in one place.
func (s *Store) onNode(ctx context.Context, key string, use func(*node) error) error {
	for started := time.Now(); ; {
		n, err := s.nodeOf(key)
		if err == nil {
			err = use(n)
		}
		if !redirected(err) || time.Since(started) > callTimeout {
			return err
		}
		nudge(s.moved)
		select {
		case <-time.After(redirectPause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func redirected(err error) bool {
	return err != nil && (redis.HasErrorPrefix(err, "MOVED") || redis.HasErrorPrefix(err, "ASK") || redis.HasErrorPrefix(err, "TRYAGAIN"))
}

// followCluster keeps the nodes and the subscriptions in step with the cluster's layout.
func (s *Store) followCluster() {
	for {
		select {
		case <-time.After(inspectEvery):
		case <-s.moved:
			time.Sleep(redirectPause) // a resharding moves many slots
		case <-s.ctx.Done():
			return
		}
		primaries, err := s.primaries(s.ctx)
		if err != nil {
			continue // the calls that fail will say why
		}
		s.eachNode(func(n *node) {
			if !slices.Contains(primaries, n.client) {
				n.stop()
				delete(s.nodes, n.client)
			}
		})
		s.rehomeWatches()
	}
}
