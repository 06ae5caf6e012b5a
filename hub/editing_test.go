package hub_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestTwoPeopleEditOneDocument(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a := r1.Join("budget/2027 ü", ann)
		equal(t, []any{a.Welcome.Kind, a.Welcome.Role, a.Welcome.Resumed, a.Welcome.Snapshot}, []any{"plain", "editor", false, true})
		equal(t, a.Members[a.Welcome.Session].Name, "ANN")
		a.Write("old", "1")
		held := a.Lock("title")
		equal(t, held, testkit.Lock{
			Key: "title", User: "ann", Name: "ANN", Session: a.Welcome.Session,
			Fence: held.Fence, Since: held.Since, TTL: 120_000, Expires: held.Since + 120_000,
		})

		b := r2.Join("budget/2027 ü", ben)
		equal(t, []any{users(b), b.Values, b.Locks["title"]}, []any{"ann ben", values{"old": "1"}, held})
		equal(t, b.Expect("locked", `"type":"lock","keys":["other","title"]`).Locks, []testkit.Lock{held})
		base := b.Seq
		b.Expect("locked", "%s", testkit.Set(base, "title", `"B"`))

		saved := a.Expect("ok", `"type":"write","base":%d,"unlock":true,"ops":[{"op":"set","key":"title","value":"A"},{"op":"delete","key":"old"}]`, a.Seq)
		equal(t, users(a), "ann ben")
		refusal := b.Expect("conflict", `"type":"write","base":%d,"ops":[{"op":"set","key":"title","value":"B"},{"op":"set","key":"old","value":2}]`, base)
		contains(t, refusal.Raw, fmt.Sprintf(`"parts":[{"key":"title","version":%d,"value":"A"},{"key":"old","version":%[1]d}]`, saved.Seq))
		equal(t, []any{b.Values, lockedKeys(b)}, []any{values{"title": `"A"`}, ""})
		contains(t, b.Expect("ok", `"type":"renew"`).Raw, `"locks":[]`)
	})
}

func TestValuesComeBackAsTheyWereSent(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		sent := values{
			"big": "12345678901234567890123", "huge": "1e999", "exact": "1.10", "null": "null", "empty": "[]",
			"order": `{"z":{},"a":[]}`, "markup": `"<b>&\u00e9é\n"`, "half an emoji": `"\ud83d"`, "__proto__": "1", `"\/`: "true",
		}
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		for key, value := range sent {
			a.Write(key, value)
		}
		sent["spaced"] = `{"a":[1," 2"]}`
		b.Reach(a.Write("spaced", "{\n\"a\" : [1,\r\n\" 2\"]}").Seq)
		for _, got := range []values{a.Values, b.Values, r2.Values("doc"), r2.Join("doc", ben).Values} {
			equal(t, got, sent)
		}
	})
}

func TestRequestsAreAnsweredInOrderHoweverManyWait(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, _ *replica) {
		a := r1.Dial("doc")
		var requests []string
		for id := 1; id <= 300; id++ {
			fields := testkit.Set(0, "a", fmt.Sprint(id))
			if id%7 == 0 {
				fields = `"type":"write"`
			}
			requests = append(requests, fmt.Sprintf(`{"id":%d,%s}`, id, fields))
		}
		a.Send(`[{"type":"hello","token":%q},%s,{"type":"ping"}]`, ann, strings.Join(requests, ","))
		equal(t, a.Next().Type, "welcome")
		for id := int64(1); id <= 300; id++ {
			reply := a.Until(func(m testkit.Message) bool { return m.ID != nil })
			equal(t, []any{*reply.ID, reply.Type == "error"}, []any{id, id%7 == 0})
		}
		equal(t, a.Values, values{"a": "300"})

		// Had all those replies been lost, the same would come again.
		a.Send("[%s]", strings.Join(requests, ","))
		equal(t, []any{a.Answer(1).Seq, a.Answer(300).Seq}, []any{int64(2), a.Seq})
	})
}

func TestClosingOneTabFreesOnlyItsLocks(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		first, second, watcher := r1.Join("doc", ann), r2.Join("doc", ann), r2.Join("doc", ben)
		first.Lock("a")
		second.Lock("b")
		first.Post("%s", testkit.Set(first.Seq, "a", `"last words"`))
		first.Close(1001)

		leave := awaitLeave(watcher)
		equal(t, leave.Left, []testkit.Member{{Session: first.Welcome.Session, User: "ann"}})
		contains(t, leave.Raw, `"unlocked":[{"key":"a","reason":"left"}]`)
		equal(t, []any{users(watcher), lockedKeys(watcher), watcher.Values}, []any{"ann ben", "b", values{"a": `"last words"`}})
	})
}

func TestAStalledHolderIsToldAndCannotOverwrite(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		first := a.Lock("title")
		base := a.Seq
		r2.pass("doc", 2*time.Minute+time.Second)
		contains(t, awaitUnlock(a).Raw, `{"key":"title","reason":"expired"}`)

		equal(t, b.Lock("title").Fence > first.Fence, true)
		b.Expect("ok", `%s,"unlock":true`, testkit.Set(b.Seq, "title", `"B"`))
		a.Expect("conflict", "%s", testkit.Set(base, "title", `"A"`))
		equal(t, a.Values, values{"title": `"B"`})
	})
}

func TestReadersAndDemotedEditorsCanChangeNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		demotion := testkit.Token("ann", hub.Reader)
		rita, a, b := r1.Join("doc", reader), r1.Join("doc", ann), r2.Join("doc", ben)
		a.Lock("a")
		equal(t, a.Expect("ok", `"type":"token","token":%q`, demotion).Role, "reader")
		equal(t, []any{lockedKeys(a), a.Members[a.Welcome.Session].Role}, []any{"", "reader"})

		for _, c := range []*testkit.Client{rita, a} {
			for _, fields := range []string{
				testkit.Set(0, "a", "1"), `"type":"write","base":0,"ops":[{"op":"delete","key":"a"}]`, `"type":"renew"`,
				`"type":"lock","keys":["a"]`, `"type":"lock","keys":["*"],"takeover":true`, `"type":"unlock"`, `"type":"unlock","force":true`,
			} {
				c.Expect("forbidden", "%s", fields)
			}
			c.Reach(b.Write("b", "1").Seq)
			equal(t, c.Values, values{"b": "1"})
		}
		for _, call := range []string{"POST /v1/docs/doc/write", "POST /v1/docs/doc/lock", "POST /v1/docs/doc/unlock", "PUT /v1/docs/doc", "DELETE /v1/docs/doc"} {
			r2.Expect(http.StatusForbidden, demotion, call, `{"base":0,"ops":[],"keys":["a"]}`)
		}
	})
}

func TestCursorsReachOthersAndLateJoiners(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, near := r1.Join("doc", ann), r1.Join("doc", reader)
		for i := range 50 {
			a.Send(`{"type":"cursor","state":{"cell":%d}}`, i)
		}
		latest := func(m testkit.Message) bool {
			return m.Session == a.Welcome.Session && string(m.State) == `{"cell":49}`
		}
		near.Until(latest)
		r1.Hello("doc", ben).Until(latest)
		far := r2.Hello("doc", ben)
		far.Until(latest)
		a.Send(`{"type":"cursor","state":"moved"}`)
		far.Until(func(m testkit.Message) bool { return string(m.State) == `"moved"` })

		// Nobody gets their own cursor, nor that of someone who has left.
		untilReply := func(c *testkit.Client) (types []string) {
			id := c.Post(`"type":"renew"`)
			c.Until(func(m testkit.Message) bool {
				types = append(types, m.Type)
				return m.ID != nil && *m.ID == id
			})
			return types
		}
		equal(t, slices.Contains(untilReply(a), "cursor"), false)
		a.Close(1000)
		awaitLeave(far)
		equal(t, slices.Contains(untilReply(r2.Hello("doc", ben)), "cursor"), false)
	})
}

func TestACrowdJoinsInFewChangesAndExtraReadersAreCounted(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a := r1.Join("doc", ann)
		crowd := make([]*testkit.Client, 260)
		// The first join keeps the room busy until the rest are on their way.
		said := make(chan struct{})
		r2.store.onNextCommit(func(commit commitFunc) (outcome, error) {
			<-said
			return commit()
		})
		for i := range crowd {
			crowd[i] = r2.Hello("doc", reader)
		}
		close(said)
		for _, c := range crowd {
			c.Await("ready")
		}

		a.Until(func(m testkit.Message) bool { return m.Unlisted != nil && *m.Unlisted == 60 })
		equal(t, len(a.Members), 201)
		equal(t, len(a.Changes) < len(crowd)/2, true)
		equal(t, *r1.Expect(http.StatusOK, ann, "GET /v1/docs/doc/members", "").Unlisted, 60)
		seq := a.Write("a", "1").Seq
		for _, c := range crowd {
			c.Reach(seq)
		}
	})
}
