package hub

import (
	"context"
	"net/http"
	"time"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/wire"
)

func (h *Hub) revoke(c *restCall) *document.Refusal {
	text, refusal := c.readBody(smallBodyBytes)
	if refusal != nil {
		return refusal
	}
	revoke, refusal := wire.ParseRevoke(text, &h.settings.Limits)
	if refusal == nil {
		_, refusal = h.rooms.Do(c.Context(), c.doc, document.Request{Author: c.author, Action: revoke}, 0)
	}
	if refusal != nil {
		return refusal
	}
	// An iat has whole seconds, so all of this one is refused. A token issued after the answer must not be.
	now := h.store.Now()
	time.Sleep(now.Truncate(time.Second).Add(time.Second).Sub(now))
	c.WriteHeader(http.StatusNoContent)
	return nil
}

// revokedIn reads the store directly, so that listing opens no room.
func (h *Hub) revokedIn(ctx context.Context, doc string, meta document.Meta, identity auth.Identity) (bool, error) {
	if !meta.Revokes {
		return false, nil
	}
	row, err := h.store.Row(ctx, doc, document.Revocations, identity.User)
	if row == nil {
		return false, err
	}
	var revocation document.Revocation
	err = rawjson.Unmarshal(row, &revocation)
	return revocation.Covers(identity.Issued()), err
}
