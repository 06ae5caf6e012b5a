// Package redisstore keeps documents in Redis 7.0 or later, or Valkey, for any number of
// replicas. Redis may stand alone, be watched by Sentinel, or be a Cluster.
//
// Each document has a hash for its head and for each table, a stream for its
// log, and a channel. The stream is the truth; the channel only makes it fast.
package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

const (
	formatKey   = "collabhub:format"
	listedKey   = "collabhub:listed"
	replicasKey = "collabhub:replicas"

	// callTimeout is go-redis's bound on one round trip. A call that exceeds it has an unknown outcome.
	callTimeout = 5 * time.Second
)

// Options say how to reach Redis.
type Options struct {
	// URL begins with redis://, redis+sentinel:// or redis+cluster://, the same with rediss for TLS,
	// or unix://. It takes go-redis's parameters, and the PEM files tls_ca, tls_cert and tls_key.
	URL string
	// SkipDurabilityCheck accepts a server that is not known to fsync every write.
	SkipDurabilityCheck bool
	// ReplicaAcks is how many of Redis's own replicas must have a commit before it counts. If nil, all must.
	ReplicaAcks *int
	// LeaseTerm is broadcast.LeaseTerm if zero. All replicas need the same one.
	LeaseTerm time.Duration
	Logger    *zap.Logger
}

// A Store is one replica's connection to Redis.
type Store struct {
	options Options
	log     *zap.Logger
	client  redis.UniversalClient
	*lease
	// Channels ignore the database number, so their names carry it.
	channelPrefix string

	logScript, commitScript script

	// One of these two is set.
	only    *node
	cluster *redis.ClusterClient

	moved, upsets chan struct{}

	nodesMu   sync.Mutex
	nodes     map[*redis.Client]*node
	watchesMu sync.Mutex
	watches   map[string]*watch // by channel

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

var _ broadcast.Store = (*Store)(nil)

// Open connects to Redis, checks that it will keep what it is given, and takes a lease.
func Open(ctx context.Context, options Options) (*Store, error) {
	s := &Store{
		options: options, log: cmp.Or(options.Logger, zap.NewNop()),
		moved: make(chan struct{}, 1), upsets: make(chan struct{}, 1),
		nodes: map[*redis.Client]*node{}, watches: map[string]*watch{},
	}
	var db int
	address, err := parseAddress(options.URL)
	if err == nil {
		s.client, db, err = address.connect()
	}
	if err != nil {
		return nil, fmt.Errorf("read the Redis URL: %w", err)
	}
	if s.cluster, _ = s.client.(*redis.ClusterClient); s.cluster != nil {
		s.cluster.OnNewNode(func(client *redis.Client) { client.AddHook(leanDialer{}) })
	} else {
		s.client.AddHook(leanDialer{})
	}
	s.channelPrefix = "collabhub:" + strconv.Itoa(db) + ":"
	s.logScript, s.commitScript = s.newScript("flags=no-writes", logSource), s.newScript("", commitSource)
	s.lease = newLease(s.client, cmp.Or(options.LeaseTerm, broadcast.LeaseTerm), s.log)
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("use Redis at %s: %w", cmp.Or(address.url.Host, address.url.Path), err), s.Close())
	}
	s.running.Go(func() { s.keep(s.ctx, s.tellAll, s.wentBack) })
	if s.cluster != nil {
		s.running.Go(s.followCluster)
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	primaries, err := s.primaries(ctx)
	for _, client := range primaries {
		err = cmp.Or(err, s.checkServer(ctx, client))
	}
	if err == nil {
		err = s.claimFormat(ctx)
	}
	if err == nil {
		err = s.register(ctx)
	}
	if err != nil {
		return err
	}
	for _, client := range primaries {
		s.nodes[client] = s.startNode(client)
	}
	if s.cluster == nil {
		s.only = s.nodes[primaries[0]]
	}
	return nil
}

func (s *Store) claimFormat(ctx context.Context) error {
	stored, err := s.client.SetArgs(ctx, formatKey, broadcast.Format, redis.SetArgs{Mode: "NX", Get: true}).Result()
	if errors.Is(err, redis.Nil) {
		return nil
	}
	if err != nil {
		return err
	}
	return broadcast.CheckFormat(stored)
}

// wentBack follows a renewal which shows that Redis has lost writes.
func (s *Store) wentBack() {
	s.eachNode((*node).unsettle)
	s.log.Error("Redis has come back without its newest data, or empty. Open documents are restored from the replicas' copies. " +
		"Any others that it has lost need `collabhub restore` and your backup")
	_ = s.claimFormat(s.ctx) // the next replica to start does this too
}

// Close stops using Redis. The lease is left to run out, which gives any
// remaining clients of this replica the time to resume on another.
func (s *Store) Close() error {
	s.nodesMu.Lock()
	s.cancel()
	s.nodesMu.Unlock()
	err := s.client.Close()
	s.running.Wait()
	return err
}

// Ping reports whether Redis answers; of a cluster, the shard with the leases.
func (s *Store) Ping(ctx context.Context) error { return s.client.Exists(ctx, replicasKey).Err() }

// keys is a document's hash tag. Escaping keeps braces out of it, so that no id
// can name another document's keys.
type keys string

func keysOf(doc string) keys { return keys("{" + url.PathEscape(doc) + "}") }

func (k keys) named(name string) string          { return "collabhub:" + string(k) + ":" + name }
func (k keys) head() string                      { return k.named("head") }
func (k keys) log() string                       { return k.named("log") }
func (k keys) table(table document.Table) string { return k.named(table.String()) }
func (k keys) channel(prefix string) string      { return prefix + string(k) }
