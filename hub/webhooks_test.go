package hub_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

const webhookSecret = "whsec_YSBzZWNyZXQgdGhhdCBpcyBmb3IgdGVzdHMgYWxvbmU="

// A receiver checks signatures, and yields a word for each change or other event that it has accepted.
type receiver struct {
	t     *testing.T
	url   string
	words chan string
	// status is its answer. With 0 it hangs, and with 413 it takes only bodies without changes.
	status  atomic.Int32
	hanging atomic.Int32
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{t: t, words: make(chan string, 10_000)}
	r.status.Store(http.StatusNoContent)
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.url = server.URL + "/hook?key=private"
	return r
}

func (r *receiver) option(c *hub.Config) { c.Webhook = hub.Webhook{URL: r.url, Secret: webhookSecret} }

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	var event struct {
		Type      string
		Timestamp time.Time
		Data      struct {
			testkit.Message
			Doc string
		}
	}
	verifier := testkit.Must(standardwebhooks.NewWebhook(webhookSecret))
	if verifier.Verify(body, request.Header) != nil || json.Unmarshal(body, &event) != nil || event.Data.Doc == "" || request.URL.Path != "/hook" {
		r.t.Errorf("%s got %.300s", request.URL, body)
	}
	switch status := int(r.status.Load()); {
	case status == 0:
		r.hanging.Add(1)
		<-request.Context().Done()
		return
	case status == http.StatusRequestEntityTooLarge && len(event.Data.Changes) == 0:
	case status != http.StatusNoContent:
		http.Redirect(w, request, "/elsewhere", status)
		return
	}
	for _, change := range event.Data.Changes {
		r.words <- fmt.Sprint(change.Seq)
	}
	if event.Data.Truncated {
		r.words <- "fetch"
	} else if event.Type != "document.changed" {
		r.words <- strings.TrimPrefix(event.Type, "document.")
	}
}

func (r *receiver) expect(words string) {
	r.t.Helper()
	for word := range strings.FieldsSeq(words) {
		select {
		case got := <-r.words:
			equal(r.t, got, word)
		case <-time.After(30 * time.Second):
			r.t.Fatalf("%s of %s did not come", word, words)
		}
	}
}

func withWebhooks(t *testing.T, test func(t *testing.T, hook *receiver, r1, r2 *replica)) {
	t.Parallel()
	run := func(name string, start func(*testing.T, option) (r1, r2 *replica)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hook := newReceiver(t)
			r1, r2 := start(t, hook.option)
			test(t, hook, r1, r2)
		})
	}
	run("embedded", func(t *testing.T, o option) (r1, r2 *replica) { r1 = startEmbedded(t, o); return r1, r1 })
	run("redis", func(t *testing.T, o option) (r1, r2 *replica) { c := newCluster(t); return c.start(o), c.start(o) })
}

func (r *replica) failing() []hub.FailingWebhook {
	var list struct{ Failing []hub.FailingWebhook }
	_ = json.Unmarshal(r.Expect(http.StatusOK, admin, "GET /v1/admin/webhooks", "").Body, &list)
	return list.Failing
}

func (r *replica) awaitFailure() hub.FailingWebhook {
	r.T.Helper()
	testkit.Eventually(r.T, "a delivery fails", func() bool { return len(r.failing()) > 0 })
	return r.failing()[0]
}

func TestWebhooksTellAllThatHappensInOrder(t *testing.T) {
	withWebhooks(t, func(t *testing.T, hook *receiver, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		hook.expect("1 2")
		for range 30 {
			a.Write("a", text(5000))
			b.Write("b", "1")
		}
		for seq := 3; seq <= 62; seq++ {
			hook.expect(fmt.Sprint(seq))
		}
		a.Close(1000)
		awaitLeave(b)
		b.Close(1000)
		hook.expect("63 64 idle")
		r2.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		hook.expect("65 deleted")
		r1.Expect(http.StatusOK, owner, "POST /v1/docs/doc/import", "a\n", "Content-Type", "text/csv")
		hook.expect("fetch")
		r1.apply("doc", `{"op":"delete","key":"s1:0:0"}`)
		hook.expect("67")
		hook.status.Store(http.StatusRequestEntityTooLarge)
		r1.Expect(http.StatusOK, owner, "PATCH /v1/docs/doc", `{"title":"Long"}`)
		hook.expect("fetch")

		r1.store.ahead.Add(int64(time.Minute))
		testkit.Eventually(t, "nothing is owed", func() bool {
			return len(testkit.Must(r1.store.Due(t.Context(), "webhooks", time.Now().Add(time.Hour), 1))) == 0
		})
		hook.status.Store(http.StatusNoContent)
		r2.Join("doc", ben)
		hook.expect("69")
	})
}

func TestFailedWebhooksAreListedAndSentAgain(t *testing.T) {
	withWebhooks(t, func(t *testing.T, hook *receiver, r1, r2 *replica) {
		comeBack := func(words string) {
			t.Helper()
			hook.status.Store(http.StatusNoContent)
			r1.store.ahead.Add(int64(5 * time.Minute))
			hook.expect(words)
			testkit.Eventually(t, "nothing is failing", func() bool { return len(r2.failing()) == 0 })
			hook.status.Store(http.StatusInternalServerError)
		}
		hook.status.Store(http.StatusTemporaryRedirect)
		r1.set("doc", "a", "1")
		failure := r2.awaitFailure()
		equal(t, []any{failure.Doc, failure.Error, failure.Since > 0}, []any{"doc", "the receiver answered 307", true})
		r2.Expect(http.StatusForbidden, owner, "GET /v1/admin/webhooks", "")
		r2.set("doc", "a", "2")
		comeBack("1 2")

		for i := range 14 { // the log is trimmed
			r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", fmt.Sprintf(`{"base":0,"ops":[{"op":"set","key":"%d","value":%s}]}`, i, text(1<<20)))
		}
		r2.awaitFailure()
		comeBack("fetch idle")

		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{}`)
		r2.awaitFailure()
		comeBack("deleted fetch idle")
	})
}

func TestAReceiverThatHangsHoldsUpNoEditAndFewRequests(t *testing.T) {
	t.Parallel()
	hook := newReceiver(t)
	hook.status.Store(0)
	r := newCluster(t).start(hook.option)
	for i := range 100 {
		r.set(fmt.Sprint("doc", i), "a", "1")
	}
	testkit.Eventually(t, "every worker waits", func() bool { return hook.hanging.Load() >= 32 })
	r.set("doc0", "a", "2")
	equal(t, hook.hanging.Load(), 32)
	hook.status.Store(http.StatusNoContent)
}

func TestWebhooksAndHistoryOutliveEveryReplica(t *testing.T) {
	t.Parallel()
	// Closing a replica's store leaves in it what the death of the process would.
	test := func(t *testing.T, start func(option) *replica) {
		t.Parallel()
		hook := newReceiver(t)
		hook.status.Store(0)
		doomed := start(hook.option)
		doomed.set("doc", "a", "1")
		testkit.Eventually(t, "it is sending", func() bool { return hook.hanging.Load() > 0 })
		doomed.set("doc", "a", "2")
		equal(t, doomed.store.Close(), nil)

		hook.status.Store(http.StatusNoContent)
		next := start(hook.option)
		next.archive("doc")
		hook.expect("1 2")
		equal(t, next.history("doc", ""), []string{"2 ann a 1>2", "1 ann a >1"})
	}
	t.Run("embedded", func(t *testing.T) {
		dir := t.TempDir()
		test(t, func(o option) *replica { return startEmbeddedIn(t, dir, o) })
	})
	t.Run("cluster", func(t *testing.T) {
		c := &cluster{t: t, url: testkit.StartCluster(t, 2).URL()}
		test(t, func(o option) *replica { return c.start(o) })
	})
}

func TestAReceiverFetchesWhatRedisHadLost(t *testing.T) {
	t.Parallel()
	hook, c := newReceiver(t), newCluster(t)
	r := c.start(hook.option)
	a := r.Join("doc", ann)
	hook.expect("1")
	hook.status.Store(http.StatusServiceUnavailable)
	a.Write("a", "1")
	r.awaitFailure()
	equal(t, c.redis.FlushAll(t.Context()).Err(), nil)
	hook.status.Store(http.StatusNoContent)
	hook.expect("fetch")
	equal(t, r.Values("doc"), values{"a": "1"})
}

func TestAWebhookNeedsAURLAndAGoodSecret(t *testing.T) {
	for _, bad := range []hub.Webhook{{URL: "https://example.com"}, {URL: "example.com", Secret: webhookSecret}, {URL: "https://example.com", Secret: "whsec_c2hvcnQ="}} {
		_, err := hub.New(hub.Config{Webhook: bad})
		contains(t, fmt.Sprint(err), "webhooks need")
	}
}
