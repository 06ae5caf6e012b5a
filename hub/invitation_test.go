package hub_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

type invitation struct{ ID, Code string }

func (r *replica) invite(token, body string) (made invitation) {
	r.T.Helper()
	raw := r.Expect(http.StatusOK, token, "POST /v1/docs/doc/invitations", body).Raw
	if err := json.Unmarshal([]byte(raw), &made); err != nil || strings.Contains(raw, `"key"`) {
		r.T.Fatal(raw)
	}
	return made
}

func (r *replica) accept(status int, i invitation, name string) testkit.Response {
	r.T.Helper()
	return r.Expect(status, "", "POST /v1/invitations/accept", fmt.Sprintf(`{"code":%q,"name":%q,"user":"olga","role":"admin"}`, i.Code, name))
}

func TestAGuestGetsOneRoleInOneDocumentAsANewUser(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"title":"Plan"}`)
		r1.Expect(http.StatusForbidden, ann, "POST /v1/docs/doc/invitations", `{"role":"reader"}`)
		r1.Expect(http.StatusBadRequest, admin, "POST /v1/docs/doc/invitations", `{"role":"owner"}`)
		forReaders := r1.invite(owner, `{"role":"reader"}`)
		r2.Expect(http.StatusForbidden, ann, "GET /v1/docs/doc/invitations", "")
		contains(t, r2.Expect(http.StatusOK, owner, "GET /v1/docs/doc/invitations", "").Raw, forReaders.Code)
		contains(t, r2.Expect(http.StatusOK, "", "POST /v1/invitations/preview", fmt.Sprintf(`{"code":%q}`, forReaders.Code)).Raw,
			`{"doc":"doc","kind":"plain","title":"Plan","role":"reader","by":"OLGA"`)

		for _, name := range []string{" ", strings.Repeat("x", 41), "Ann\u202e", "Ann\u3164\u3164"} {
			r2.accept(http.StatusBadRequest, forReaders, name)
		}
		guest := r2.accept(http.StatusOK, forReaders, "olga"+strings.Repeat("\u00a0", 100))
		equal(t, guest.User != r2.accept(http.StatusOK, forReaders, "olga").User, true)
		c := r1.Join("doc", guest.Token)
		equal(t, []any{c.Welcome.Role, c.Welcome.Name, strings.HasPrefix(c.Welcome.User, "guest:")}, []any{"reader", "olga", true})
		c.Expect("forbidden", "%s", testkit.Set(0, "a", "1"))
		r1.Expect(http.StatusForbidden, guest.Token, "GET /v1/docs/other", "")
		contains(t, r1.Expect(http.StatusOK, guest.Token, "GET /v1/me", "").Raw, `"docs":{"doc":"reader"},"guest":true`)

		// Neither an altered code, nor an altered token signed with anything that a guest knows, is of use.
		_, rest, _ := strings.Cut(forReaders.Code, ".")
		for _, code := range []string{"", forReaders.Code + "x", base64.RawURLEncoding.EncodeToString([]byte("other")) + "." + rest} {
			r1.accept(http.StatusForbidden, invitation{Code: code}, "Eve")
		}
		token, _, _ := jwt.NewParser().ParseUnverified(guest.Token, jwt.MapClaims{})
		token.Claims.(jwt.MapClaims)["sub"] = "olga"
		for _, key := range append(strings.Split(forReaders.Code, "."), forReaders.Code, "") {
			expectRefused(r1, testkit.Must(token.SignedString([]byte(key))), "unauthorized", http.StatusUnauthorized)
		}
	})
}

func TestWithdrawingAnInvitationPutsItsGuestsOut(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		withdrawn, kept := r1.invite(owner, `{"role":"editor"}`), r1.invite(owner, `{"role":"editor"}`)
		token := r2.accept(http.StatusOK, withdrawn, "Gil").Token
		guest, other := r2.Join("doc", token), r2.Join("doc", r2.accept(http.StatusOK, kept, "Hal").Token)
		guest.Lock("a")
		r2.Expect(http.StatusOK, token, "POST /v1/docs/doc/lock", `{"keys":["b"]}`)

		r1.Expect(http.StatusForbidden, token, "DELETE /v1/docs/doc/invitations/"+kept.ID, "")
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc/invitations/"+withdrawn.ID, "")
		guest.ExpectClose("forbidden", 4403)
		expectRefused(r2, token, "forbidden", http.StatusForbidden)
		r2.accept(http.StatusForbidden, withdrawn, "Gil")
		other.Write("c", "1")
		equal(t, []any{lockedKeys(other), len(other.Members)}, []any{"", 1})

		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		other.ExpectClose("deleted", 4410)
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", "")
		r2.accept(http.StatusForbidden, kept, "Hal")
		r2.Resuming(other).ExpectClose("forbidden", 4403)
	})
}

func TestAnInvitationOutlastsAnIdleDocumentAndThenExpires(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		olga := testkit.Token("olga", hub.Owner)
		i := r.invite(olga, `{"role":"editor","ttl":10800000}`)
		time.Sleep(3*time.Hour - 30*time.Second)
		token := r.accept(http.StatusOK, i, "Gil").Token
		r.Join("doc", token).ExpectClose("unauthorized", 4401)
		expectRefused(r, token, "unauthorized", http.StatusUnauthorized)
		r.accept(http.StatusForbidden, i, "Gil")
		equal(t, r.Expect(http.StatusOK, olga, "GET /v1/docs/doc/invitations", "").Raw, `{"invitations":[]}`)
	})
}

func TestInvitationsWorkOnEveryReplicaWithAJWKS(t *testing.T) {
	t.Parallel()
	p, c := newProvider(t), newCluster(t)
	olga := sign(jwt.SigningMethodEdDSA, p.rotate("key"), "key", jwt.MapClaims{"docs": map[string]string{"doc": "owner"}})
	i := c.start(p.trusted).invite(olga, `{"role":"editor"}`)
	token := c.start(p.trusted).accept(http.StatusOK, i, "Gil").Token
	c.start(p.trusted).Join("doc", token).Write("a", "1")
}
