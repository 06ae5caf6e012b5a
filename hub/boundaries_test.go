package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// padded fills JSON up to a size with white space.
func padded(json string, size int) string { return json + strings.Repeat(" ", size-len(json)) }

func TestTheDefaultLimitsAreThoseOfTheManual(t *testing.T) {
	l := hub.DefaultLimits()
	equal(t,
		[]int{l.MessageBytes, l.Ops, l.ValueBytes, l.ValueDepth, l.KeyBytes, l.CursorBytes, l.LockKeys, l.Rate, l.Connections, l.Parts, l.DocumentBytes, l.ImportBytes},
		[]int{16 << 20, 100_000, 1 << 20, 64, 512, 16 << 10, 1000, 1000, 10_000, 2_000_000, 512 << 20, 64 << 20})
}

func TestARequestAtALimitIsTakenAndOnePastItRefused(t *testing.T) {
	const limit = 40
	for name, c := range map[string]struct {
		limits hub.Limits
		call   string
		fields func(size int) string
	}{
		"ops":      {hub.Limits{Ops: limit}, "write", func(n int) string { return paste(0, "k", n, "1") }},
		"parts":    {hub.Limits{Parts: limit}, "write", func(n int) string { return paste(0, "k", n, "1") }},
		"value":    {hub.Limits{ValueBytes: limit}, "write", func(n int) string { return testkit.Set(0, "k", text(n)) }},
		"depth":    {hub.Limits{ValueDepth: limit}, "write", func(n int) string { return testkit.Set(0, "k", nested(n)) }},
		"key":      {hub.Limits{KeyBytes: limit}, "write", func(n int) string { return testkit.Set(0, strings.Repeat("k", n), "1") }},
		"document": {hub.Limits{DocumentBytes: limit}, "write", func(n int) string { return testkit.Set(0, "k", text(n-1)) }},
		"lock keys": {hub.Limits{LockKeys: limit}, "lock", func(n int) string {
			keys := make([]string, n)
			for i := range keys {
				keys[i] = fmt.Sprintf(`"k%d"`, i)
			}
			return `"type":"lock","keys":[` + strings.Join(keys, ",") + `]`
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startEmbedded(t, limits(c.limits))
			a := r.Join("socket", ann)
			contains(t, a.Expect("too_large", "%s", c.fields(limit+1)).Message, fmt.Sprint(limit))
			a.Expect("ok", "%s", c.fields(limit))
			r.Expect(413, ann, "POST /v1/docs/rest/"+c.call, "{"+c.fields(limit+1)+"}")
			r.Expect(200, ann, "POST /v1/docs/rest/"+c.call, "{"+c.fields(limit)+"}")
		})
	}
}

func TestAMessageCursorOrFileAtItsLimitIsTakenAndOnePastItRefused(t *testing.T) {
	t.Parallel()
	const limit, cursorLimit, helloLimit = 100_000, 16 << 10, 256 << 10
	r := startEmbedded(t, limits(hub.Limits{MessageBytes: limit, ImportBytes: limit}))
	a, b := r.Join("doc", ann), r.Dial("doc")

	a.Send("%s", padded(`{"id":1,"type":"renew"}`, limit+1))
	a.Send("%s", padded(`{"id":2,"type":"renew"}`, limit))
	equal(t, []string{a.Answer(1).Code, a.Answer(2).Type}, []string{"too_large", "ok"})
	r.Expect(413, ann, "POST /v1/docs/doc/unlock", padded("{}", limit+1))
	r.Expect(200, ann, "POST /v1/docs/doc/unlock", padded("{}", limit))

	hello, tooLong := fmt.Sprintf(`{"type":"hello","token":%q}`, ben), r.Dial("doc")
	tooLong.Send("%s", padded(hello, helloLimit+1))
	tooLong.ExpectClose("too_large", 1008)
	b.Send("%s", padded(hello, helloLimit))
	b.Await("ready")

	a.Send(`{"type":"cursor","state":%s}`, text(cursorLimit+1))
	equal(t, a.Await("error").Code, "too_large")
	a.Send(`{"type":"cursor","state":%s}`, text(cursorLimit))
	equal(t, len(b.Await("cursor").State), cursorLimit)

	file := strings.Repeat(strings.Repeat("x", 99)+"\n", limit/100)
	r.Expect(413, owner, "POST /v1/docs/book/import", file+"x", "Content-Type", "text/csv")
	r.Expect(200, owner, "POST /v1/docs/book/import", file, "Content-Type", "text/csv")
}
