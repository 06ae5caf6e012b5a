package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/broadcast/redisstore"
	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/quota"
)

const (
	// drainTimeout is within the 30 seconds that Kubernetes allows by default.
	drainTimeout = 20 * time.Second
	linkLasts    = 24 * time.Hour
)

type serveCommand struct {
	Listen  string       `default:"127.0.0.1:8080" help:"Address to listen on."`
	Signing signingFlags `embed:""`
	JWKS    string       `name:"jwks" placeholder:"URL" help:"Accept tokens signed by these keys. Needs --issuer and --audience."`
	Origin  []string     `placeholder:"ORIGIN" help:"Other sites whose pages may connect, such as https://app.example.com or *.example.com."`
	NoApp   bool         `help:"Serve only the API and client.js, for your own front end."`

	MetricsListen string `placeholder:"ADDR" help:"Serve Prometheus metrics and pprof on this address, without a token. Keep it private."`

	Redis                    string `placeholder:"URL" help:"Keep documents in this Redis, with other replicas. Needs --secret or --jwks."`
	RedisSkipDurabilityCheck bool   `help:"Accept a Redis that is not known to run AOF with appendfsync always."`
	RedisReplicaAcks         *int   `placeholder:"N" help:"How many of Redis's own replicas must have an edit before it is acknowledged. By default, all."`

	WebhookURL    string `name:"webhook-url" placeholder:"URL" help:"Send every document's changes here. Needs --webhook-secret."`
	WebhookSecret string `placeholder:"whsec_…" help:"Sign webhooks with this Standard Webhooks secret."`

	History time.Duration `default:"${History}" help:"How long to keep who changed what. 0 keeps nothing."`
	LockTTL time.Duration `name:"lock-ttl" default:"${LockTTL}" help:"How long an inactive holder keeps a lock that names no TTL."`
	Log     logFlags      `embed:"" prefix:"log-"`
	Limits  limitFlags    `embed:"" prefix:"max-" group:"Limits"`

	MaxHTTPConnections int `name:"max-http-connections" default:"${HTTPConnections}" group:"Limits" help:"Connections that are not WebSockets. The default depends on memory."`
}

func (c *serveCommand) Validate() error {
	switch {
	case c.Redis != "" && c.Signing.Data != "":
		return errors.New("give --data or --redis, not both")
	case c.Redis != "" && c.ownsSecret():
		return errors.New("--redis needs --secret or --jwks, the same on every replica")
	case c.History < 0:
		return errors.New("--history cannot be negative")
	case c.MaxHTTPConnections < 1:
		return errors.New("--max-http-connections must be at least 1")
	case c.RedisReplicaAcks != nil && *c.RedisReplicaAcks < 0:
		return errors.New("--redis-replica-acks cannot be negative")
	case c.JWKS != "" && (c.Signing.Issuer == "" || c.Signing.Audience == ""):
		return errors.New("--jwks needs --issuer and --audience")
	}
	return nil
}

// ownsSecret reports whether the operator has left authentication to the hub.
func (c *serveCommand) ownsSecret() bool { return c.Signing.Secret == "" && c.JWKS == "" }

func (c *serveCommand) Run() (err error) {
	ctx, stopSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	log := c.Log.newLogger()
	quota.KeepGarbageWithinMemory()
	go quota.TrimWhenQuiet(ctx)

	store, err := c.openStore(ctx, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	auth := c.Signing.auth()
	auth.JWKS = c.JWKS
	if c.ownsSecret() {
		if auth.Secret, err = c.Signing.readOrCreateSecret(); err != nil {
			return fmt.Errorf("keep a secret: %w", err)
		}
	}
	h, err := hub.New(hub.Config{
		Store: store, Auth: auth, Origins: c.Origin, NoApp: c.NoApp, LockTTL: c.LockTTL, Limits: hub.Limits(c.Limits), Version: version(), Logger: log,
		History: cmp.Or(c.History, hub.NoHistory), Webhook: hub.Webhook{URL: c.WebhookURL, Secret: c.WebhookSecret},
	})
	if err != nil {
		return err
	}
	gate := newGate(c.MaxHTTPConnections)
	server := &http.Server{
		Handler: h, ErrorLog: zap.NewStdLog(log), ConnState: gate.track, MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	stopMetrics, err := serveMetrics(ctx, c.MetricsListen, h, gate, log)
	if err == nil {
		defer stopMetrics()
		err = c.serve(ctx, server, auth)
	}

	stopSignals() // a second signal ends the process at once
	if err == nil {
		log.Info("draining")
	}
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	return errors.Join(err, h.Shutdown(ctx), server.Shutdown(ctx))
}

func (c *serveCommand) openStore(ctx context.Context, log *zap.Logger) (broadcast.Store, error) {
	if c.Redis == "" {
		return embedded.Open(c.Signing.dataDir())
	}
	return redisstore.Open(ctx, redisstore.Options{URL: c.Redis, SkipDurabilityCheck: c.RedisSkipDurabilityCheck, ReplicaAcks: c.RedisReplicaAcks, Logger: log})
}

// serve starts the server, and returns when it fails or ctx ends.
func (c *serveCommand) serve(ctx context.Context, server *http.Server, auth hub.Auth) error {
	// Sessions have heartbeats of their own, and TCP's would cost system calls for each connection.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if err := c.announce(listener.Addr(), auth); err != nil {
		return err
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

// announce prints to standard output, so that the link stays out of the log.
func (c *serveCommand) announce(addr net.Addr, auth hub.Auth) error {
	host, port, err := net.SplitHostPort(addr.String())
	if err != nil {
		return err
	}
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	hubURL := "http://" + net.JoinHostPort(host, port)
	text := "collabhub is listening on " + hubURL + "\n"
	if c.ownsSecret() && !c.NoApp {
		token, err := auth.Sign(hub.Identity{User: "admin", Name: "Admin", Docs: map[string]hub.Role{"*": hub.Admin}, Expires: time.Now().Add(linkLasts)})
		if err != nil {
			return err
		}
		link, err := signInLink(hubURL, token, "")
		if err != nil {
			return err
		}
		text += "Documents are kept in " + c.Signing.dataDir() + ". Sign in with this link, which lasts a day:\n\n" + link + "\n\n"
	}
	_, err = fmt.Print(text)
	return err
}
