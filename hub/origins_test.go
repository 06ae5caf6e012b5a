package hub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/collabhub/collabhub/hub"
)

func TestOnlyListedOriginsConnectAndCall(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, func(c *hub.Config) { c.Origins = []string{"https://App.example.com/", "*.example.org"} })
	for origin, want := range map[string]bool{
		r.URL: true, "https://app.example.com": true, "https://a.example.org": true,
		"http://app.example.com": false, "https://app.example.com:8443": false, "https://example.org": false,
		"https://a.example.org.example.net": false, "null": false, "%": false,
	} {
		conn, handshake, err := websocket.Dial(t.Context(), r.URL+"/v1/docs/doc/ws", &websocket.DialOptions{HTTPClient: r.HTTP, HTTPHeader: http.Header{"Origin": {origin}}})
		if err == nil {
			_ = conn.CloseNow()
		}
		preflight := r.Expect(http.StatusNoContent, "", "OPTIONS /v1/docs/doc", "", "Origin", origin,
			"Access-Control-Request-Method", "PATCH", "Access-Control-Request-Headers", "authorization,idempotency-key").Header
		refused := r.Expect(http.StatusUnauthorized, "", "GET /v1/me", "", "Origin", origin).Header

		equal(t, fmt.Sprint(origin,
			handshake.StatusCode != http.StatusForbidden, err == nil,
			preflight.Get("Access-Control-Allow-Origin") == origin, preflight.Get("Access-Control-Allow-Headers") == "authorization,idempotency-key",
			refused.Get("Access-Control-Allow-Origin") == origin, strings.Contains(refused.Get("Access-Control-Expose-Headers"), "Retry-After"),
		), fmt.Sprint(origin, want, want, want, want, want, want))
		equal(t, []string{refused.Get("Vary"), refused.Get("Access-Control-Allow-Credentials")}, []string{"Origin", ""})
	}

	closed := startEmbedded(t).Expect(http.StatusOK, ann, "GET /v1/me", "", "Origin", "https://app.example.com")
	equal(t, closed.Header.Get("Access-Control-Allow-Origin"), "")
}

func TestARefusedOriginIsLoggedWithoutFloodingTheLog(t *testing.T) {
	t.Parallel()
	core, logged := observer.New(zap.WarnLevel)
	r := startEmbedded(t, func(c *hub.Config) { c.Logger = zap.New(core) })
	for range 3 {
		r.Expect(http.StatusForbidden, "", "GET /v1/docs/doc/ws", "", "Origin", "https://app.example.com")
	}
	equal(t, logged.FilterField(zap.String("origin", "https://app.example.com")).Len(), 1)
}
