package hub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func limits(l hub.Limits) option { return func(c *hub.Config) { c.Limits = l } }

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestBadRequestsGetAnErrorThatNamesTheCause(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	a, b := r.Join("doc", ann), r.Join("doc", ben)
	for _, c := range []struct{ fields, code, cause string }{
		{`"type":"dance"`, "invalid", `"dance"`},
		{`"type":"write","ops":[]`, "invalid", "base"},
		{`"type":"write","base":-1,"ops":[]`, "invalid", "base"},
		{`"type":"write","base":"1","ops":[]`, "invalid", "/base"},
		{`"type":"write","Base":0,"ops":[]`, "invalid", "base"},
		{`"type":"write","base":0,"base":1,"ops":[]`, "invalid", "duplicate"},
		{`"type":"write","base":0`, "invalid", "ops"},
		{`"type":"write","base":0,"ops":{}`, "invalid", "/ops"},
		{`"type":"write","base":0,"ops":[{"op":"set","key":"a"}]`, "invalid", "value"},
		{`"type":"write","base":0,"ops":[{"op":"add","key":"a"}]`, "invalid", `"add"`},
		{`"type":"write","base":0,"ops":[{"op":"set","key":"\ud800","value":1}]`, "invalid", "/ops/0/key"},
		{testkit.Set(0, "a", "\"\xff\""), "invalid", "UTF-8"},
		{testkit.Set(0, "a", "{oops}"), "invalid", "invalid JSON at byte"},
		{testkit.Set(0, "a", nested(65)), "too_large", "64 levels"},
		{testkit.Set(0, "a", nested(20_000)), "too_large", "64 levels"},
		{testkit.Set(0, "a", text(1<<20+1)), "too_large", "a value may have 1048576 bytes"},
		{testkit.Set(0, strings.Repeat("k", 513), "1"), "too_large", "a key may have 512 bytes"},
		{paste(0, "k", 100_001, "1"), "too_large", "100000 ops"},
		{paste(0, "k", 17, text(1<<20)), "too_large", "a message or body may have 16777216 bytes"},
		{`"type":"lock"`, "invalid", "keys"},
		{`"type":"lock","keys":[""]`, "invalid", "empty"},
		{`"type":"lock","keys":["a"],"ttl":999`, "invalid", "ttl"},
		{`"type":"lock","keys":["a"],"ttl":0`, "invalid", "ttl"},
		{`"type":"lock","keys":["a"],"ttl":86400001`, "invalid", "ttl"},
		{`"type":"lock","keys":["a"` + strings.Repeat(`,"a"`, 1000) + `]`, "too_large", "1000 lock keys"},
	} {
		contains(t, a.Expect(c.code, "%s", c.fields).Message, c.cause)
	}
	for frame, cause := range map[string]string{
		``: "invalid JSON", `7`: "JSON object", `[{"type":"ping"}`: "invalid JSON", `[1]`: "JSON object", `[] []`: "follows",
		`{"type":"renew"}`: "needs an id", `{"type":"hello"}`: "first message", `{"type":"cursor","state":` + text(16<<10+1) + `}`: "a cursor",
	} {
		a.Send("%s", frame)
		contains(t, a.Await("error").Message, cause)
	}

	// Just within the limits, all is well, and nobody has noticed the rest.
	a.Expect("ok", `"unknown":{"field":1},%s`, testkit.Set(0, strings.Repeat("k", 512), nested(64)))
	equal(t, len(b.Next().Set), 1)
	a.Write("brackets", `["`+strings.Repeat("[", 100)+`"]`)
	a.Expect("ok", "%s", paste(0, "k", 15, text(1<<20)))
}

func TestAMessageFarOverTheLimitIsRefusedOnce(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, limits(hub.Limits{MessageBytes: 1000}))
	a := r.Join("doc", ann)
	a.Expect("too_large", "%s", testkit.Set(0, "a", text(1<<20)))
	equal(t, a.Write("a", "1").Seq, 2)
	r.Hello("doc", text(1<<20)).ExpectClose("too_large", 1008)
}

func TestEachRequestInABadFrameIsAnswered(t *testing.T) {
	t.Parallel()
	a := startEmbedded(t, limits(hub.Limits{MessageBytes: 1000})).Join("doc", ann)
	a.Send(`[{"type":"cursor","state":1,"state":2},7,{"id":1,"type":"renew","title":{"id":9}}]`)
	equal(t, a.Answer(1).Type, "ok")
	a.Send(`[{"type":"ping"},{"id":2,"type":"renew"},{%s,"id":3},{"id":4,"type":"renew"}]`, testkit.Set(0, "id", text(2000)))
	equal(t, []string{a.Answer(2).Code, a.Answer(3).Code, a.Answer(4).Code}, []string{"too_large", "too_large", "too_large"})
	a.Send(`[{"id":5,"type":"renew"}, {"id":6,"type":}]`)
	equal(t, []string{a.Answer(5).Type, a.Answer(6).Code}, []string{"ok", "invalid"})
}

func TestASmallRequestCannotAskForAHugeConflict(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	a := r.Join("doc", ann)
	r.Expect(http.StatusOK, ben, "POST /v1/docs/doc/write", "{"+paste(0, "k", 8, text(600_000))+"}")
	equal(t, len(a.Expect("conflict", "%s", paste(0, "k", 8, "1")).Parts), 2)
}

func TestRequestsOverTheRateAreRefusedAndRemembered(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		a := r.Join("doc", editor("ann"))
		for i := range 1000 {
			a.Write("a", fmt.Sprint(i))
		}
		a.Expect("rate_limited", "%s", testkit.Set(a.Seq, "a", `"one too many"`))
		a.Break()
		a = r.Resume(a)
		a.Send(`{"id":1001,%s}`, testkit.Set(a.Seq, "a", `"one too many"`))
		equal(t, a.Answer(1001).Code, "rate_limited")
		a.Write("a", `"with a new id"`)
	})
}

func TestAFullDocumentRefusesAnotherConnection(t *testing.T) {
	onBothStores(t, func(_ *testing.T, r1, r2 *replica) {
		a := r1.Join("doc", ann)
		r2.Hello("doc", ben).ExpectClose("rate_limited", 1013)
		r2.Resume(a)
	}, limits(hub.Limits{Connections: 1}))
}

func TestAClientThatStopsReadingIsCutOffAndDelaysNobody(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	laggard, writer := r.Join("doc", reader), r.Join("doc", ann)
	laggard.Pause()
	others := make([]*testkit.Client, 18)
	for i := range others {
		others[i] = r.Join("doc", reader)
	}
	for i := range 50 {
		seq := writer.Write(fmt.Sprint("k", i%3), text(1<<20)).Seq
		writer.Changes = nil
		for _, c := range others {
			c.Skim(`"seq":%d,`, seq)
		}
	}
	writer.See(func() bool { _, here := writer.Members[laggard.Welcome.Session]; return !here })

	laggard.Unpause()
	laggard.Await("closed")
	laggard = r.Resume(laggard)
	equal(t, []any{laggard.Welcome.Resumed, laggard.Values}, []any{true, writer.Values})
}

func TestBadBodiesGetAProblem(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, limits(hub.Limits{MessageBytes: 2000}))
	for _, c := range []struct {
		status            int
		call, body, cause string
	}{
		{400, "POST /v1/docs/doc/write", `{"base":0,`, "invalid JSON"},
		{400, "POST /v1/docs/doc/write", `{"base":1,"ops":[]}`, "epoch"},
		{400, "POST /v1/docs/doc/lock", `["a"]`, "JSON object"},
		{400, "PUT /v1/docs/doc", `{"kind":"drawing"}`, "plain"},
		{413, "PUT /v1/docs/doc", `{"title":` + text(1100) + `}`, "title"},
		{413, "POST /v1/docs/doc/write", text(2001), "2000 bytes"},
		{400, "GET /v1/docs/a*", "", "document id"},
		{400, "GET /v1/docs/%2E%2E", "", "document id"},
		{400, "GET /v1/docs/%FF", "", "document id"},
		{400, "GET /v1/docs/" + strings.Repeat("x", 257), "", "256 bytes"},
		{400, "GET /v1/docs/doc/changes?after=x", "", "after"},
		{400, "GET /v1/docs/doc/changes?after=1", "", "above"},
		{400, "GET /v1/docs?limit=0", "", "limit"},
		{404, "GET /v1/docs/a/b/c", "", "percent-encoded"},
		{405, "GET /v1/docs/doc/lock", "", "POST"},
	} {
		response := r.Expect(c.status, owner, c.call, c.body)
		equal(t, response.Header.Get("Content-Type"), "application/problem+json")
		contains(t, response.Raw, fmt.Sprintf(`"title":%q,"status":%d`, http.StatusText(c.status), c.status))
		contains(t, response.Message.Message, c.cause)
	}
}
