package redisstore

import (
	"github.com/collabhub/collabhub/broadcast"
)

// A watch is an open document's watcher, and the node on which it is subscribed, if any.
type watch struct {
	broadcast.Watcher
	home *node
}

// Watch subscribes to a document's channel.
func (s *Store) Watch(doc string, watcher broadcast.Watcher) (stop func()) {
	channel, w := keysOf(doc).channel(s.channelPrefix), &watch{Watcher: watcher}
	s.watchesMu.Lock()
	defer s.watchesMu.Unlock()
	s.watches[channel] = w
	s.rehome(channel, w)
	return func() {
		s.watchesMu.Lock()
		defer s.watchesMu.Unlock()
		delete(s.watches, channel)
		w.move(channel, nil)
	}
}

func (s *Store) rehome(channel string, w *watch) {
	home, _ := s.nodeOf(channel) // without one, the next look at the cluster tries again
	w.move(channel, home)
}

func (w *watch) move(channel string, home *node) {
	if w.home == home {
		return
	}
	if w.home != nil {
		w.home.subscriber.set(channel, nil)
	}
	if w.home = home; home != nil {
		home.subscriber.set(channel, w.Watcher)
	}
}

func (s *Store) rehomeWatches() {
	s.watchesMu.Lock()
	defer s.watchesMu.Unlock()
	for channel, w := range s.watches {
		s.rehome(channel, w)
	}
}

func (s *Store) tellAll(tell func(broadcast.Watcher)) {
	s.watchesMu.Lock()
	defer s.watchesMu.Unlock()
	for _, w := range s.watches {
		tell(w.Watcher)
	}
}

// Signal publishes a payload, unless Redis is too far behind to take it.
func (s *Store) Signal(doc string, payload []byte) {
	channel := keysOf(doc).channel(s.channelPrefix)
	if n, err := s.nodeOf(channel); err == nil {
		n.usual.post(s.publishCommand(), channel, append([]byte(signalMark+s.Replica()+" "), payload...))
	}
}

// publishCommand keeps a cluster's messages within the document's shard.
func (s *Store) publishCommand() string {
	if s.cluster != nil {
		return "SPUBLISH"
	}
	return "PUBLISH"
}

// Upsets yields after Redis has restarted, failed over or gone back in time.
func (s *Store) Upsets() <-chan struct{} { return s.upsets }
