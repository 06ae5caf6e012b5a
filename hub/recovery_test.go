package hub_test

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func newPatientCluster(t *testing.T) *cluster {
	c := newCluster(t)
	c.patient = true
	return c
}

// keepRedisData copies Redis's files, and returns what restarts it from that copy.
func (c *cluster) keepRedisData() (rewind func()) {
	kept := c.t.TempDir()
	if err := os.CopyFS(kept, os.DirFS(c.redis.Dir)); err != nil {
		c.t.Fatal(err)
	}
	return func() {
		c.redis.Kill()
		if err := os.RemoveAll(c.redis.Dir); err != nil {
			c.t.Fatal(err)
		}
		if err := os.CopyFS(c.redis.Dir, os.DirFS(kept)); err != nil {
			c.t.Fatal(err)
		}
		c.redis.Revive()
	}
}

// persist makes a request again for as long as its outcome is unknown, as clients do.
func persist(t *testing.T, c *testkit.Client, fields string) testkit.Message {
	t.Helper()
	id := c.Post("%s", fields)
	reply := c.Answer(id)
	testkit.Eventually(t, "the request is decided", func() bool {
		if reply.Code == "unavailable" {
			c.Send(`{"id":%d,%s}`, id, fields)
			reply = c.Answer(id)
		}
		return reply.Code != "unavailable"
	})
	return reply
}

// insist is persist for REST.
func (r *replica) insist(token, request, body string) (response testkit.Response) {
	testkit.Eventually(r.T, "the store is back", func() bool {
		response = r.Call(token, request, body, "Idempotency-Key", request+body)
		return response.Status != http.StatusServiceUnavailable
	})
	return response
}

func restWrite(epoch string, base int64, key, value string) string {
	return fmt.Sprintf(`{"epoch":%q,%s}`, epoch, testkit.Set(base, key, value))
}

func TestEditorsLoseNothingHoweverRedisComesBack(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"intact", "behind", "empty", "flushed"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			c := newPatientCluster(t)
			core, logged := observer.New(zap.ErrorLevel)
			c.log = zap.New(core)
			comeBack := map[string]func(){"empty": c.keepRedisData(), "intact": c.redis.Revive, "flushed": func() { c.redis.FlushAll(t.Context()) }}
			r1, r2, late := c.start(), c.start(), c.start()
			r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"title":"Plan"}`)
			a, b := r1.Join("doc", ann), r2.Join("doc", ben)
			a.Expect("ok", "%s", paste(a.Seq, "k", 2, "1"))
			comeBack["behind"] = c.keepRedisData()
			a.Expect("ok", `"type":"write","base":%d,"ops":[{"op":"delete","key":"k0"},{"op":"set","key":"k1","value":2}]`, a.Seq)
			held, base := a.Lock("mine"), a.Seq
			b.Reach(base)

			if how != "flushed" {
				c.redis.Kill()
				r1.Expect(http.StatusServiceUnavailable, "", "GET /readyz", "")
			}
			comeBack[how]()
			if how == "flushed" { // which no connection shows
				testkit.Eventually(t, "all replicas have noticed", func() bool { return logged.FilterMessageSnippet("backup").Len() >= 3 })
			}
			// A replica without a copy must not get in before those with one.
			equal(t, late.insist(ben, "POST /v1/docs/doc/lock", `{"keys":["mine"]}`).Status, http.StatusLocked)
			equal(t, persist(t, a, testkit.Set(base, "mine", "3")).Type, "ok")
			b.Reach(a.Seq)

			fresh, want := late.Join("doc", reader), values{"k1": "2", "mine": "3"}
			equal(t, []any{b.Values, fresh.Values, fresh.Welcome.Epoch, fresh.Locks["mine"].Fence, users(fresh), sawLeave(b)},
				[]any{want, want, a.Welcome.Epoch, held.Fence, "ann ben rita", false})
			contains(t, late.Expect(http.StatusOK, ann, "GET /v1/docs", "").Raw, `"title":"Plan"`)
			late.Expect(http.StatusConflict, ben, "POST /v1/docs/doc/write", restWrite(a.Welcome.Epoch, base-2, "k0", "9"))
			b.Break()
			equal(t, r1.Resume(b).Welcome.Resumed, true)
			if how == "intact" || how == "empty" { // being only a little behind may not show in the leases
				equal(t, logged.FilterMessageSnippet("backup").Len() > 0, how == "empty")
			}
		})
	}
}

func TestALargeDocumentIsPutBackWhole(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	empty := c.keepRedisData()
	r1 := c.start()
	a := r1.Join("doc", ann)
	a.Expect("ok", "%s", paste(a.Seq, "k", 50, text(100_000)))
	empty()
	persist(t, a, testkit.Set(a.Seq, "after", "1"))
	equal(t, c.start().Values("doc"), a.Values)
}

func TestLostRowsArePutBack(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	a := c.start().Join("doc", ann)
	a.Write("kept", "1")
	a.Lock("a")
	c.redis.Del(t.Context(), "collabhub:{doc}:locks", "collabhub:{doc}:parts")
	a.Write("more", "2")
	b := c.start().Join("doc", ben)
	equal(t, []any{b.Values, lockedKeys(b)}, []any{values{"kept": "1", "more": "2"}, "a"})
}

func TestADeletionStaysInForce(t *testing.T) {
	t.Parallel()
	for _, roomHasGone := range []bool{false, true} {
		t.Run(fmt.Sprint("room has gone=", roomHasGone), func(t *testing.T) {
			t.Parallel()
			c := newPatientCluster(t)
			r1, r2 := c.start(func(c *hub.Config) { c.Limits.OpenBytes = 16 << 10 }), c.start()
			r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("secret", "1"))
			rewind := c.keepRedisData()
			r1.revoke("ben")
			r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
			if roomHasGone {
				r1.insist(ann, "GET /v1/docs/other/locks", "")
				testkit.Eventually(t, "the room has gone", func() bool { return len(c.redis.PubSubChannels(t.Context(), "*{doc}").Val()) == 0 })
			}
			rewind()
			equal(t, r2.insist(ann, "GET /v1/docs/doc", "").Status, http.StatusGone)
			equal(t, c.redis.Exists(t.Context(), "collabhub:{doc}:parts").Val(), 0)
			r2.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{}`)
			r2.Expect(http.StatusForbidden, ben, "GET /v1/docs/doc", "")
		})
	}
}

// forkedCluster loses ann's second write while her replica is cut off, and lets ben write on from the first.
func forkedCluster(t *testing.T) (lost *testkit.Link, r1, r2 *replica, a, b *testkit.Client) {
	c := newPatientCluster(t)
	r1, lost = c.startBehindLink()
	a = r1.Join("doc", ann)
	a.Write("a", "1")
	rewind := c.keepRedisData()
	a.Write("a", `"lost"`)
	lost.Refuse()
	rewind()
	r2 = c.start()
	b = r2.Join("doc", ben)
	b.Lock("b")
	b.Write("a", `"ben's"`)
	return lost, r1, r2, a, b
}

func TestAForkMovesEveryoneToOneNewEpoch(t *testing.T) {
	t.Parallel()
	for _, witness := range []string{"room", "client"} {
		t.Run(witness, func(t *testing.T) {
			t.Parallel()
			link, r1, r2, a, b := forkedCluster(t)
			old, lostSeq := a.Welcome.Epoch, a.Seq
			if witness == "room" {
				link.Restore()
				r1.insist(ann, "GET /v1/docs/doc", "")
				equal(t, r1.metric("forks_total"), 1)
				b.ExpectClose("unavailable", 1013)
			}
			a = r2.Resume(a)
			if witness == "client" {
				b.ExpectClose("unavailable", 1013)
			}
			b = r2.Resume(b)
			equal(t, []any{a.Welcome.Epoch != old, a.Welcome.Resumed, a.Values}, []any{true, false, values{"a": `"ben's"`}})
			equal(t, []any{b.Welcome.Epoch, b.Welcome.Resumed, lockedKeys(b), users(b)}, []any{a.Welcome.Epoch, true, "b", "ann ben"})
			r2.Expect(http.StatusConflict, ann, "POST /v1/docs/doc/write", restWrite(old, lostSeq, "other", "1"))
		})
	}
}

func TestARestartOfEverythingThatLostNothingKeepsTheEpoch(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	r1, link := c.startBehindLink()
	a := r1.Join("doc", ann)
	a.Lock("a")
	epoch, base := a.Welcome.Epoch, a.Write("a", "1").Seq
	link.Refuse()
	c.keepRedisData()()
	r2 := c.start()
	r2.Join("doc", ben).Write("b", "1")
	a = r2.Resume(a)
	equal(t, []any{a.Welcome.Resumed, a.Welcome.Epoch, lockedKeys(a)}, []any{true, epoch, "a"})
	a.Expect("ok", "%s", testkit.Set(base, "a", "2"))
}

func TestARESTBaseFromALostHistoryIsRefusedThoughNobodySawBoth(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	r1, link := c.startBehindLink()
	write := func(r *replica, status int, epoch string, base int64, key string) testkit.Response {
		return r.Expect(status, ann, "POST /v1/docs/doc/write", restWrite(epoch, base, key, "1"))
	}
	kept := write(r1, http.StatusOK, "", 0, "a")
	rewind := c.keepRedisData()
	lost := write(r1, http.StatusOK, kept.Epoch, kept.Seq, "b")
	link.Refuse()
	rewind()

	r2 := c.start()
	equal(t, r2.Expect(http.StatusOK, ann, "GET /v1/docs/doc", "").Epoch, kept.Epoch)
	equal(t, write(r2, http.StatusOK, kept.Epoch, kept.Seq, "c").Seq, lost.Seq)
	write(r2, http.StatusConflict, lost.Epoch, lost.Seq, "c")
}

func TestAHistoryThatWasReplacedUnderTheSameServerEndsAllSessions(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	r1, link := c.startBehindLink()
	a := r1.Join("doc", ann)
	a.Write("a", "1")
	for _, key := range c.redis.Keys(t.Context(), "collabhub:*").Val() {
		c.redis.Copy(t.Context(), key, key, 1, true)
	}
	a.Write("a", "2")
	link.Refuse()
	c.redis.Do(t.Context(), "SWAPDB", 0, 1)
	c.start().Join("doc", ben).Write("a", "3")
	link.Restore()

	a.ExpectClose("unavailable", 1013)
	equal(t, r1.insist(ann, "GET /v1/docs/doc", "").Epoch != a.Welcome.Epoch, true)
	a = r1.Resume(a)
	equal(t, []any{a.Welcome.Resumed, a.Values}, []any{false, values{"a": "3"}})
}

func TestARevocationOutlastsACopyThatCannotBePutBack(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	other, link := c.startBehindLink()
	other.set("doc", "a", "1")
	link.Refuse()
	rewind := c.keepRedisData()
	r1 := c.start()
	r1.revoke("ben") // which loads no parts
	rewind()
	testkit.Eventually(t, "ben is out again", func() bool { return c.redis.HExists(t.Context(), "collabhub:{doc}:revocations", "ben").Val() })
	equal(t, r1.insist(ben, "GET /v1/docs/doc", "").Status, http.StatusForbidden)
}

func TestTheLostSideOfAForkIsNotPatchedIfItComesBack(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	r1, link := c.startBehindLink()
	a := r1.Join("doc", ann)
	a.Write("a", "1")
	toFork := c.keepRedisData()
	a.Write("lost", "1")
	a.Write("lost", "2")
	toLostSide := c.keepRedisData()
	link.Refuse()
	toFork()
	b := c.start().Join("doc", ben)
	b.Write("b", "1")
	b.Write("c", "1")
	toLostSide()
	persist(t, b, testkit.Set(b.Seq, "d", "1"))
	equal(t, c.start().Values("doc"), b.Values)
}

func TestADeletionThatRedisForgotSparesNewWorkUnderTheSameID(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	empty := c.keepRedisData()
	r1, link := c.startBehindLink()
	r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("old", "1"))
	r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
	link.Refuse()
	empty()
	c.start().Expect(http.StatusOK, ben, "POST /v1/docs/doc/write", restSet("new", "1"))
	link.Restore()
	r1.insist(ann, "GET /v1/docs/doc", "")
	equal(t, r1.Values("doc"), values{"new": "1"})
}
