//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestTwelveClientsOnThreeReplicasCountWithoutLosingOne(t *testing.T) {
	t.Parallel()
	const counters, goal = 4, 1200
	redis := testkit.StartRedis(t)
	replicas := []server{serveReplica(t, redis), serveReplica(t, redis), serveReplica(t, redis)}
	clients := make([]*testkit.Client, 12)
	for i := range clients {
		clients[i] = replicas[i%3].Join("doc", testkit.Token(fmt.Sprint("user", i), hub.Editor))
	}

	// All go on until the goal is reached, so a slow replica gets no quiet time to catch up in.
	var total atomic.Int64
	var shares [3]atomic.Int64
	var running sync.WaitGroup
	for i, c := range clients {
		running.Go(func() {
			for random := rand.New(rand.NewPCG(uint64(i), 0)); total.Load() < goal && !t.Failed(); {
				key := fmt.Sprint("counter", random.IntN(counters))
				if c.Answer(c.Post(`"type":"lock","keys":[%q]`, key)).Type != "ok" {
					continue
				}
				count, _ := strconv.Atoi(c.Values[key])
				reply := c.Answer(c.Post("%s", testkit.Set(c.Seq, key, strconv.Itoa(count+1))))
				if reply.Type == "ok" {
					total.Add(1)
					shares[i%3].Add(1)
				} else if reply.Code != "rate_limited" {
					t.Errorf("a holder's write got %s", reply.Raw)
				}
				for c.Answer(c.Post(`"type":"unlock"`)).Type != "ok" { //nolint:revive // until it is within the rate
				}
			}
		})
	}
	running.Wait()

	for i, replica := range replicas {
		var sum int64
		for _, value := range replica.Values("doc") {
			sum += testkit.Must(strconv.ParseInt(value, 10, 64))
		}
		t.Logf("replica %d made %d of %d increments", i, shares[i].Load(), total.Load())
		if sum != total.Load() || shares[i].Load() < goal/10 {
			t.Errorf("replica %d counts %d of %d, and made %d", i, sum, total.Load(), shares[i].Load())
		}
	}
}

func TestKillingTheEmbeddedHubUnderLoadLosesNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	dir, token := t.TempDir(), testkit.Token("ann", hub.Editor)
	var acknowledged [8][]string
	for round := range 4 {
		s := serve(t, dir, "--secret", testkit.Secret, "--max-rate", "100000")
		for i, keys := range acknowledged {
			stored := s.Values(fmt.Sprint("doc", i%3))
			for _, key := range keys {
				if stored[key] != strconv.Quote(key) {
					t.Fatalf("after %d kills, %s is %s", round, key, cmp.Or(stored[key], "lost"))
				}
			}
		}
		if round == 3 {
			return
		}

		var clients []*testkit.Client
		for i := range acknowledged {
			clients = append(clients, s.Join(fmt.Sprint("doc", i%3), token))
		}
		var count atomic.Int64
		var running sync.WaitGroup
		for i, c := range clients {
			running.Go(func() {
				keyOf := func(id int64) string { return fmt.Sprintf("%d-%d-%d", round, i, id) }
				post := func(id int64) { c.Post("%s", testkit.Set(0, keyOf(id), strconv.Quote(keyOf(id)))) }
				const inFlight = 16
				for id := range int64(inFlight) {
					post(id + 1)
				}
				for m := c.Next(); m.Type != "closed"; m = c.Next() {
					if m.Type == "ok" {
						acknowledged[i] = append(acknowledged[i], keyOf(*m.ID))
						post(*m.ID + inFlight)
						if count.Add(1) == 1500 {
							s.Signal(os.Kill)
						}
					}
				}
			})
		}
		running.Wait()
		s.Wait()
	}
}

func TestAKilledReplicaLeavesNoGhost(t *testing.T) {
	t.Parallel()
	redis := testkit.StartRedis(t)
	doomed, survivor := serveReplica(t, redis), serveReplica(t, redis)
	a, b := doomed.Join("doc", testkit.Token("ann", hub.Editor)), survivor.Join("doc", testkit.Token("ben", hub.Editor))
	a.Lock("a")
	doomed.Join("unwatched", testkit.Token("ann", hub.Editor)).Lock("a")
	doomed.Signal(os.Kill)

	leave := b.Until(func(m testkit.Message) bool { return len(m.Left) > 0 })
	t.Logf("the others heard %d ms after the lock was taken", leave.At-a.Locks["a"].Since)
	if leave.Left[0].User != "ann" || len(b.Locks) > 0 {
		t.Fatalf("got %s", leave.Raw)
	}
	if c := survivor.Join("unwatched", testkit.Token("ben", hub.Editor)); len(c.Members) != 1 || len(c.Locks) > 0 {
		t.Fatalf("a document that nobody had open shows %s", c.Welcome.Raw)
	}
	for _, hash := range []string{"collabhub:{doc}:members", "collabhub:{doc}:locks", "collabhub:{unwatched}:members"} {
		if rows := fmt.Sprint(redis.HGetAll(t.Context(), hash).Val()); strings.Contains(rows, `"ann"`) {
			t.Errorf("%s still has %s", hash, rows)
		}
	}
}
