package hub_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

const partID = "7f1c2d3e-0000-4000-8000-000000000001"

func linked(href string) string {
	return fmt.Sprintf(`{"type":"headline","content":[{"type":"text","text":"<b>","marks":[{"type":"link","attrs":{"href":%q}}]}]}`, href)
}

func TestAnArticleIsSavedAndExported(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.Expect(http.StatusBadRequest, reader, "GET /v1/docs/doc/export?format=md", "")
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"article","title":"<i>\"Größe\"\r\n; ../x"}`)
		r2.Expect(http.StatusConflict, owner, "PUT /v1/docs/doc", `{"kind":"plain"}`)
		a := r2.Join("doc", ann)
		equal(t, a.Welcome.Kind, "article")
		const insert = `"type":"write","base":0,"ops":[{"op":"insert","key":%q,"after":null,"value":%s}]`
		contains(t, a.Expect("invalid", insert, partID, linked("javascript:alert(1)")).Message, "href")
		a.Expect("ok", insert, partID, linked("https://example.com"))

		markdown := r1.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format=md", "")
		equal(t, markdown.Raw, `# [\<b\>](<https://example.com>)`)
		equal(t, markdown.Header.Get("Content-Disposition"), "attachment; filename*=utf-8''i-Gr%C3%B6%C3%9Fe-x.md")
		page := r1.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format=html", "")
		contains(t, page.Raw, `<h1><a href="https://example.com">&lt;b&gt;</a></h1>`)
		contains(t, page.Raw, `<title>&lt;i&gt;`)
		r1.Expect(http.StatusBadRequest, reader, "GET /v1/docs/doc/export?format=pdf", "")
	})
}

func TestOnlyAllowedDraftsAreShown(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"article"}`)
		a, rita, b := r1.Join("doc", ann), r1.Join("doc", reader), r2.Join("doc", ben)
		const draft = `{"type":"cursor","state":{"drafts":[{"key":%q,"value":%s}]}}`
		a.Send(draft, partID, linked("javascript:alert(1)"))
		equal(t, a.Await("error").Code, "invalid")
		rita.Send(draft, partID, linked("https://example.com/reader"))
		equal(t, rita.Await("error").Code, "forbidden")
		a.Send(draft, partID, linked("https://example.com/allowed"))
		contains(t, b.Await("cursor").Raw, "/allowed")
	})
}

func TestAPartIsHandedOverAcrossReplicas(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a, b := r1.Join("doc", ann), r2.Join("doc", ben)
		first := a.Lock("a")
		equal(t, b.Expect("ok", `"type":"ask","key":"a","ttl":5000`).Locks, nil)
		b.Expect("invalid", `"type":"ask"`)
		asked := fmt.Sprintf(`[{"key":"a","session":%q,"user":"ben","name":"BEN",`, b.Welcome.Session)
		a.Reach(b.Seq)
		contains(t, a.Changes[len(a.Changes)-1].Raw, `"asked":`+asked)
		contains(t, r1.Join("doc", reader).Welcome.Raw, `"asks":`+asked)

		a.Expect("ok", `"type":"unlock"`)
		change := awaitUnlock(b)
		equal(t, []any{change.Locked[0].User, change.Locked[0].TTL, change.Locked[0].Fence > first.Fence}, []any{"ben", int64(5000), true})
		contains(t, change.Raw, `"unasked":[{"key":"a"`)

		a.Expect("ok", `"type":"ask","key":"a"`)
		a.Expect("ok", `"type":"withdraw"`)
		b.Expect("ok", `"type":"unlock"`)
		equal(t, b.Locks, map[string]testkit.Lock{})
	})
}
