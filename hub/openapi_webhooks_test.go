package hub_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestWebhooksAreAsOpenAPIDescribesThem(t *testing.T) {
	t.Parallel()
	hook := newReceiver(t)
	var described atomic.Pointer[contract]
	checking := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		described.Load().checkWebhook(r)
		hook.ServeHTTP(w, r)
	}))
	t.Cleanup(checking.Close)
	c := newContract(t, startEmbedded(t, func(c *hub.Config) { c.Webhook = hub.Webhook{URL: checking.URL + "/hook", Secret: webhookSecret} }))
	described.Store(c)

	hook.status.Store(http.StatusBadGateway)
	a := c.Join("doc", ann)
	a.Write("a", "1")
	a.Close(1000)
	testkit.Eventually(t, "a delivery has failed", func() bool {
		return strings.Contains(c.call(200, admin, "GET /v1/admin/webhooks", "").Raw, "502")
	})
	hook.status.Store(http.StatusNoContent)
	hook.expect("1 2 3 idle")
	c.call(200, owner, "POST /v1/docs/sheet/import", "a,1\n", "Content-Type", "text/csv")
	hook.expect("fetch")
	c.call(204, owner, "DELETE /v1/docs/doc", "")
	hook.expect("4 deleted")
}

func (c *contract) checkWebhook(r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body)) // the validator puts it back too
	var event struct{ Type string }
	_ = json.Unmarshal(body, &event)
	item := c.api.Webhooks[event.Type]
	if item == nil {
		c.T.Errorf("%s is not described", body)
		return
	}
	route := &routers.Route{Spec: c.api, PathItem: item, Method: r.Method, Operation: item.GetOperation(r.Method)}
	if err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{Request: r, Route: route}); err != nil {
		c.T.Errorf("%s: %v", body, err)
	}
}
