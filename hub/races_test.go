package hub_test

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/testkit"
)

var errLost = errors.New("the reply was lost")

// failNextCommit leaves the outcome of the next commit unknown, also when it is sent again.
func (s *meddledStore) failNextCommit(first func(commitFunc)) {
	s.onNextCommit(func(commit commitFunc) (outcome, error) {
		first(commit)
		s.onNextCommit(func(commitFunc) (outcome, error) { return outcome{}, errLost })
		return outcome{}, errLost
	})
}

func storeAnyway(commit commitFunc) { _, _ = commit() }

func restSet(key, value string) string { return "{" + testkit.Set(0, key, value) + "}" }

func TestACommitWhoseReplyIsLostIsFoundBehindAnother(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	r1.store.onNextCommit(func(commit commitFunc) (outcome, error) {
		_, _ = commit()
		r2.Call(ben, "POST /v1/docs/doc/write", restSet("b", "2"))
		return outcome{}, errLost
	})
	// Decided a second time, a REST write would conflict with itself.
	equal(t, r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("a", "1")).Seq, 2)
	a.Reach(3)
	equal(t, a.Values, values{"a": "1", "b": "2"})
}

func TestAfterUnavailableNothingLaterIsDecidedFirst(t *testing.T) {
	for _, stored := range []bool{false, true} {
		t.Run(fmt.Sprint("stored=", stored), func(t *testing.T) {
			onBothStores(t, func(t *testing.T, r1, r2 *replica) {
				a := r1.Join("doc", ann)
				r1.store.failNextCommit(func(commit commitFunc) {
					if stored {
						storeAnyway(commit)
					}
				})
				first, second := testkit.Set(1, "a", "1"), testkit.Set(1, "a", "2")
				a.Expect("unavailable", "%s", first)
				a.Expect("unavailable", "%s", second)

				a.Send(`[{"id":1,%s},{"id":2,%s}]`, first, second)
				equal(t, []int64{a.Answer(1).Seq, a.Answer(2).Seq}, []int64{2, 3})
				equal(t, r2.Values("doc"), values{"a": "2"})
			})
		})
	}
}

func TestAReplicaThatHasStalledDoesNotAskTheOthersToWaitAsLong(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		r.store.onNextCommit(func(commit commitFunc) (outcome, error) {
			time.Sleep(11 * time.Second)
			return commit()
		})
		r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("a", "1"))
		r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("b", "1"))
		equal(t, time.Duration(r.store.turn.Load()), 2*time.Second)
	})
}

func TestACommitThatLandsLateIsHeard(t *testing.T) {
	t.Parallel()
	r := newCluster(t).start()
	a := r.Join("doc", ann)
	late := make(chan commitFunc, 1)
	r.store.failNextCommit(func(commit commitFunc) { late <- commit })
	r.Expect(http.StatusServiceUnavailable, ben, "POST /v1/docs/doc/write", restSet("b", "1"))
	equal(t, r.Values("doc"), values{})
	equal(t, testkit.Must((<-late)()).Stored, true)
	a.Reach(2)
}

func TestAJoinWhoseOutcomeIsUnknownLeavesNoGhost(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		b := r2.Join("doc", ben)
		r1.store.failNextCommit(storeAnyway)
		r1.Hello("doc", ann).ExpectClose("unavailable", 1013)
		r1.pass("doc", 0)
		r2.pass("doc", 11*time.Second)
		equal(t, awaitLeave(b).Left[0].User, "ann")
	})
}

func TestTheGraceEndsEvenIfItsReplicaHasDied(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	doomed, link := c.startBehindLink()
	r2 := c.start()
	a, b := doomed.Join("doc", ann), r2.Join("doc", ben)
	a.Lock("a")
	a.Break()
	awaitLeave(b)
	link.Refuse()
	r2.pass("doc", 11*time.Second)
	contains(t, awaitUnlock(b).Raw, `{"key":"a","reason":"left"}`)
}

func TestACutOffReplicaNeverGuessesAndComesBackUnderANewID(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	cutOff, link := c.startBehindLink()
	a, b := cutOff.Join("doc", ann), c.start().Join("doc", ben)
	a.Lock("a")
	link.Refuse()
	a.Expect("unavailable", "%s", testkit.Set(a.Seq, "a", "1"))
	cutOff.Expect(http.StatusServiceUnavailable, "", "GET /readyz", "")
	cutOff.Expect(http.StatusServiceUnavailable, ann, "GET /v1/docs/doc/locks", "")
	contains(t, awaitLeave(b).Raw, `{"key":"a","reason":"left"}`)
	b.Write("a", "2")
	a.ExpectClose("unavailable", 1013)

	link.Restore()
	testkit.Eventually(t, "the replica has a lease again", func() bool {
		return c.redis.HExists(t.Context(), "collabhub:replicas", cutOff.store.Replica()).Val()
	})
	a = cutOff.Resume(a)
	equal(t, []any{a.Welcome.Resumed, users(a), a.Values}, []any{true, "ann ben", values{"a": "2"}})
}

func TestWhatASubscriptionMissesIsReadFromTheLog(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	a, b := c.start().Join("doc", ann), c.start().Join("doc", ben)
	b.Reach(a.Expect("ok", "%s", paste(a.Seq, "large", 20_000, "1")).Seq)
	c.redis.ClientKillByFilter(t.Context(), "TYPE", "pubsub")
	b.Reach(a.Write("unannounced", "1").Seq)
	equal(t, b.Values, a.Values)
}

func TestADeletedKeyStillConflictsOnAFreshlyLoadedReplica(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1 := c.start()
	a, b := r1.Join("doc", ann), r1.Join("doc", ben)
	base := a.Write("a", "1").Seq
	a.Expect("ok", `"type":"write","base":%d,"ops":[{"op":"delete","key":"a"}]`, base)
	b.Break()
	c.start().Resume(b).Expect("conflict", "%s", testkit.Set(base, "a", "2"))
}

func TestAPagedLoadDoesNotMixVersions(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	a.Expect("ok", "%s", paste(a.Seq, "k", 10_000, `"old"`))

	scanning, written := make(chan struct{}), make(chan struct{})
	r2.store.scanned.Store(new(func() {
		close(scanning)
		<-written
	}))
	b := r2.Hello("doc", ben)
	<-scanning
	a.Expect("ok", "%s", paste(a.Seq, "k", 10_000, `"middle"`))
	a.Expect("ok", "%s", paste(a.Seq, "k", 5000, `"new"`))
	close(written)

	b.Await("ready")
	equal(t, []any{b.Welcome.Seq, b.Values}, []any{a.Seq, a.Values})
}

func TestLostLocksNeverMakeTwoHolders(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	a.Write("kept", "1")
	first := a.Lock("a")
	contains(t, c.redis.HGet(t.Context(), "collabhub:{doc}:locks", "a").Val(), `"name":"ANN"`)
	c.redis.Del(t.Context(), "collabhub:{doc}:locks")

	equal(t, r2.Join("doc", ben).Lock("a").Fence > first.Fence, true)
	a.ExpectClose("unavailable", 1013)
	a = r1.Resume(a)
	equal(t, []any{a.Welcome.Resumed, a.Locks["a"].User, a.Values}, []any{false, "ben", values{"kept": "1"}})
}

func TestLostContentIsNeverServedAsTheDocument(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.start().Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", "{"+paste(0, "k", 2, "1")+"}")
	c.redis.HDel(t.Context(), "collabhub:{doc}:parts", "k0")
	r2 := c.start()
	r2.Expect(http.StatusServiceUnavailable, ann, "GET /v1/docs/doc", "")
	r2.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
}

func TestAReadSeesWhatAnotherReplicaAcknowledged(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	for i := range 100 {
		a.Write("a", fmt.Sprint(i))
		equal(t, r2.Values("doc"), values{"a": fmt.Sprint(i)})
		a.Lock("a")
		r2.Expect(http.StatusLocked, ben, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
		a.Expect("ok", `"type":"unlock"`)
		r2.Expect(http.StatusOK, ben, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
		r2.Expect(http.StatusOK, ben, "POST /v1/docs/doc/unlock", "")
	}
}

func TestALargePasteLandsInAHotDocument(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	hot, slow := c.start(), c.start()
	pasted := make(chan struct{})
	var typists sync.WaitGroup
	for i := range 4 {
		typists.Go(func() {
			for n := 0; ; n++ {
				select {
				case <-pasted:
					return
				default:
					hot.Call(ann, "POST /v1/docs/doc/write", restSet(fmt.Sprint(i, "-", n), "1"))
				}
			}
		})
	}
	defer typists.Wait()
	defer close(pasted)
	b := slow.Join("doc", ben)
	b.Expect("ok", "%s", paste(b.Seq, "paste", 30_000, "1"))
}
