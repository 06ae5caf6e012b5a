package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func (r *replica) expectBusy(t *testing.T, status int, token, call, body, cause string) {
	t.Helper()
	response := r.Expect(status, token, call, body)
	equal(t, response.Header.Get("Retry-After"), "1")
	contains(t, response.Message.Message, cause)
}

// trickle sends a chunk every second, until the hub hangs up. It returns how long that took.
func trickle(w io.Writer, chunk int) time.Duration {
	started := time.Now()
	for time.Since(started) < time.Hour {
		if _, err := io.WriteString(w, strings.Repeat(" ", chunk)); err != nil {
			break
		}
		time.Sleep(time.Second)
	}
	return time.Since(started)
}

func between(t *testing.T, got, least, most time.Duration) {
	t.Helper()
	if got < least || got > most {
		t.Fatalf("got %s, want from %s to %s", got, least, most)
	}
}

func TestAUserHasOnlySoManyConnections(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, r *replica) {
		first := r.Join("a", editor("ann"))
		r.Join("b", editor("ann"))
		r.Hello("c", editor("ann")).ExpectClose("rate_limited", 1013)
		r.Join("c", editor("ben"))
		first.Close(1000)
		synctest.Wait()
		r.Join("c", editor("ann"))
	}, limits(hub.Limits{UserConnections: 2}))
}

func TestAFullReplicaDropsStrangersAndThenRefuses(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		started := time.Now()
		a, stranger := r.Join("doc", editor("ann")), r.Dial("doc")
		synctest.Wait()
		b := r.Join("doc", editor("ben"))
		stranger.Await("closed")
		between(t, time.Since(started), 0, time.Second)
		synctest.Wait()
		r.expectBusy(t, 503, "", "GET /v1/docs/doc/ws", "", "2 connections")

		a.Write("a", "1")
		b.Break()
		synctest.Wait()
		r.Expect(http.StatusUpgradeRequired, "", "GET /v1/docs/doc/ws", "") // which gives its place back
		r.Resume(b)
	}, limits(hub.Limits{ReplicaConnections: 2}))
}

func TestAUserHasOnlySoManyCallsASecond(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		for range 3 {
			r.Expect(200, editor("ann"), "GET /v1/docs/doc", "")
		}
		r.expectBusy(t, 429, editor("ann"), "GET /v1/docs/other", "", "3 calls a second")
		r.Expect(200, editor("ben"), "GET /v1/docs/doc", "")
		time.Sleep(time.Second)
		r.Expect(200, editor("ann"), "GET /v1/docs/doc", "")
	}, limits(hub.Limits{RESTRate: 3}))
}

func TestASocketThatTricklesIsClosed(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		between(t, trickle(r.Dial("doc").Begin(), 5000), 10*time.Second, 17*time.Second)

		a := r.Join("doc", editor("ann"))
		a.Lock("a")
		message := a.Begin()
		testkit.Must(io.WriteString(message, strings.Repeat(" ", 1<<20)))
		between(t, trickle(message, 1000), 30*time.Second, 40*time.Second)
		equal(t, lockedKeys(r.Resume(a)), "a")
	})
}

func TestALargeMessageOnASlowLinkArrives(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		a := r.Join("doc", editor("ann"))
		message := a.Begin()
		for range 200 {
			testkit.Must(io.WriteString(message, strings.Repeat(" ", 5000)))
			time.Sleep(time.Second)
		}
		testkit.Must(fmt.Fprintf(message, `{"id":1,%s}`, testkit.Set(0, "a", "1")))
		equal(t, message.Close(), nil)
		equal(t, a.Answer(1).Type, "ok")
	})
}

func TestABodyThatTricklesIsCutOff(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		for _, c := range []struct {
			token  string
			head   int
			within time.Duration
		}{{"", 0, 10 * time.Second}, {editor("ann"), 0, 10 * time.Second}, {editor("ann"), 100_000, 30 * time.Second}} {
			conn := testkit.Must(r.HTTP.Transport.(*http.Transport).DialContext(t.Context(), "", ""))
			testkit.Must(fmt.Fprintf(conn, "POST /v1/docs/doc/write HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nContent-Length: 200000\r\n\r\n%*s", c.token, c.head, ""))
			go func() { _, _ = io.Copy(io.Discard, conn) }()
			between(t, trickle(conn, 1), c.within, c.within+2*time.Second)
		}
	})
}

func TestLargeMessagesShareOneBound(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		begin := func(user string) io.WriteCloser {
			message := r.Join("heavy", editor(user)).Begin()
			testkit.Must(fmt.Fprintf(message, `{"type":"ping"}%*s`, 450_000, ""))
			synctest.Wait()
			return message
		}
		large := testkit.Set(0, "a", text(200_000))
		first := begin("ann")
		r.expectBusy(t, 503, editor("ann"), "POST /v1/docs/doc/write", "{"+large+"}", "large messages")
		c := r.Join("doc", editor("cem"))
		c.Expect("ok", "%s", large)

		begin("ben")
		c.Write("small", "1")
		r.expectBusy(t, 503, editor("cem"), "GET /v1/docs/doc/changes", "", "large messages")
		id := c.Post("%s", large)
		c.ExpectClose("unavailable", 1013)
		r.Hello("doc", text(200_000)).ExpectClose("unavailable", 1013)

		equal(t, first.Close(), nil)
		synctest.Wait()
		c = r.Resume(c)
		c.Send(`{"id":%d,%s}`, id, large)
		equal(t, c.Answer(id).Type, "ok")
	}, limits(hub.Limits{TransitBytes: 1 << 20}))
}

func TestAClientWaitsForItsOwnLargeRequestsRatherThanBeingRefused(t *testing.T) {
	t.Parallel()
	a := startEmbedded(t, limits(hub.Limits{TransitBytes: 1})).Join("doc", ann)
	for range 10 {
		a.Post("%s", testkit.Set(0, "a", text(200_000)))
	}
	equal(t, a.Answer(10).Type, "ok")
}

func TestIdleDocumentsMakeWayAndBusyOnesRefuseMore(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		token, fill := editor("ann"), "{"+paste(0, "k", 2, text(1<<20))+"}"
		for _, doc := range []string{"a", "b"} {
			r.Expect(200, token, "POST /v1/docs/"+doc+"/write", fill)
			synctest.Wait()
		}
		a := r.Join("a", token)
		equal(t, []int{len(a.Values), int(r.store.scans.Load())}, []int{2, 1})

		r.Hello("b", token).ExpectClose("unavailable", 1013)
		r.expectBusy(t, 503, token, "GET /v1/docs/b", "", "no memory")
		equal(t, r.store.scans.Load(), 2) // a load that cannot succeed is not begun again
		r.expectBusy(t, 503, token, "POST /v1/docs/c/write", fill, "no memory")
		contains(t, a.Expect("rate_limited", "%s", testkit.Set(a.Seq, "more", text(1<<20))).Message, "no memory")

		// What takes no more memory goes on, and so do small documents.
		a.Write("k0", text(1<<20))
		for _, doc := range []string{"d", "e"} {
			r.Join(doc, token).Write("a", text(900_000))
		}
		a.Close(1000)
		synctest.Wait()
		r.Hello("b", token).ExpectClose("unavailable", 1013)
	}, limits(hub.Limits{OpenBytes: 4 << 20}))
}

func TestARefusedDocumentOpensOnceAnotherIsLeft(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		token := editor("ann")
		a := r.Join("a", token)
		r.Hello("b", token).ExpectClose("unavailable", 1013)
		r.expectBusy(t, 503, token, "GET /v1/docs/b/locks", "", "no memory")
		a.Close(1000)
		synctest.Wait()
		r.Join("b", token).Write("a", "1")
	}, limits(hub.Limits{OpenBytes: 20_000}))
}

func TestShortOfMemoryASlowClientIsCutOffEarly(t *testing.T) {
	runtime.GC()
	inVirtualTime(t, func(t *testing.T, r *replica) {
		laggard, writer := r.Join("doc", editor("ben")), r.Join("doc", editor("ann"))
		synctest.Wait()
		laggard.Pause()
		started := time.Now()
		for range 3 {
			writer.Write("a", text(100_000))
		}
		awaitLeave(writer)
		between(t, time.Since(started), 0, time.Second)
		laggard.Unpause()
		laggard.Await("closed")
		equal(t, r.Resume(laggard).Values, writer.Values)
		equal(t, r.metric("slow_clients_total", "heap-bytes"), 1)
	}, limits(hub.Limits{HeapBytes: 1}))
}
