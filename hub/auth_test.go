package hub_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// sign makes a token whose claims are valid but for the given ones. Nil removes one.
func sign(method jwt.SigningMethod, key any, keyID string, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{
		"sub": "ann", "exp": time.Now().Add(time.Hour).Unix(), "iss": "issuer", "aud": "audience", "docs": map[string]string{"doc": "editor"},
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = keyID
	return testkit.Must(token.SignedString(key))
}

func expectRefused(r *replica, token, code string, status int) {
	r.T.Helper()
	r.Hello("doc", token).ExpectClose(code, 4000+status)
	r.Expect(status, token, "GET /v1/docs/doc", "")
}

func TestOnlyValidTokensGetIn(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, func(c *hub.Config) { c.Auth.Issuer, c.Auth.Audience = "issuer", "audience" })
	secret := []byte(testkit.Secret)
	with := func(changes jwt.MapClaims) string { return sign(jwt.SigningMethodHS256, secret, "", changes) }
	equal(t, r.Join("doc", with(nil)).Welcome.Name, "ann")

	for _, token := range []string{
		"", "nonsense",
		sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", nil),
		sign(jwt.SigningMethodHS512, secret, "", nil),
		sign(jwt.SigningMethodHS256, append(secret, '!'), "", nil),
		with(jwt.MapClaims{"sub": nil}), with(jwt.MapClaims{"exp": nil}), with(jwt.MapClaims{"exp": 1}),
		with(jwt.MapClaims{"iss": nil}), with(jwt.MapClaims{"iss": "other"}), with(jwt.MapClaims{"aud": "other"}),
		with(jwt.MapClaims{"name": text(300)}),
	} {
		expectRefused(r, token, "unauthorized", http.StatusUnauthorized)
	}
	for _, docs := range []map[string]string{{}, {"do": "admin"}, {"doc:*": "admin"}, {"*": "admin", "d*": "none"}, {"doc": "king"}} {
		expectRefused(r, with(jwt.MapClaims{"docs": docs}), "forbidden", http.StatusForbidden)
	}
	for role, docs := range map[string]map[string]string{"reader": {"*": "admin", "doc*": "owner", "doc": "reader"}, "owner": {"*": "admin", "do*": "owner"}} {
		equal(t, r.Join("doc", with(jwt.MapClaims{"docs": docs})).Welcome.Role, role)
	}

	early := r.Dial("doc")
	early.Post("%s", testkit.Set(0, "a", "1"))
	early.ExpectClose("unauthorized", 4401)
	r.Hello("a*", with(nil)).ExpectClose("invalid", 1008)
}

// A provider publishes one key at a time.
type provider struct {
	*httptest.Server
	published atomic.Value
}

func newProvider(t *testing.T) *provider {
	p := &provider{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, p.published.Load()) }))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) rotate(keyID string) ed25519.PrivateKey {
	public, private, _ := ed25519.GenerateKey(nil)
	p.published.Store(fmt.Sprintf(`{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, keyID, base64.RawURLEncoding.EncodeToString(public)))
	return private
}

func (p *provider) trusted(c *hub.Config) {
	c.Auth = hub.Auth{JWKS: p.URL, Issuer: "issuer", Audience: "audience"}
}

func TestAJWKSVerifiesTokensAndFollowsKeyRotation(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	first := p.rotate("first")
	r := startEmbedded(t, p.trusted)

	r.Join("doc", sign(jwt.SigningMethodEdDSA, first, "first", nil))
	expectRefused(r, sign(jwt.SigningMethodEdDSA, first, "first", jwt.MapClaims{"aud": "another service"}), "unauthorized", http.StatusUnauthorized)
	expectRefused(r, sign(jwt.SigningMethodHS256, []byte(first.Public().(ed25519.PublicKey)), "first", nil), "unauthorized", http.StatusUnauthorized)
	r.Join("doc", sign(jwt.SigningMethodEdDSA, p.rotate("second"), "second", nil))
}

func TestAHubDoesNotStartWithoutSoundSettings(t *testing.T) {
	t.Parallel()
	store := testkit.Must(embedded.Open(t.TempDir()))
	defer store.Close()
	missing := httptest.NewServer(http.NotFoundHandler())
	defer missing.Close()
	valid := hub.Auth{Secret: []byte(testkit.Secret)}
	for cause, config := range map[string]hub.Config{
		"has 0":          {},
		"has 5":          {Auth: hub.Auth{Secret: []byte("short")}},
		"not both":       {Auth: hub.Auth{Secret: valid.Secret, JWKS: missing.URL}},
		"an audience":    {Auth: hub.Auth{JWKS: missing.URL, Issuer: "issuer"}},
		"fetch the JWKS": {Auth: hub.Auth{JWKS: missing.URL, Issuer: "issuer", Audience: "audience"}},
		"lock TTL":       {Auth: valid, LockTTL: time.Millisecond},
		"Rate":           {Auth: valid, Limits: hub.Limits{Rate: -1}},
		"origin":         {Auth: valid, Origins: []string{"["}},
	} {
		config.Store = store
		_, err := hub.New(config)
		contains(t, fmt.Sprint(err), cause)
	}
}
