// Package redisstore keeps documents in Redis 7.0 or later, for any number of replicas.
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
	"github.com/redis/go-redis/v9/maintnotifications"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

const (
	formatKey   = "collabhub:format"
	listedKey   = "collabhub:listed"
	replicasKey = "collabhub:replicas"

	// callTimeout bounds one round trip. A call that exceeds it has an unknown outcome.
	callTimeout = 5 * time.Second
)

// Options say how to reach Redis.
type Options struct {
	// URL is redis://, rediss:// or unix://, as go-redis reads them.
	URL string
	// SkipDurabilityCheck accepts a server that is not known to fsync every write.
	SkipDurabilityCheck bool
	// LeaseTerm is broadcast.LeaseTerm if zero. All replicas need the same one.
	LeaseTerm time.Duration
	Logger    *zap.Logger
}

// A Store is one replica's connection to Redis.
type Store struct {
	client     *redis.Client
	log        *zap.Logger
	pipeline   *pipeline
	subscriber *subscriber
	*lease
	// Channels ignore the database number, so their names carry it.
	channelPrefix string

	cancel  context.CancelFunc
	running sync.WaitGroup
}

var _ broadcast.Store = (*Store)(nil)

// Open connects to Redis, checks that it will keep what it is given, and takes a lease.
func Open(ctx context.Context, options Options) (*Store, error) {
	client, err := newClient(options.URL)
	if err != nil {
		return nil, err
	}
	s := &Store{
		client:        client,
		log:           cmp.Or(options.Logger, zap.NewNop()),
		pipeline:      newPipeline(client),
		channelPrefix: "collabhub:" + strconv.Itoa(client.Options().DB) + ":",
	}
	s.lease = newLease(client, cmp.Or(options.LeaseTerm, broadcast.LeaseTerm), s.log)
	s.subscriber = newSubscriber(client, s.Replica, s.log)
	if err := s.prepare(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("use Redis at %s: %w", client.Options().Addr, err), client.Close())
	}

	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	s.running.Go(func() { s.pipeline.run(ctx) })
	s.running.Go(func() { s.subscriber.run(ctx) })
	s.running.Go(func() { s.keep(ctx, s.subscriber.tellAll) })
	return s, nil
}

func newClient(rawURL string) (*redis.Client, error) {
	options, err := redis.ParseURL(rawURL)
	if _, quotesPassword := errors.AsType[*url.Error](err); quotesPassword {
		return nil, errors.New("the Redis URL is malformed; it looks like redis://user:password@host:6379/0, with special characters percent-encoded")
	}
	if err != nil {
		return nil, fmt.Errorf("read the Redis URL: %w", err)
	}
	// Rooms retry by themselves, knowing what is safe to send twice.
	options.MaxRetries = -1
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, callTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, callTimeout)
	options.WriteTimeout = cmp.Or(options.WriteTimeout, callTimeout)
	// RESP3 would add a check for pushed messages, and so a system call, to every command.
	options.Protocol = 2
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return redis.NewClient(options), nil
}

func (s *Store) prepare(ctx context.Context, options Options) error {
	if err := checkServer(ctx, s.client, options.SkipDurabilityCheck); err != nil {
		return err
	}
	stored, err := s.client.SetArgs(ctx, formatKey, broadcast.Format, redis.SetArgs{Mode: "NX", Get: true}).Result()
	if err == nil {
		err = broadcast.CheckFormat(stored)
	}
	if err != nil && !errors.Is(err, redis.Nil) {
		return err
	}
	return s.register(ctx)
}

// Close stops using Redis. The lease is left to run out, which gives any
// remaining clients of this replica the time to resume on another.
func (s *Store) Close() error {
	s.cancel()
	err := s.client.Close()
	s.running.Wait()
	return err
}

// Ping reports whether Redis answers.
func (s *Store) Ping(ctx context.Context) error { return s.client.Ping(ctx).Err() }

// Watch subscribes to a document's channel.
func (s *Store) Watch(doc string, w broadcast.Watcher) (stop func()) {
	return s.subscriber.watch(keysOf(doc).channel(s.channelPrefix), w)
}

// Signal publishes a payload, unless Redis is too far behind to take it.
func (s *Store) Signal(doc string, payload []byte) {
	channel := keysOf(doc).channel(s.channelPrefix)
	s.pipeline.post("publish", channel, append([]byte(signalMark+s.Replica()+" "), payload...))
}

// keys is a document's hash tag. Escaping keeps braces out of it, so that no id
// can name another document's keys.
type keys string

func keysOf(doc string) keys { return keys("{" + url.PathEscape(doc) + "}") }

func (k keys) named(name string) string          { return "collabhub:" + string(k) + ":" + name }
func (k keys) head() string                      { return k.named("head") }
func (k keys) log() string                       { return k.named("log") }
func (k keys) table(table document.Table) string { return k.named(table.String()) }
func (k keys) channel(prefix string) string      { return prefix + string(k) }
