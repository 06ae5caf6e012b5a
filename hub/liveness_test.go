package hub_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// These tests run in virtual time, so their tokens are made there.

func editor(user string) string { return testkit.Token(user, hub.Editor) }

func TestAClientThatOnlyAnswersPingsStaysConnected(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		hidden := r.Join("doc", editor("ann"))
		time.Sleep(3 * time.Hour)
		hidden.Send(`{"type":"ping"}`)
		equal(t, hidden.Next().Type, "pong")
		hidden.Break()
		equal(t, r.Resume(hidden).Welcome.Resumed, true)
	})
}

func TestASleepingLaptopLosesPresenceAndLockOnTimeAndCatchesUp(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		laptop, b := r.Join("doc", editor("ann")), r.Join("doc", editor("ben"))
		laptop.Lock("a")
		laptop.Pause()
		asleep := b.Write("b", "1")

		leave := awaitLeave(b)
		equal(t, leave.At-b.Changes[0].At, 32_000)
		equal(t, awaitUnlock(b).At-leave.At, 10_000)

		time.Sleep(50 * time.Minute)
		laptop.Unpause()
		laptop.Await("closed")
		laptop = r.Resume(laptop)
		equal(t, []any{laptop.Welcome.Snapshot, lockedKeys(laptop), laptop.Values}, []any{false, "", values{"b": "1"}})
		laptop.Expect("ok", "%s", testkit.Set(asleep.Seq-1, "a", `"draft"`))
	})
}

func TestALockExpiresWithNobodyAsking(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		a := r.Join("doc", editor("ann"))
		a.Expect("ok", `"type":"lock","keys":["a"],"ttl":5000`)
		time.Sleep(4 * time.Second)
		renewed := a.Expect("ok", `"type":"renew"`).Locks[0]
		equal(t, renewed.Expires-renewed.Since, 9000)
		equal(t, awaitUnlock(a).At, renewed.Expires)
	})
}

func TestAConnectionEndsWithItsToken(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		shortLived := func(user string) string { return testkit.TokenFor(user, "doc", hub.Editor, 30*time.Second) }
		start, first := time.Now(), shortLived("ann")
		a := r.Join("doc", first)
		held := a.Lock("a")
		time.Sleep(20 * time.Second)
		a.Expect("ok", `"type":"token","token":%q`, shortLived("ann"))
		a.Expect("unauthorized", `"type":"token","token":"nonsense"`)
		a.Expect("unauthorized", `"type":"token","token":%q`, editor("ben"))
		a.ExpectClose("unauthorized", 4401)
		equal(t, time.Since(start), 50*time.Second)

		r.Resuming(a, first).ExpectClose("unauthorized", 4401)
		a = r.Resume(a, shortLived("ann"))
		equal(t, a.Locks["a"].Fence, held.Fence)

		a.Expect("forbidden", `"type":"token","token":%q`, testkit.TokenFor("ann", "another", hub.Editor, time.Hour))
		a.ExpectClose("forbidden", 4403)
		equal(t, lockedKeys(a), "")
	})
}

func TestASocketThatSaysNothingIsClosed(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, r *replica) { r.Dial("doc").ExpectClose("unauthorized", 1013) })
}

func TestAnIdleRoomUnloadsAndIsSweptBeforeItsNextUse(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		token := editor("ann")
		r.Expect(http.StatusOK, token, "POST /v1/docs/doc/write", `{"base":0,"ops":[{"op":"set","key":"a","value":1}]}`)
		r.Expect(http.StatusOK, token, "POST /v1/docs/doc/lock", `{"keys":["*"]}`)
		equal(t, r.store.scans.Load(), 0)

		time.Sleep(3 * time.Minute)
		equal(t, r.Expect(http.StatusOK, token, "GET /v1/docs/doc/locks", "").Raw, `{"locks":[]}`)
		r.Expect(http.StatusOK, token, "POST /v1/docs/doc/lock", `{"keys":["*"]}`)
		equal(t, r.store.scans.Load(), 0) // locks alone load no content
		equal(t, r.Values("doc"), values{"a": "1"})
		equal(t, r.store.scans.Load(), 1)
	})
}

func TestARefreshAtAnyMomentKeepsAnIdleClientConnected(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, r *replica) {
		a := r.Join("doc", editor("ann"))
		for idle := time.Second; idle < time.Minute; idle += 4 * time.Second {
			time.Sleep(idle)
			a.Expect("ok", `"type":"token","token":%q`, editor("ann"))
		}
	})
}

func TestARefreshWhoseReplyWasLostStillCounts(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, r *replica) {
		a := r.Join("doc", testkit.TokenFor("ann", "doc", hub.Editor, time.Minute))
		r.store.failNextCommit(storeAnyway)
		a.Expect("unavailable", `"type":"token","token":%q`, editor("ann"))
		a.Send(`{"id":1,"type":"token","token":%q}`, editor("ann"))
		a.Await("ok")
		time.Sleep(time.Hour)
		a.Lock("a")
	})
}

func TestAFloodFromAClientThatHasGoneLeavesNoGhost(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		b := r.Join("doc", editor("ben"))
		for _, message := range []string{`{"type":"cursor","state":%d}`, `{"type":"renew","id":%d}`} {
			a, flood := r.Join("doc", editor("ann")), make([]string, 50_000)
			for i := range flood {
				flood[i] = fmt.Sprintf(message, i)
			}
			a.Send("[%s]", strings.Join(flood, ","))
			a.Break()
			gone := time.Now()
			awaitLeave(b)
			equal(t, time.Since(gone) < 2*time.Second, true)
		}
	})
}

func TestASlowLinkGetsPastALargeChange(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		slow := r.Endpoint
		dial := r.HTTP.Transport.(*http.Transport).DialContext
		slow.HTTP = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := dial(ctx, network, addr)
			return slowConn{conn}, err
		}}}
		a, b := r.Join("doc", editor("ann")), slow.Join("doc", editor("ben"))
		b.Reach(a.Write("a", text(1<<20)).Seq)
		equal(t, b.Lock("a").Since-b.Changes[0].At > 40_000, true)
	})
}

// A slowConn reads 20 KB a second.
type slowConn struct{ net.Conn }

func (c slowConn) Read(p []byte) (int, error) {
	time.Sleep(100 * time.Millisecond)
	return c.Conn.Read(p[:min(len(p), 2000)])
}
