package redisstore

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
)

// A message is a mark, a word, a space and a payload. A commit's word is the next
// turn, as "replica:milliseconds", and a signal's is the replica that sent it.
const (
	commitMark = "c"
	signalMark = "s"
)

const (
	pingEvery = 2 * time.Second
	// go-redis sends pings but never misses a pong, so silence is timed here.
	silenceLimit = pingEvery + callTimeout
	redialAfter  = 250 * time.Millisecond
)

// A subscriber keeps one connection subscribed to the channels of the open documents.
type subscriber struct {
	client *redis.Client
	self   func() string
	log    *zap.Logger
	wake   chan struct{}

	mu       sync.Mutex
	watchers map[string]broadcast.Watcher
	// pending holds the channels that Redis has yet to be told about.
	pending map[string]struct{}
}

func newSubscriber(client *redis.Client, self func() string, log *zap.Logger) *subscriber {
	return &subscriber{
		client: client, self: self, log: log, wake: make(chan struct{}, 1),
		watchers: map[string]broadcast.Watcher{}, pending: map[string]struct{}{},
	}
}

func (s *subscriber) watch(channel string, w broadcast.Watcher) (stop func()) {
	s.set(channel, w)
	return func() { s.set(channel, nil) }
}

func (s *subscriber) set(channel string, w broadcast.Watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers[channel] = w; w == nil {
		delete(s.watchers, channel)
	}
	s.pending[channel] = struct{}{}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *subscriber) watcher(channel string) broadcast.Watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watchers[channel]
}

func (s *subscriber) tellAll(tell func(broadcast.Watcher)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watchers {
		tell(w)
	}
}

func (s *subscriber) run(ctx context.Context) {
	for {
		if err := s.connect(ctx); ctx.Err() == nil {
			s.log.Debug("the subscription has ended, and begins anew", zap.Error(err))
		}
		select {
		case <-time.After(redialAfter):
		case <-ctx.Done():
			return
		}
	}
}

// connect uses one connection until it fails.
func (s *subscriber) connect(ctx context.Context) error {
	s.mu.Lock()
	for channel := range s.watchers {
		s.pending[channel] = struct{}{}
	}
	s.mu.Unlock()

	pubsub := s.client.Subscribe(ctx)
	ctx, fail := context.WithCancelCause(ctx)
	var receiving sync.WaitGroup
	receiving.Go(func() { fail(s.receive(ctx, pubsub)) })
	fail(s.send(ctx, pubsub))
	_ = pubsub.Close() // it has failed already
	receiving.Wait()
	return context.Cause(ctx)
}

func (s *subscriber) send(ctx context.Context, pubsub *redis.PubSub) error {
	ticker := time.NewTicker(pingEvery)
	defer ticker.Stop()
	for {
		if err := s.sendPending(ctx, pubsub); err != nil {
			return err
		}
		select {
		case <-s.wake:
		case <-ticker.C:
			if err := pubsub.Ping(ctx); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *subscriber) sendPending(ctx context.Context, pubsub *redis.PubSub) error {
	var wanted, unwanted []string
	s.mu.Lock()
	for channel := range s.pending {
		if s.watchers[channel] != nil {
			wanted = append(wanted, channel)
		} else {
			unwanted = append(unwanted, channel)
		}
	}
	clear(s.pending)
	s.mu.Unlock()

	if len(unwanted) > 0 {
		if err := pubsub.Unsubscribe(ctx, unwanted...); err != nil {
			return err
		}
	}
	if len(wanted) > 0 {
		return pubsub.Subscribe(ctx, wanted...)
	}
	return nil
}

func (s *subscriber) receive(ctx context.Context, pubsub *redis.PubSub) error {
	for {
		received, err := pubsub.ReceiveTimeout(ctx, silenceLimit)
		if err != nil {
			return err
		}
		switch m := received.(type) {
		case *redis.Subscription:
			if w := s.watcher(m.Channel); w != nil && m.Kind == "subscribe" {
				w.Listening()
			}
		case *redis.Message:
			if w := s.watcher(m.Channel); w != nil {
				s.deliver(w, m.Payload)
			}
		}
	}
}

func (s *subscriber) deliver(w broadcast.Watcher, message string) {
	self := s.self()
	if signal, ok := strings.CutPrefix(message, signalMark); ok {
		if origin, payload, _ := strings.Cut(signal, " "); origin != self {
			w.Signalled([]byte(payload))
		}
		return
	}
	turn, text, _ := strings.Cut(strings.TrimPrefix(message, commitMark), " ")
	entry, err := broadcast.ParseEntry([]byte(text))
	if err != nil {
		w.Listening() // whatever it was, the stream has it
		return
	}
	var wait time.Duration
	if next, length, _ := strings.Cut(turn, ":"); next != self {
		millis, _ := strconv.Atoi(length)
		wait = time.Duration(millis) * time.Millisecond
	}
	w.Committed(entry, wait)
}
