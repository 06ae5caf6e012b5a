package hub

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/internal/wire"
)

// smallBodyTimeout is for the start of any body, also one that no call wants: net/http waits for that before it answers.
const smallBodyTimeout = 10 * time.Second

func expectBody(w http.ResponseWriter, within time.Duration) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(within)) // a wrapped writer may have none
}

func (h *Hub) checkRate(c *restCall) *document.Refusal {
	if !h.rates.Allow(c.identity.User, time.Now()) {
		return document.Refuse(document.RateLimited, "a user may make %d calls a second", h.rates.PerSecond).Past(document.RESTRateLimit)
	}
	return nil
}

// hold claims memory until the call ends.
func (c *restCall) hold(bytes int) error {
	if c.claim == nil {
		c.claim = c.transit.Claim(c.identity.User)
	}
	return c.claim.Grow(bytes)
}

// holdAnswer claims memory that a client can keep taken by reading slowly.
func (c *restCall) holdAnswer(bytes int) *document.Refusal {
	if bytes > quota.Free && c.hold(bytes) != nil {
		return refuseExhausted()
	}
	return nil
}

func refuseExhausted() *document.Refusal {
	return document.Refuse(document.Unavailable, "%v", quota.ErrExhausted).Past(document.TransitLimit)
}

func (c *restCall) readBody(limit int) ([]byte, *document.Refusal) {
	if c.ContentLength > int64(limit) {
		return nil, wire.RefuseOversized(limit)
	}
	if c.ContentLength != 0 {
		expectBody(c.ResponseWriter, smallBodyTimeout)
	}
	body := http.MaxBytesReader(c.ResponseWriter, c.Body, int64(limit))
	text, err := io.ReadAll(io.LimitReader(body, quota.Free+1))
	if err == nil && len(text) > quota.Free {
		text, err = io.ReadAll(io.MultiReader(bytes.NewReader(text), c.meter(body)))
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return nil, wire.RefuseOversized(limit)
	case errors.Is(err, quota.ErrExhausted):
		return nil, refuseExhausted()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, document.Refuse(document.Unavailable, "the body arrived too slowly")
	case err != nil:
		return nil, document.Refuse(document.Invalid, "the body did not arrive whole")
	}
	return text, nil
}

func (c *restCall) meter(body io.Reader) io.Reader {
	return quota.Meter(body, func() error {
		expectBody(c.ResponseWriter, quota.StepTimeout)
		return c.hold(quota.Step)
	})
}
