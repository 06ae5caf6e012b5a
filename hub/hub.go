// Package hub is collabhub as an http.Handler: the WebSocket, REST, health
// checks, the browser client and the application.
//
// A program mounts it under any path with http.StripPrefix. Hubs that share a
// Redis store are replicas of each other.
package hub

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/history"
	"github.com/collabhub/collabhub/internal/metrics"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/webhook"
	"github.com/collabhub/collabhub/session"
	"github.com/collabhub/collabhub/web"
)

const readyTimeout = 2 * time.Second

// A Hub is one replica. Any goroutine may call it.
type Hub struct {
	store    broadcast.Store
	settings *document.Settings
	verifier *auth.Verifier
	rooms    *room.Registry
	sessions *session.Server
	history  *history.Keeper
	webhooks *webhook.Sender // nil without a URL
	log      *zap.Logger
	metrics  *metrics.Set
	routes   http.Handler
	origins  origins
	transit  *quota.Pool
	rates    *quota.Rates
	// conversions has a token for each import or export under way.
	conversions    chan struct{}
	originWarnings rate.Sometimes

	draining      atomic.Bool
	stopRefresh   context.CancelFunc
	stopReporting func(context.Context)
}

// New returns a running hub. The caller ends it with Shutdown, and then closes the store.
func New(config Config) (*Hub, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	h := &Hub{store: config.Store, settings: &document.Settings{Limits: config.Limits, LockTTL: config.LockTTL, History: config.History}, log: config.Logger, metrics: metrics.New()}
	var ctx context.Context
	ctx, h.stopRefresh = context.WithCancel(context.Background())
	if h.verifier, err = auth.NewVerifier(ctx, config.Auth, h.findInvitation, h.log); err != nil {
		h.stopRefresh()
		return nil, err
	}
	h.history = history.Start(h.store, config.History, h.log)
	followed := broadcast.Store(h.history)
	if config.Webhook.URL != "" {
		h.webhooks = webhook.Start(followed, config.Webhook, h.log, h.metrics)
		followed = h.webhooks
	}
	h.rooms = room.NewRegistry(followed, h.settings, h.log, h.metrics)
	h.transit, h.rates = quota.NewPool(config.Limits.TransitBytes), &quota.Rates{PerSecond: config.Limits.RESTRate}
	h.sessions = &session.Server{Rooms: h.rooms, Verifier: h.verifier, Limits: &h.settings.Limits, Transit: h.transit, Metrics: h.metrics}
	h.conversions = make(chan struct{}, maxConversions)
	h.addGauges()
	h.origins, h.originWarnings.Interval = config.Origins, time.Minute
	h.routes = h.newRoutes(!config.NoApp)
	h.stopReporting = h.startReporting(config.Version)
	return h, nil
}

func (h *Hub) newRoutes(withApp bool) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", web.Handler(withApp))
	mux.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { reportHealth(w, nil) })
	mux.HandleFunc("/readyz", func(w http.ResponseWriter, r *http.Request) { reportHealth(w, h.ready(r.Context())) })
	mux.Handle("/v1/", h.origins.withCORS(http.HandlerFunc(h.serveAPI)))
	return mux
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		expectBody(w, smallBodyTimeout)
	}
	h.routes.ServeHTTP(w, r)
}

func (h *Hub) ready(ctx context.Context) error {
	if h.draining.Load() {
		return errors.New("draining")
	}
	if !h.reachesStore(ctx) {
		return errors.New("the store cannot be reached") // the cause may name hosts, and is in the log
	}
	return nil
}

func (h *Hub) reachesStore(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	return h.store.Ping(ctx) == nil
}

func reportHealth(w http.ResponseWriter, problem error) {
	w.Header().Set("Cache-Control", "no-store")
	if problem != nil {
		http.Error(w, problem.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte("ok\n"))
}

// Shutdown drains the hub. Requests under way are answered, and clients are sent
// to another replica with their locks, without anyone seeing them leave. When ctx
// ends first, the rest are cut off and its error is returned.
func (h *Hub) Shutdown(ctx context.Context) error {
	h.draining.Store(true)
	defer h.stopRefresh()
	defer context.AfterFunc(ctx, h.rooms.Abandon)()
	h.sessions.Drain(ctx)
	h.rooms.Close()
	h.history.Stop(ctx)
	if h.webhooks != nil {
		h.webhooks.Stop(ctx)
	}
	h.stopReporting(ctx)
	return ctx.Err()
}
