package redisstore

import (
	"context"
	"errors"
	"maps"
	"slices"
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

var errRestarted = errors.New("the server may be another one now")

// A subscriber keeps one connection subscribed to the channels of the open documents on its node.
type subscriber struct {
	store          *Store
	client         *redis.Client
	wake, restarts chan struct{}

	mu       sync.Mutex
	watchers map[string]broadcast.Watcher
	// pending holds the channels that Redis has yet to be told about.
	pending map[string]struct{}
	// unconfirmed holds those that it has not accepted, or has dropped with their slot.
	unconfirmed map[string]struct{}
}

func newSubscriber(store *Store, client *redis.Client) *subscriber {
	return &subscriber{
		store: store, client: client, wake: make(chan struct{}, 1), restarts: make(chan struct{}, 1),
		watchers: map[string]broadcast.Watcher{}, pending: map[string]struct{}{}, unconfirmed: map[string]struct{}{},
	}
}

func (s *subscriber) restart() { nudge(s.restarts) }

func (s *subscriber) set(channel string, w broadcast.Watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers[channel] = w; w == nil {
		delete(s.watchers, channel)
	}
	s.pending[channel] = struct{}{}
	nudge(s.wake)
}

func (s *subscriber) watcher(channel string) broadcast.Watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watchers[channel]
}

func (s *subscriber) run(ctx context.Context) {
	for {
		if err := s.connect(ctx); ctx.Err() == nil {
			s.store.log.Debug("the subscription has ended, and begins anew", zap.Error(err))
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
			s.askAgain()
		case <-s.restarts:
			return errRestarted
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *subscriber) askAgain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.pending, s.unconfirmed)
}

func (s *subscriber) sendPending(ctx context.Context, pubsub *redis.PubSub) error {
	var wanted, unwanted []string
	s.mu.Lock()
	for channel := range s.pending {
		if s.watchers[channel] != nil {
			wanted, s.unconfirmed[channel] = append(wanted, channel), struct{}{}
		} else {
			unwanted = append(unwanted, channel)
			delete(s.unconfirmed, channel)
		}
	}
	clear(s.pending)
	s.mu.Unlock()

	subscribe, unsubscribe, perCommand := pubsub.Subscribe, pubsub.Unsubscribe, 1000
	if s.store.cluster != nil {
		subscribe, unsubscribe, perCommand = pubsub.SSubscribe, pubsub.SUnsubscribe, 1 // a command keeps to one slot
	}
	var err error
	for channels := range slices.Chunk(unwanted, perCommand) {
		if err == nil {
			err = unsubscribe(ctx, channels...)
		}
	}
	for channels := range slices.Chunk(wanted, perCommand) {
		if err == nil {
			err = subscribe(ctx, channels...)
		}
	}
	return err
}

// confirm takes in Redis's word that a subscription has begun or ended.
func (s *subscriber) confirm(m *redis.Subscription) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch w := s.watchers[m.Channel]; {
	case w == nil:
	case strings.HasSuffix(m.Kind, "unsubscribe"):
		s.unconfirmed[m.Channel] = struct{}{}
		nudge(s.store.moved)
	default:
		delete(s.unconfirmed, m.Channel)
		w.Listening()
	}
}

func (s *subscriber) receive(ctx context.Context, pubsub *redis.PubSub) error {
	for {
		received, err := pubsub.ReceiveTimeout(ctx, silenceLimit)
		if redirected(err) {
			nudge(s.store.moved)
		} else if err != nil {
			return err
		}
		switch m := received.(type) {
		case *redis.Subscription:
			s.confirm(m)
		case *redis.Message:
			if w := s.watcher(m.Channel); w != nil {
				s.deliver(w, m.Payload)
			}
		}
	}
}

func (s *subscriber) deliver(w broadcast.Watcher, message string) {
	self := s.store.Replica()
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
