package hub_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func (r *replica) revoke(user string) {
	r.T.Helper()
	r.Expect(http.StatusNoContent, owner, "POST /v1/docs/doc/revoke", `{"user":"`+user+`"}`)
}

func TestARevokedUserIsOutUntilTheyHaveANewToken(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		undated := testkit.Must(jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
			"sub": "ben", "exp": time.Now().Add(time.Hour).Unix(), "docs": values{"*": "owner"},
		}).SignedString([]byte(testkit.Secret)))
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{}`)
		a, b, otherTab := r1.Join("doc", ann), r2.Join("doc", ben), r1.Join("doc", ben)
		a.Lock("anns")
		b.Lock("a")
		otherTab.Expect("ok", `"type":"ask","key":"a"`)
		r2.Expect(http.StatusOK, ben, "POST /v1/docs/doc/lock", `{"keys":["b"],"owner":"window"}`)
		const write = `{"base":0,"ops":[{"op":"set","key":"c","value":1}]}`
		r2.Expect(http.StatusOK, ben, "POST /v1/docs/doc/write", write, "Idempotency-Key", "k")
		r1.Expect(http.StatusForbidden, ann, "POST /v1/docs/doc/revoke", `{"user":"ben"}`)
		r1.Expect(http.StatusBadRequest, owner, "POST /v1/docs/doc/revoke", `{}`)

		justBefore := testkit.Token("ben", hub.Owner)
		r1.revoke("ben")
		justAfter := testkit.Token("ben", hub.Editor)
		b.ExpectClose("forbidden", 4403)
		otherTab.ExpectClose("forbidden", 4403)
		a.Expect("ok", `"type":"renew"`)
		equal(t, []string{users(a), lockedKeys(a)}, []string{"ann", "anns"})

		r2.Expect(http.StatusForbidden, ben, "POST /v1/docs/doc/write", write, "Idempotency-Key", "k")
		for _, token := range []string{justBefore, undated} {
			for _, path := range []string{"", "/changes", "/history", "/members", "/locks", "/export?format=csv", "/invitations"} {
				r2.Expect(http.StatusForbidden, token, "GET /v1/docs/doc"+path, "")
			}
			r2.Expect(http.StatusForbidden, token, "POST /v1/docs/doc/import", "a\n", "Content-Type", "text/csv")
			r2.Expect(http.StatusForbidden, token, "DELETE /v1/docs/doc", "")
			equal(t, string(r2.Expect(http.StatusOK, token, "GET /v1/docs", "").Docs), "[]")
			r2.Hello("doc", token).ExpectClose("forbidden", 4403)
			r2.Resuming(b, token).ExpectClose("forbidden", 4403)
			r2.Expect(http.StatusOK, token, "GET /v1/docs/other", "")
		}

		contains(t, r2.Expect(http.StatusOK, justAfter, "GET /v1/docs", "").Raw, `"doc"`)
		back := r2.Join("doc", justAfter)
		back.Expect("forbidden", `"type":"token","token":%q`, justBefore)
		back.Write("a", "1")
	})
}

func TestAnOldInvitationDoesNotUndoARevocation(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		old := r1.invite(owner, `{"role":"editor"}`)
		gil, gus := r1.accept(http.StatusOK, old, "Gil"), r1.accept(http.StatusOK, old, "Gus")
		g := r2.Join("doc", gil.Token)
		r1.revoke(gil.User)
		g.ExpectClose("forbidden", 4403)
		r2.accept(http.StatusForbidden, old, "Gil again")
		r2.Join("doc", gus.Token)
		contains(t, r2.Expect(http.StatusOK, owner, "GET /v1/docs/doc/invitations", "").Raw, `"closed":true`)
		r2.accept(http.StatusOK, r1.invite(owner, `{"role":"editor"}`), "Gail")
	})
}

func TestARevocationOutlastsImportDeletionAndRestore(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"sheet"}`)
		before := r1.backup()
		r1.revoke("ben")
		for _, wipe := range []func(){
			func() { r1.Expect(http.StatusOK, owner, "POST /v1/docs/doc/import", "a\n", "Content-Type", "text/csv") },
			func() { contains(t, r1.restore(before, "replace=true"), totals(1, 0, 0)) },
			func() {
				r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
				r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{}`)
			},
			func() { r2 = startEmbedded(t); contains(t, r2.restore(r1.backup(), ""), totals(1, 0, 0)) },
		} {
			wipe()
			r2.Expect(http.StatusForbidden, ben, "GET /v1/docs/doc", "")
			equal(t, string(r2.Expect(http.StatusOK, ben, "GET /v1/docs", "").Docs), "[]")
		}
	})
}

func TestARevocationOutlastsPresence(t *testing.T) {
	t.Run("embedded", func(t *testing.T) {
		inVirtualTime(t, func(t *testing.T, r *replica) {
			ben := testkit.Token("ben", hub.Editor) // of the virtual clock
			r.Expect(http.StatusOK, ben, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
			r.revoke("ben")
			time.Sleep(2 * time.Hour)
			r.Expect(http.StatusForbidden, ben, "GET /v1/docs/doc", "")
			equal(t, r.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes", "").Truncated, true)
		})
	})
	t.Run("redis", func(t *testing.T) {
		t.Parallel()
		c := newCluster(t)
		r := c.start()
		r.Expect(http.StatusOK, ben, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
		r.revoke("ben")
		equal(t, r.hub.Shutdown(t.Context()), nil)
		c.expireKeys("doc")
		c.start().Expect(http.StatusForbidden, ben, "GET /v1/docs/doc", "")
	})
}

// expireKeys removes those of a document's keys that Redis would remove within a day.
func (c *cluster) expireKeys(doc string) {
	ctx := c.t.Context()
	for _, key := range c.redis.Keys(ctx, "collabhub:{"+doc+"}:*").Val() {
		if ttl := c.redis.TTL(ctx, key).Val(); ttl > 0 && ttl < 24*time.Hour {
			c.redis.Del(ctx, key)
		}
	}
}
