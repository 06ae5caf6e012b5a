package redisstore

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t *testing.T, url string) *Store {
	s := testkit.Must(Open(t.Context(), Options{URL: url}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// next returns a commit that sets a part and a lock.
func next(head broadcast.Head, body string, turn time.Duration) *broadcast.Commit {
	batch := &document.Batch{Retained: head.ID == ""}
	row := []document.Row{{Key: "a", Value: []byte(body)}}
	batch.Rows[document.Parts], batch.Rows[document.Locks] = row, row
	return &broadcast.Commit{
		Entry: head.Next(uuid.NewString(), 0, []byte(body)), Batch: batch, KeepUntil: time.Now().Add(time.Hour), Turn: turn,
	}
}

func commit(t *testing.T, s *Store, c *broadcast.Commit) broadcast.Head {
	t.Helper()
	if outcome, err := s.Commit(t.Context(), "doc", c); err != nil || !outcome.Stored {
		t.Fatalf("not stored: %+v, %v", outcome, err)
	}
	return c.Entry.Head
}

func lose(t *testing.T, s *Store, c *broadcast.Commit) broadcast.Outcome {
	t.Helper()
	outcome, err := s.Commit(t.Context(), "doc", c)
	if err != nil || outcome.Stored {
		t.Fatalf("not refused: %+v, %v", outcome, err)
	}
	return outcome
}

// A watcher reports what it hears as text.
type watcher chan string

func (w watcher) Committed(e broadcast.Entry, wait time.Duration) {
	w <- fmt.Sprintf("%d %s, wait %s", e.Offset, e.Body, wait)
}
func (w watcher) Signalled(payload []byte) { w <- "signal " + string(payload) }
func (w watcher) Listening()               { w <- "listening" }
func (w watcher) LeaseLapsed()             {}
func (w watcher) ReplicasChanged()         {}

func listen(t *testing.T, s *Store) watcher {
	w := make(watcher, 100)
	t.Cleanup(s.Watch("doc", w))
	w.expect(t, "listening")
	return w
}

func (w watcher) expect(t *testing.T, want string) {
	t.Helper()
	if got := <-w; got != want {
		t.Fatalf("heard %.80q, want %q", got, want)
	}
}

func TestOpenRefusesAServerThatCouldLoseData(t *testing.T) {
	for _, c := range []struct {
		settings string
		skip     bool
		want     string
	}{
		{"--appendonly no", false, "(appendonly is no): set `appendonly yes`, `appendfsync always`"},
		{"--appendfsync everysec", false, "appendfsync is everysec"},
		{"--no-appendfsync-on-rewrite yes", false, "no-appendfsync-on-rewrite is yes"},
		{"--rename-command CONFIG hidden", false, "--redis-skip-durability-check"},
		{"--maxmemory-policy volatile-lru", true, "set `maxmemory-policy noeviction`"},
		{"--appendonly no --rename-command CONFIG hidden", true, ""},
	} {
		url := testkit.StartRedis(t, strings.Fields(c.settings)...).URL()
		s, err := Open(t.Context(), Options{URL: url, SkipDurabilityCheck: c.skip})
		if err == nil {
			_ = s.Close()
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.settings, err, c.want)
		}
	}
}

func TestOpenRefusesANewerFormatAndKeepsThePasswordToItself(t *testing.T) {
	server := testkit.StartRedis(t)
	server.Set(t.Context(), formatKey, "2", 0)
	if _, err := Open(t.Context(), Options{URL: server.URL()}); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
	for _, url := range []string{"redis://u:hunter2@" + server.Addr, "redis://u:hunter2%@" + server.Addr} {
		if _, err := Open(t.Context(), Options{URL: url}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestLosersTakeTurns(t *testing.T) {
	server := testkit.StartRedis(t)
	fast, slow, slower := open(t, server.URL()), open(t, server.URL()), open(t, server.URL())
	fastHears, slowerHears := listen(t, fast), listen(t, slower)
	head := commit(t, fast, next(broadcast.Head{}, "1", time.Hour))
	fastHears.expect(t, "1 1, wait 0s")
	slowerHears.expect(t, "1 1, wait 0s")

	if wait := lose(t, slow, next(broadcast.Head{}, "2", time.Hour)).Wait; wait != 0 {
		t.Fatalf("the first in the queue must wait %s", wait)
	}
	if wait := lose(t, slower, next(broadcast.Head{}, "3", 2*time.Hour)).Wait; wait == 0 {
		t.Fatal("the second in the queue need not wait")
	}
	lose(t, fast, next(head, "4", time.Hour))

	head = commit(t, slow, next(head, "2", time.Hour))
	slowerHears.expect(t, "2 2, wait 0s")
	fastHears.expect(t, "2 2, wait 2h0m0s")
	lose(t, fast, next(head, "4", time.Hour))

	// A holder who overruns the turn is dropped by the next to ask.
	server.HSet(t.Context(), keysOf("doc").head(), "deadline", 0)
	head = commit(t, fast, next(head, "4", time.Hour))
	commit(t, slow, next(head, "5", time.Hour))
}

func TestWatchersHearOfTheSameDatabase(t *testing.T) {
	server := testkit.StartRedis(t)
	a, b, elsewhere := open(t, server.URL()), open(t, server.URL()), open(t, server.URL()+"/1")
	aHears, bHears := listen(t, a), listen(t, b)

	commit(t, elsewhere, next(broadcast.Head{}, "another database", 0))
	head := commit(t, a, next(broadcast.Head{}, "small", 0))
	bHears.expect(t, "5 small, wait 0s")
	commit(t, a, next(head, strings.Repeat("x", maxPublished), 0))
	bHears.expect(t, "65541 , wait 0s")
	aHears.expect(t, "5 small, wait 0s")
	aHears.expect(t, "65541 , wait 0s")
	b.Signal("doc", []byte("hello"))
	aHears.expect(t, "signal hello")

	server.ClientKillByFilter(t.Context(), "TYPE", "pubsub")
	aHears.expect(t, "listening")
	bHears.expect(t, "listening")
}

func TestACommitThatCannotFinishWritesNothing(t *testing.T) {
	server := testkit.StartRedis(t)
	s, k := open(t, server.URL()), keysOf("doc")
	head := commit(t, s, next(broadcast.Head{}, "first", 0))
	unchanged := func(when string) {
		t.Helper()
		_, err := s.Commit(t.Context(), "doc", next(head, "second", 0))
		part, entries := server.HGet(t.Context(), k.table(document.Parts), "a").Val(), server.XLen(t.Context(), k.log()).Val()
		if err == nil || part != "first" || entries != 1 {
			t.Fatalf("%s: error %v, part %q, %d entries", when, err, part, entries)
		}
	}

	server.ConfigSet(t.Context(), "maxmemory", "1")
	unchanged("out of memory")
	server.ConfigSet(t.Context(), "maxmemory", "0")
	server.Rename(t.Context(), k.table(document.Locks), "aside")
	server.Set(t.Context(), k.table(document.Locks), "not a hash", 0)
	unchanged("a key of the wrong type")

	server.Rename(t.Context(), "aside", k.table(document.Locks))
	server.ScriptFlush(t.Context())
	commit(t, s, next(head, "second", 0))
}

func TestLostRowsAreNoticed(t *testing.T) {
	server := testkit.StartRedis(t)
	s, k := open(t, server.URL()), keysOf("doc")
	head := commit(t, s, next(broadcast.Head{}, "first", 0))
	server.Del(t.Context(), k.table(document.Locks), k.table(document.Parts))

	if !testkit.Must(s.Load(t.Context(), "doc")).Damaged || !testkit.Must(s.Log(t.Context(), "doc", head.Position)).Damaged ||
		!lose(t, s, next(head, "second", 0)).Missed.Damaged {
		t.Error("the lost locks went unnoticed")
	}
	if err := s.ScanParts(t.Context(), "doc", nil); !errors.Is(err, broadcast.ErrDamaged) {
		t.Errorf("scanning the lost parts: %v", err)
	}
}

func TestOnlyContentAndItsHeadNeverExpire(t *testing.T) {
	server := testkit.StartRedis(t)
	s := open(t, server.URL())
	lasting := func() (names []string) {
		for _, name := range []string{"head", "log", "locks", "members", "parts"} {
			if server.TTL(t.Context(), keysOf("doc").named(name)).Val() == -1 {
				names = append(names, name)
			}
		}
		return names
	}
	head := commit(t, s, next(broadcast.Head{}, "first", 0))
	c := next(head, "second", 0)
	c.Batch.Rows[document.Members] = c.Batch.Rows[document.Locks]
	head = commit(t, s, c)
	if got := fmt.Sprint(lasting()); got != "[parts]" {
		t.Errorf("%s never expire", got)
	}
	c = next(head, "third", 0)
	c.Permanent, c.Batch.Retained = true, true
	commit(t, s, c)
	if got := fmt.Sprint(lasting()); got != "[head parts]" {
		t.Errorf("%s never expire", got)
	}
}

func TestOnlyAReplicaThatHasBeenThereForATermEvicts(t *testing.T) {
	server := testkit.StartRedis(t)
	l := newLease(server.Client, time.Hour, open(t, server.URL()+"/1").log)
	if err := l.register(t.Context()); err != nil {
		t.Fatal(err)
	}
	self := l.Replica()
	ago := func(d time.Duration) int64 { return l.Now().Add(-d).UnixMilli() }
	evictsAfter := func(ownGap, ownSteady, otherGap time.Duration) bool {
		server.HSet(t.Context(), replicasKey, self, fmt.Sprint(ago(ownGap), ago(ownSteady)), "other", fmt.Sprint(ago(otherGap), 1))
		if err := l.renew(t.Context(), &roster{self: self, storeTime: time.UnixMilli(1)}); err != nil {
			t.Fatal(err)
		}
		return testkit.Must(l.Dead(t.Context(), "other"))
	}
	switch {
	case evictsAfter(2*time.Hour, 9*time.Hour, 2*time.Hour):
		t.Error("the first replica back after an outage evicted another")
	case evictsAfter(0, 50*time.Minute, 2*time.Hour):
		t.Error("a replica evicted another before it had held its lease for a term")
	case evictsAfter(0, 9*time.Hour, 50*time.Minute):
		t.Error("a lease was ended early")
	case !evictsAfter(0, 9*time.Hour, 61*time.Minute):
		t.Error("a lease that had run out was kept")
	}

	server.HDel(t.Context(), replicasKey, self)
	if err := l.renew(t.Context(), l.latest.Load()); err != nil || l.Replica() != self || !l.latest.Load().wentBack {
		t.Errorf("a lease that Redis had lost went on as %s, with error %v", l.Replica(), err)
	}
	server.HDel(t.Context(), replicasKey, self)
	server.HSet(t.Context(), replicasKey, "evicter", fmt.Sprint(ago(0), 1))
	if err := l.renew(t.Context(), &roster{self: self, storeTime: time.UnixMilli(ago(2 * time.Hour))}); err != nil || l.Replica() == self || !testkit.Must(l.Dead(t.Context(), self)) {
		t.Errorf("an evicted replica went on as %s, with error %v", l.Replica(), err)
	}
}
