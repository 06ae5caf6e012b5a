//go:build unix

package hub_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/testkit"
)

// ride makes a request until it is granted, and resumes if the room, having the shorter copy, asks for that.
func (r *replica) ride(c *testkit.Client, fields string) *testkit.Client {
	id := c.Post("%s", fields)
	for {
		switch m := c.Until(func(m testkit.Message) bool { return m.Type == "closed" || m.ID != nil && *m.ID == id }); {
		case m.Type == "ok":
			return c
		case m.Type == "closed":
			c = r.Resume(c)
		case m.Code != "unavailable":
			r.T.Fatal(m.Raw)
		}
		time.Sleep(20 * time.Millisecond)
		c.Send(`{"id":%d,%s}`, id, fields)
	}
}

func TestEditingGoesOnThroughASentinelFailover(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"crash", "order"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			sentinel := testkit.StartSentinel(t)
			c := &cluster{t: t, url: sentinel.URL(), patient: true}
			r1, r2 := c.start(), c.start()
			a, b := r1.Join("doc", ann), r2.Join("doc", ben)
			epoch := a.Welcome.Epoch
			held := a.Lock("a")
			if how == "crash" {
				sentinel.Primary.Kill()
			} else {
				testkit.Must(sentinel.Do(t.Context(), "sentinel", "failover", "main").Result())
			}
			want := values{}
			for promoted := false; !promoted; {
				promoted = fmt.Sprint(sentinel.Replica.Do(t.Context(), "role").Val())[1:7] == "master"
				key := fmt.Sprint("k", len(want))
				a = r1.ride(a, testkit.Set(a.Seq, key, "1"))
				want[key] = "1"
			}
			b = r2.ride(b, `"type":"renew"`)
			equal(t, strings.Count(r2.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes?after=0", "").Raw, `"set":`), len(want))
			fresh := c.start().Join("doc", reader)
			equal(t, []any{b.Values, fresh.Values, fresh.Locks["a"].Fence, fresh.Welcome.Epoch}, []any{want, want, held.Fence, epoch})
		})
	}
}

func TestNothingIsAcknowledgedThatRedisReplicasLack(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	follower := c.redis.StartReplica()
	a := c.start().Join("doc", ann)
	follower.Process.Signal(syscall.SIGSTOP)
	write := testkit.Set(a.Seq, "a", "1")
	a.Expect("unavailable", "%s", write)
	a.Reach(2) // it is stored, and so its outcome is known to the room
	a.Send(`{"id":1,%s}`, write)
	equal(t, a.Answer(1).Code, "unavailable")

	follower.Process.Signal(syscall.SIGCONT)
	a.Send(`{"id":1,%s}`, write)
	equal(t, a.Answer(1).Seq, 2)
	equal(t, follower.HExists(t.Context(), "collabhub:{doc}:parts", "a").Val(), true)
}

func TestEditingGoesOnWhileAClusterMovesTheDocument(t *testing.T) {
	t.Parallel()
	shards := testkit.StartCluster(t, 2)
	c := &cluster{t: t, url: shards.URL(), patient: true}
	r1, r2 := c.start(), c.start()
	for _, doc := range []string{"a", "b", "c", "d"} { // on both shards
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/"+doc, `{}`)
		a, b := r1.Join(doc, ann), r2.Join(doc, ben)
		b.Reach(a.Write("k", "1").Seq)
	}
	contains(t, r2.Expect(http.StatusOK, ann, "GET /v1/docs", "").Raw, `"id":"d"`)

	a, b := r1.Join("doc", ann), r2.Join("doc", ben)
	for round := range 2 {
		a.Write("k", fmt.Sprint(round))
		a.Lock("a")
		// This empties a hash, which a script must not do while the hash's slot is moving.
		unlock, id := `"type":"unlock"`, int64(0)
		shards.MoveSlot("collabhub:{doc}:head", func() {
			if id == 0 {
				id = a.Post("%s", unlock)
			}
		})
		equal(t, a.Answer(id).Type, "ok")
		b.Reach(a.Write("after", fmt.Sprint(round)).Seq)
		a.Send(`{"type":"cursor","state":{"round":%d}}`, round)
		contains(t, b.Await("cursor").Raw, fmt.Sprint(`"round":`, round))
	}
	shards.MoveSlot("collabhub:replicas", func() {})
	fresh := c.start().Join("doc", reader)
	equal(t, []any{fresh.Values, lockedKeys(fresh), fresh.Welcome.Epoch, users(fresh)}, []any{b.Values, "", a.Welcome.Epoch, "ann ben rita"})
}

func TestAReplicaThatStartsWaitsForTheRedisReplicasThatOthersKnew(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	follower := c.redis.StartReplica()
	c.start().Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", restSet("a", "1"))
	c.redis.Kill()
	testkit.Must(follower.Do(t.Context(), "replicaof", "no", "one").Result())
	c.redis.Revive()
	c.start().Expect(http.StatusServiceUnavailable, ann, "POST /v1/docs/other/write", restSet("a", "1"))
}
