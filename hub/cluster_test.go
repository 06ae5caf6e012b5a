package hub_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/broadcast/redisstore"
	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	ann    = testkit.Token("ann", hub.Editor)
	ben    = testkit.Token("ben", hub.Editor)
	reader = testkit.Token("rita", hub.Reader)
	owner  = testkit.Token("olga", hub.Owner)
	admin  = testkit.Token("adam", hub.Admin)
)

// A replica is a hub on a real socket.
type replica struct {
	testkit.Endpoint
	hub   *hub.Hub
	store *meddledStore
}

type (
	outcome    = broadcast.Outcome
	commitFunc = func() (outcome, error)
)

// A meddledStore lets a test move the store's clock, and step into its calls.
type meddledStore struct {
	broadcast.Store
	ahead  *atomic.Int64
	commit atomic.Pointer[func(commitFunc) (outcome, error)]
	// scanned is called once, after the next part that a scan finds beyond the first skipped.
	scanned        atomic.Pointer[func()]
	scans, skipped atomic.Int32
	// turn is what the last commit asked for.
	turn atomic.Int64
}

func (s *meddledStore) Now() time.Time { return s.Store.Now().Add(time.Duration(s.ahead.Load())) }

// onNextCommit runs meddle in place of the next commit.
func (s *meddledStore) onNextCommit(meddle func(commitFunc) (outcome, error)) {
	s.commit.Store(&meddle)
}

func (s *meddledStore) Commit(ctx context.Context, doc string, c *broadcast.Commit) (broadcast.Outcome, error) {
	commit := func() (broadcast.Outcome, error) { return s.Store.Commit(ctx, doc, c) }
	s.turn.Store(int64(c.Turn))
	if meddle := s.commit.Swap(nil); meddle != nil {
		return (*meddle)(commit)
	}
	return commit()
}

func (s *meddledStore) ScanParts(ctx context.Context, doc string, row func(string, []byte) error) error {
	s.scans.Add(1)
	return s.Store.ScanParts(ctx, doc, func(key string, value []byte) error {
		if s.skipped.Add(-1) >= 0 {
			return row(key, value)
		}
		if meddle := s.scanned.Swap(nil); meddle != nil {
			(*meddle)()
		}
		return row(key, value)
	})
}

type option func(*hub.Config)

func newHub(t testing.TB, store broadcast.Store, options ...option) *hub.Hub {
	config := hub.Config{Store: store, Auth: hub.Auth{Secret: []byte(testkit.Secret)}}
	for _, apply := range options {
		apply(&config)
	}
	t.Cleanup(func() { _ = store.Close() })
	h := testkit.Must(hub.New(config))
	t.Cleanup(func() { _ = h.Shutdown(context.Background()) })
	return h
}

func serve(t testing.TB, store *meddledStore, options ...option) *replica {
	h := newHub(t, store, options...)
	// Every test runs under a prefix, so none can depend on the root.
	server := httptest.NewServer(http.StripPrefix("/tools/collab", h))
	t.Cleanup(server.Close)
	return &replica{Endpoint: testkit.NewEndpoint(t, server.URL+"/tools/collab"), hub: h, store: store}
}

func startEmbedded(t testing.TB, options ...option) *replica {
	return startEmbeddedIn(t, t.TempDir(), options...)
}

func startEmbeddedIn(t testing.TB, dir string, options ...option) *replica {
	return serve(t, &meddledStore{Store: testkit.Must(embedded.Open(dir)), ahead: new(atomic.Int64)}, options...)
}

// A cluster is the replicas of one Redis.
type cluster struct {
	t     testing.TB
	redis *testkit.Redis
	url   string
	log   *zap.Logger
	ahead atomic.Int64
	// patient gives its replicas the usual lease, which outlasts a restart or a failover.
	patient bool
}

// leaseTerm is short enough to wait for, and long enough for a loaded machine.
const leaseTerm = 3 * time.Second

func newCluster(t testing.TB, redisArgs ...string) *cluster {
	redis := testkit.StartRedis(t, redisArgs...)
	return &cluster{t: t, redis: redis, url: redis.URL()}
}

func (c *cluster) start(options ...option) *replica { return c.startAt(c.url, options...) }

// startBehindLink starts a replica whose way to Redis can fail.
func (c *cluster) startBehindLink() (*replica, *testkit.Link) {
	link := testkit.NewLink(c.t, c.redis.Addr)
	return c.startAt("redis://" + link.Addr), link
}

func (c *cluster) startAt(url string, options ...option) *replica {
	where := redisstore.Options{URL: url, LeaseTerm: leaseTerm, Logger: c.log}
	if c.patient {
		where.LeaseTerm = broadcast.LeaseTerm
	}
	store := testkit.Must(redisstore.Open(c.t.Context(), where))
	return serve(c.t, &meddledStore{Store: store, ahead: &c.ahead}, options...)
}

// onBothStores runs a test on two Redis replicas, and on one embedded hub as both.
func onBothStores(t *testing.T, test func(t *testing.T, r1, r2 *replica), options ...option) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		only := startEmbedded(t, options...)
		test(t, only, only)
	})
	t.Run("redis", func(t *testing.T) {
		c := newCluster(t)
		test(t, c.start(options...), c.start(options...))
	})
}

// pass moves the store's clock, and with a read makes the replica's room look at it.
func (r *replica) pass(doc string, elapsed time.Duration) {
	r.store.ahead.Add(int64(elapsed))
	r.Expect(http.StatusOK, reader, "GET /v1/docs/"+doc+"/locks", "")
}

// inVirtualTime runs a hub over in-memory connections, where sleeping takes no real time.
func inVirtualTime(t *testing.T, test func(t *testing.T, r *replica), options ...option) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store := &meddledStore{Store: testkit.Must(embedded.Open(t.TempDir())), ahead: new(atomic.Int64)}
		h := newHub(t, store, options...)
		listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
		server := &http.Server{Handler: h, ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { _ = server.Close() })

		client := &http.Client{Transport: &http.Transport{DialContext: listener.dial}}
		test(t, &replica{Endpoint: testkit.Endpoint{T: t, URL: "http://hub", HTTP: client}, hub: h, store: store})
	})
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	l.conns <- server
	return client, nil
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.TCPAddr{} }
