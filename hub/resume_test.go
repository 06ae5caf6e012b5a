package hub_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestLostRepliesAreGivenAgainAndNothingIsAppliedTwice(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		flaky, link := r1.Via()
		a, b := flaky.Join("doc", ann), r2.Join("doc", ben)
		b.Lock("taken")
		base := a.Seq
		refused, applied := testkit.Set(base, "taken", "7"), testkit.Set(base, "a", "8")

		link.DropReplies()
		a.Post("%s", refused)
		a.Post("%s", applied)
		b.See(func() bool { return b.Values["a"] == "8" })
		appliedAt := b.Seq
		b.Expect("ok", `"type":"unlock"`)
		link.Refuse()
		awaitLeave(b)

		a = r2.Resume(a)
		equal(t, []any{a.Welcome.Resumed, a.Welcome.Snapshot, a.Welcome.Seq, users(a)}, []any{true, false, base, "ann ben"})
		a.Send(`[{"id":1,%s},{"id":2,%s}]`, refused, applied)
		equal(t, a.Answer(1).Locks[0].User, "ben")
		equal(t, a.Answer(2).Seq, appliedAt)
		before := a.Seq
		equal(t, a.Expect("ok", "%s", testkit.Set(base, "a", "9")).Seq, before+1)
		equal(t, r1.Values("doc"), values{"a": "9"})
	})
}

func TestResumingBeforeTheOldSocketClosesIsSeenByNobody(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		old, b := r1.Join("doc", ann), r2.Join("doc", ben)
		held := old.Lock("a")
		old.Pause()
		current := r2.Resume(old)
		equal(t, current.Welcome.Session, old.Welcome.Session)
		old.Post("%s", testkit.Set(old.Seq, "a", `"stale"`))
		old.View = testkit.View{Seq: old.Seq, Members: map[string]testkit.Member{}}
		old.Unpause()
		old.ExpectClose("conflict", 4409)

		r1.pass("doc", time.Minute)
		b.Reach(current.Write("b", "1").Seq)
		equal(t, []any{sawLeave(b), b.Locks["a"].Fence, b.Values}, []any{false, held.Fence, values{"b": "1"}})
	})
}

func TestABrokenConnectionKeepsItsLocksForTheGrace(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		held := a.Lock("a")
		a.Close(4000)
		equal(t, len(awaitLeave(b).Unlocked), 0)
		a = r2.Resume(a)
		equal(t, a.Lock("a").Fence, held.Fence)

		a.Break()
		equal(t, len(awaitLeave(b).Unlocked), 0)
		r2.pass("doc", 11*time.Second)
		contains(t, awaitUnlock(b).Raw, `{"key":"a","reason":"left"}`)
		a = r1.Resume(a)
		equal(t, []any{a.Welcome.Resumed, lockedKeys(a), users(a)}, []any{true, "", "ann ben"})
	})
}

func TestACutInsideAReplayOrASnapshotLosesNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r1.Join("doc", ben)
		a.Break()
		for i := range 40 {
			b.Expect("ok", "%s", paste(b.Seq, fmt.Sprint(i, "-"), 10, text(2000)))
		}
		flaky, link := r2.Via()
		cutShort := func(c *testkit.Client) {
			equal(t, c.Until(func(m testkit.Message) bool { return m.Type == "closed" || m.Type == "ready" }).Type, "closed")
			equal(t, len(c.Values) > 0 && len(c.Values) < 400, true)
		}

		link.CutAfter(300_000)
		a = flaky.Resuming(a)
		cutShort(a)
		a = r1.Resume(a)
		equal(t, []any{a.Welcome.Snapshot, a.Values}, []any{false, b.Values})

		link.CutAfter(300_000)
		late := flaky.Hello("doc", reader)
		cutShort(late)
		again := r1.Dial("doc")
		again.Send(`{"type":"hello","token":%q,"resume":{"key":%q,"epoch":%q}}`, reader, late.Welcome.Key, late.Welcome.Epoch)
		again.Await("ready")
		equal(t, []any{again.Welcome.Resumed, again.Welcome.Snapshot, again.Values}, []any{true, true, b.Values})
	})
}

func TestASnapshotComesWhenTheLogCannotServe(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		for _, spoil := range []func(){
			func() { a.Welcome.Epoch = "another" },
			func() { a.Seq += 1000 },
			func() {
				for range 10 {
					b.Write("big", text(1<<20))
				}
				equal(t, r1.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes?after=1", "").Truncated, true)
			},
		} {
			a.Break()
			spoil()
			a = r1.Resume(a)
			equal(t, []any{a.Welcome.Resumed, a.Welcome.Snapshot, a.Values}, []any{true, true, b.Values})
		}
	})
}

func TestAnUnusableKeyStartsANewSession(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a := r1.Join("doc", ann)
		key := a.Welcome.Key
		fresh := func(token string) {
			t.Helper()
			c := r2.Resume(a, token)
			equal(t, []any{c.Welcome.Resumed, c.Welcome.Snapshot, c.Welcome.Session == a.Welcome.Session}, []any{false, true, false})
		}
		fresh(ben)
		for _, a.Welcome.Key = range []string{"", "nonsense", key + "x", a.Welcome.Session} {
			fresh(ann)
		}
		a.Welcome.Key = key
		a.Close(1000)
		testkit.Eventually(t, "Ann has left", func() bool { return len(r1.Call(ann, "GET /v1/docs/doc/members", "").Members) == 5 })
		r1.pass("doc", 62*time.Minute)
		fresh(ann)
	})
}

func TestADeletedDocumentGetsNothingFromBeforeItsDeletion(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		online, offline := r2.Join("doc", ann), r2.Join("doc", ben)
		online.Write("a", `"secret"`)
		fence := online.Lock("a").Fence
		offline.Break()

		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		contains(t, awaitUnlock(online).Raw, `"reason":"deleted"`)
		online.ExpectClose("deleted", 4410)
		r2.Hello("doc", ann).ExpectClose("deleted", 4410)
		for _, call := range []string{"GET /v1/docs/doc", "GET /v1/docs/doc/changes", "GET /v1/docs/doc/locks", "DELETE /v1/docs/doc"} {
			r2.Expect(http.StatusGone, owner, call, "")
		}

		created := r2.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", "")
		equal(t, []any{created.Epoch != online.Welcome.Epoch, created.Seq > online.Seq}, []any{true, true})
		offline = r1.Resuming(offline)
		offline.Post("%s", testkit.Set(0, "b", "1"))
		offline.ExpectClose("deleted", 4410)
		equal(t, r1.Values("doc"), values{})
		equal(t, len(r1.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes?after=1", "").Changes), 0)

		a := r1.Join("doc", ann)
		equal(t, a.Lock("a").Fence > fence, true)
		equal(t, r2.Resume(a).Welcome.Resumed, true)
	})
}

func TestDrainingMovesClientsWithoutAnyoneSeeing(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a, b, mute := r1.Join("doc", ann), r2.Join("doc", ben), r1.Dial("doc")
	held := a.Lock("a")
	r1.Expect(http.StatusOK, "", "GET /readyz", "")

	equal(t, r1.hub.Shutdown(context.Background()), nil)
	a.ExpectClose("unavailable", 1012)
	mute.ExpectClose("unavailable", 1012)
	r1.Hello("doc", ben).ExpectClose("unavailable", 1012)
	r1.Expect(http.StatusServiceUnavailable, "", "GET /readyz", "")
	r1.Expect(http.StatusOK, "", "GET /healthz", "")
	r1.Expect(http.StatusServiceUnavailable, ann, "GET /v1/docs/doc", "")

	a = r2.Resume(a)
	r2.pass("doc", time.Minute)
	b.Reach(a.Write("a", "1").Seq)
	equal(t, []any{sawLeave(b), b.Locks["a"].Fence}, []any{false, held.Fence})
}
