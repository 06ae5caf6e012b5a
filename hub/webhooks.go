package hub

import (
	"context"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/follow"
	"github.com/collabhub/collabhub/internal/webhook"
)

type (
	// Webhook is the URL that hears of every document, and the Secret that signs the requests.
	Webhook = webhook.Config
	// A FailingWebhook is a Doc whose deliveries have failed Since a Unix millisecond, with the number of Attempts and the last Error.
	FailingWebhook = follow.Failure
)

// FailingWebhooks returns the 1,000 documents, on any replica, whose deliveries have been failing for longest.
func (h *Hub) FailingWebhooks(ctx context.Context) ([]FailingWebhook, error) {
	if h.webhooks == nil {
		return nil, nil
	}
	return h.webhooks.Failures(ctx)
}

func (h *Hub) listFailingWebhooks(c *restCall) *document.Refusal {
	if refusal := c.checkOperator(); refusal != nil {
		return refusal
	}
	failing, err := h.FailingWebhooks(c.Context())
	if err != nil {
		return h.unavailable("the failing webhooks cannot be listed", err)
	}
	return c.answer(struct {
		Failing []FailingWebhook `json:"failing"`
	}{failing}, nil)
}
