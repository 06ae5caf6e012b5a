package hub_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// history returns a line for each record, and "more" if there is.
func (r *replica) history(doc, query string) (lines []string) {
	r.T.Helper()
	var page struct {
		History []struct {
			Seq, At         int64
			User, Name, Key string
			Value, Previous json.RawMessage
			Unlocked        *struct{ User, Name, Reason string }
		}
		More bool
	}
	if err := json.Unmarshal(r.Expect(http.StatusOK, reader, "GET /v1/docs/"+doc+"/history?"+query, "").Body, &page); err != nil {
		r.T.Fatal(err)
	}
	for _, h := range page.History {
		what := fmt.Sprintf("%s>%s", h.Previous, h.Value)
		if h.Unlocked != nil {
			what = fmt.Sprint(*h.Unlocked)
		}
		if h.At == 0 || h.Name != strings.ToUpper(h.User) {
			r.T.Fatalf("%+v lacks its time or name", h)
		}
		lines = append(lines, fmt.Sprintf("%d %s %s %s", h.Seq, h.User, h.Key, what))
	}
	if page.More {
		lines = append(lines, "more")
	}
	return lines
}

// archive passes the end of a burst, and waits until the archive has changed.
func (r *replica) archive(doc string) {
	r.T.Helper()
	index := func() string { return string(testkit.Must(r.store.ReadArchive(r.T.Context(), doc, "index"))[0]) }
	before := index()
	r.store.ahead.Add(int64(time.Minute))
	testkit.Eventually(r.T, "history is archived", func() bool { return index() != before })
}

func (r *replica) revert(status int, doc, key string, seq, base int64) {
	r.T.Helper()
	r.Expect(status, ben, "POST /v1/docs/"+doc+"/restore", fmt.Sprintf(`{"key":%q,"seq":%d,"epoch":%q,"base":%d}`, key, seq, r.read(doc).Epoch, base))
}

func TestHistorySaysWhoChangedWhatFromWhat(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		const odd = `a","user":"<\n`
		r1.apply("doc", `{"op":"set","key":"a","value":[12345678901234567890,`+"\n"+`"\ud800"]},{"op":"set","key":"b","value":null}`)
		r1.set("doc", odd, "1")
		r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"],"owner":"one"}`)
		r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"],"owner":"two","takeover":true}`)
		r2.Expect(http.StatusOK, admin, "POST /v1/docs/doc/unlock", `{"force":true}`)
		r1.apply("doc", `{"op":"set","key":"a","value":2},{"op":"delete","key":"b"}`)
		const big = `[12345678901234567890,"\ud800"]`
		want := []string{
			"6 ann b null>", "6 ann a " + big + ">2", "5 adam a {ann ANN forced}", "4 ann a {ann ANN taken}",
			"2 ann " + odd + " >1", "1 ann b >null", "1 ann a >" + big,
		}
		check := func() {
			t.Helper()
			equal(t, r2.history("doc", "before=7"), want)
			equal(t, r2.history("doc", "before=7&key=b&key="+url.QueryEscape(odd)), []string{want[0], want[4], want[5]})
			equal(t, r2.history("doc", "before=6&limit=4"), []string{want[2], want[3], want[4], "more"})
			equal(t, r2.history("doc", "before=2&limit=1"), []string{want[5], "more"})
			equal(t, r2.history("doc", "key=none"), nil)
		}
		check()
		r1.archive("doc")
		check()
		r2.set("doc", "b", "3")
		equal(t, r1.history("doc", "limit=3"), []string{"7 ann b >3", want[0], want[1], "more"})
		r1.archive("doc")
		check()

		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		equal(t, testkit.Must(r2.store.ReadArchive(t.Context(), "doc", "index", "segment:0")), [][]byte{nil, nil})
		r2.Expect(http.StatusGone, reader, "GET /v1/docs/doc/history", "")
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{}`)
		equal(t, r2.history("doc", ""), nil)
	})
}

func TestHistoryOutlastsTheLogAndThenEnds(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		r.set("doc", "a", "1")
		r.Expect(http.StatusOK, ann, "POST /v1/docs/locked/lock", `{"keys":["*"]}`)
		r.Expect(http.StatusOK, admin, "POST /v1/docs/locked/unlock", `{"force":true}`)
		time.Sleep(2 * time.Hour)
		equal(t, r.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes", "").Truncated, true)
		equal(t, r.history("doc", ""), []string{"1 ann a >1"})
		equal(t, r.history("locked", ""), []string{"2 adam * {ann ANN forced}"})
		time.Sleep(2*time.Hour + time.Minute)
		equal(t, r.history("doc", ""), nil)
		equal(t, testkit.Must(r.store.ReadArchive(t.Context(), "doc", "segment:0")), [][]byte{nil})
	}, func(c *hub.Config) { c.History = 3 * time.Hour })
}

func TestHistoryCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, func(c *hub.Config) { c.History = hub.NoHistory })
	r.set("doc", "a", "1")
	equal(t, r.history("doc", ""), nil)
	r.revert(http.StatusBadRequest, "doc", "a", 1, 1)
	equal(t, r.hub.Shutdown(t.Context()), nil)
	equal(t, testkit.Must(r.store.ReadArchive(t.Context(), "doc", "index")), [][]byte{nil})
}

func TestHistoryKeepsUpWithALogThatIsTrimmed(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a := r1.Join("doc", ann)
		a.Write("cell", "1")
		for i := range 14 {
			a.Expect("ok", "%s", paste(a.Seq, fmt.Sprint(i, ":"), 100, text(10_000)))
		}
		a.Write("cell", "2")
		equal(t, r2.Expect(http.StatusOK, ann, "GET /v1/docs/doc/changes", "").Truncated, true)
		equal(t, r2.history("doc", "key=cell&key=3:50"), []string{"17 ann cell 1>2", "6 ann 3:50 >" + text(10_000), "2 ann cell >1"})
	})
}

func TestRestoringIsANewChangeThatObeysLocksAndConflicts(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.set("doc", "a", "1")
		r1.set("doc", "a", "2")
		r2.revert(http.StatusConflict, "doc", "a", 1, 1)
		r2.revert(http.StatusBadRequest, "doc", "never", 1, 2)
		r2.revert(http.StatusBadRequest, "doc", "a", 3, 2)
		r2.Expect(http.StatusForbidden, reader, "POST /v1/docs/doc/restore", `{}`)
		r2.Expect(http.StatusConflict, ben, "POST /v1/docs/doc/restore", `{"key":"a","seq":1,"epoch":"other","base":2}`)
		r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
		r2.revert(http.StatusLocked, "doc", "a", 1, 3)
		r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/unlock", `{}`)
		r2.revert(http.StatusOK, "doc", "a", 1, 4)
		r2.revert(http.StatusOK, "doc", "a", 0, 5)
		equal(t, r1.history("doc", "limit=2"), []string{"6 ben a 1>", "5 ben a 2>1", "more"})
	})
}

func TestEveryKindCanBeRestored(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	undo := func(doc, key, ops string) {
		t.Helper()
		before, seq := r.Values(doc), r.read(doc).Seq
		r.apply(doc, ops)
		r.revert(http.StatusOK, doc, key, seq, seq+1)
		equal(t, r.Values(doc), before)
	}
	r.Expect(http.StatusOK, owner, "POST /v1/docs/sheet/import", "imported\n", "Content-Type", "text/csv")
	undo("sheet", "s1:0:0", `{"op":"delete","key":"s1:0:0"}`)
	r.apply("sheet", `{"op":"style","targets":["s1:0:0"],"props":{"bold":true}}`)
	undo("sheet", "s1:0:0:style", `{"op":"style","targets":["s1:0:0"],"props":{"bold":null,"italic":true}}`)
	r.apply("sheet", `{"op":"insert","sheet":"s1","axis":"rows","after":null,"count":1}`)
	r.revert(http.StatusBadRequest, "sheet", "s1:rows", r.read("sheet").Seq, r.read("sheet").Seq)

	r.Expect(http.StatusOK, owner, "PUT /v1/docs/article", `{"kind":"article"}`)
	id := func(n int) string { return fmt.Sprint(partID[:len(partID)-1], n) }
	paragraph := func(words string) string {
		return `{"type":"paragraph","content":[{"type":"text","text":"` + words + `"}]}`
	}
	for n, words := range []string{"three", "two", "one"} {
		r.apply("article", fmt.Sprintf(`{"op":"insert","key":%q,"after":null,"value":%s}`, id(n), paragraph(words)))
	}
	undo("article", id(1), fmt.Sprintf(`{"op":"edit","key":%q,"value":%s}`, id(1), paragraph("oops")))
	undo("article", id(3), fmt.Sprintf(`{"op":"insert","key":%q,"after":null,"value":%s}`, id(3), paragraph("oops")))
	r.apply("article", fmt.Sprintf(`{"op":"delete","key":%q}`, id(1)))
	r.revert(http.StatusOK, "article", id(1), 3, r.read("article").Seq)
	equal(t, r.Expect(http.StatusOK, reader, "GET /v1/docs/article/export?format=md", "").Raw, "one\n\ntwo\n\nthree")
}
