// Package webhook tells an application what happens in its documents, as a job that follows their logs.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/follow"
	"github.com/collabhub/collabhub/internal/metrics"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	workers = 32
	// minSecretLength is 24 bytes in base64, the least that the standard allows.
	minSecretLength = len("whsec_") + 32
	maxAnswerBytes  = 64 << 10
)

// Config says where webhooks go. Without a URL, none are sent.
type Config struct {
	URL string
	// Secret is "whsec_" and 24 or more random bytes in base64.
	Secret string
}

// Check refuses a configuration that is incomplete or malformed.
func (c Config) Check() error {
	if c == (Config{}) {
		return nil
	}
	if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("webhooks need a URL that begins with http:// or https://")
	}
	if _, err := standardwebhooks.NewWebhook(c.Secret); err != nil || len(c.Secret) < minSecretLength {
		return errors.New("webhooks need a secret of 24 bytes or more in base64; `echo whsec_$(openssl rand -base64 32)` makes one")
	}
	return nil
}

// A Sender is the store whose commits are sent. Any goroutine may call it.
type Sender struct {
	*follow.Follower
	store   broadcast.Store
	url     string
	signer  *standardwebhooks.Webhook
	client  *http.Client
	metrics *metrics.Set
}

// Start returns a running sender for a Config that has been checked. The caller ends it with Stop.
func Start(store broadcast.Store, c Config, log *zap.Logger, metrics *metrics.Set) *Sender {
	s := &Sender{store: store, url: c.URL, metrics: metrics, client: &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: workers, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	s.signer, _ = standardwebhooks.NewWebhook(c.Secret) // Check has tried it
	s.Follower = follow.Start(store, s, follow.Options{Agenda: "webhooks", Burst: 10 * time.Second, Gather: 100 * time.Millisecond, Workers: workers, Log: log})
	return s
}

// Stop leaves what it cannot send quickly to another replica, or the next start.
func (s *Sender) Stop(ctx context.Context) {
	s.Follower.Stop(ctx)
	s.client.CloseIdleConnections()
}

// Before is for the follower.
func (*Sender) Before(_ context.Context, _ string, c *broadcast.Commit) follow.Need {
	news := len(c.Batch.Changes) > 0 || c.Batch.Meta != nil
	return follow.Need{Owed: news, Soon: news}
}

// Step is for the follower. It sends one event, which so has all of a step's time.
func (s *Sender) Step(ctx context.Context, doc string, from follow.Cursor) (follow.Cursor, bool, error) {
	n, err := readNews(ctx, s.store, doc, from)
	if err != nil {
		return from, false, fmt.Errorf("the store: %w", err)
	}
	if len(n.events) == 0 {
		return n.to, n.more, nil
	}
	e, span := n.events[0], from.Head.ID+" "+n.to.Head.ID
	err = s.send(ctx, span, e)
	if errors.Is(err, statusError(http.StatusRequestEntityTooLarge)) && len(e.Data.Changes) > 0 {
		err = s.send(ctx, span, truncated(doc, e.Data.Epoch))
	}
	if rest := n.events[1:]; len(rest) > 0 {
		n.to.Rest, n.more = rawjson.Marshal(rest), true
	}
	return n.to, n.more, err
}

type statusError int

func (e statusError) Error() string { return fmt.Sprintf("the receiver answered %d", int(e)) }

// send makes one attempt. The same event from the same span of the log has the same id.
func (s *Sender) send(ctx context.Context, span string, e event) (err error) {
	defer func() { s.metrics.Webhook(err == nil) }()
	id := "msg_" + document.Digest(fmt.Appendln(nil, span, e.Type, e.Data.Epoch, e.Data.Truncated, e.Data.Doc))
	now := time.Now()
	e.Timestamp = now.UTC()
	body := rawjson.Marshal(&e)
	signature, err := s.signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "collabhub")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	request.Header["Idempotency-Key"] = nil // is not sent, and lets net/http try again on an idle connection that has closed

	response, err := s.client.Do(request)
	if err != nil {
		return fmt.Errorf("no answer: %w", errors.Unwrap(err)) // without the URL, which may hold a secret
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return statusError(response.StatusCode)
	}
	return nil
}
