package hub_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

const xlsx = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

func (r *replica) importCSV(status int, doc, text string) testkit.Response {
	r.T.Helper()
	return r.Expect(status, owner, "POST /v1/docs/"+doc+"/import", text, "Content-Type", "text/csv")
}

func (r *replica) exportCSV(doc string) string {
	r.T.Helper()
	response := r.Expect(http.StatusOK, reader, "GET /v1/docs/"+doc+"/export?format=csv", "")
	return strings.ReplaceAll(strings.TrimPrefix(response.Raw, "\ufeff"), "\r\n", "\n")
}

func TestAnImportedWorkbookIsEditedAndExportedWithCurrentResults(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		report := r1.Expect(http.StatusOK, owner, "POST /v1/docs/doc/import?title=Gr%C3%B6%C3%9Fe", "item;price\nGr\xf6\xdfe;1,5\n007;=1+1\n", "Content-Type", "text/csv; charset=latin1")
		equal(t, []any{report.Kind, report.Title}, []any{"sheet", "Größe"})
		contains(t, report.Raw, `"sheets":1,"cells":6`)
		contains(t, r2.Expect(http.StatusOK, reader, "GET /v1/docs", "").Raw, `"kind":"sheet"`)

		a := r2.Join("doc", ann)
		equal(t, []string{a.Welcome.Epoch, a.Values["s1:1:1"], a.Values["s1:2:0"]}, []string{report.Epoch, "1.5", `"007"`})
		a.Write("s1:3:1", `{"formula":["SUM(",{"from":[1,1],"to":[2,1]},")*2"]}`)
		a.Expect("ok", `"type":"write","base":%d,"ops":[{"op":"insert","sheet":"s1","axis":"rows","after":1,"count":1},{"op":"set","key":"s1:1048576:1","value":2}]`, a.Seq)
		const want = "item,price\nGröße,1.5\n,2\n007,'=1+1\n,7"
		equal(t, r1.exportCSV("doc"), want)

		file := r1.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format=xlsx", "")
		equal(t, file.Header.Get("Content-Type"), xlsx)
		r2.Expect(http.StatusOK, owner, "POST /v1/docs/copy/import", string(file.Body), "Content-Type", xlsx)
		equal(t, r1.exportCSV("copy"), want)
		contains(t, r1.Values("copy")["s1:4:1"], `{"from":[1,1],"to":[3,1]}`)
	})
}

func TestAnExportSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	r.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"sheet"}`)
	r.Join("doc", ann).Expect("ok", `"type":"write","base":1,"ops":[{"op":"addSheet","sheet":"b","props":{"name":"Zwei ü"}},`+
		`{"op":"set","key":"b:0:0","value":2},{"op":"set","key":"s1:0:0","value":{"formula":["NOSUCHFUNCTION(1)"]}}]`)
	notes := testkit.Must(url.PathUnescape(r.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format=csv", "").Header.Get("Collabhub-Notes")))
	contains(t, notes, "NOSUCHFUNCTION")
	contains(t, notes, "the first of 2")
	equal(t, strings.TrimPrefix(r.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format=csv&sheet=zwei+%C3%BC", "").Raw, "\ufeff"), "2")
	r.Expect(http.StatusBadRequest, reader, "GET /v1/docs/doc/export?format=csv&sheet=Three", "")
	r.Expect(http.StatusBadRequest, reader, "GET /v1/docs/doc/export?format=md", "")

	a := r.Join("doc", ann)
	a.Expect("ok", `"type":"write","base":%d,"ops":[{"op":"insert","sheet":"b","axis":"columns","after":null,"count":16384}]`, a.Seq)
	contains(t, r.Expect(http.StatusBadRequest, reader, "GET /v1/docs/doc/export?format=xlsx", "").Message.Message, "16384 columns")
}

func TestAnImportNeverReplacesContent(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.Expect(http.StatusForbidden, ann, "POST /v1/docs/doc/import", "a", "Content-Type", "text/csv")
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/article", `{"kind":"article"}`)
		r2.importCSV(http.StatusConflict, "article", "a")

		// A blank workbook can take an import, unless someone is typing in it. Those in it start afresh.
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"sheet","title":"Kept"}`)
		guest := r2.Join("doc", r1.accept(http.StatusOK, r1.invite(owner, `{"role":"editor"}`), "Gil").Token)
		guest.Lock("s1:0:0")
		r1.importCSV(http.StatusLocked, "doc", "a")
		guest.Expect("ok", `"type":"unlock"`)
		equal(t, r1.importCSV(http.StatusOK, "doc", "a").Title, "Kept")
		guest.ExpectClose("unavailable", 1013)
		guest = r2.Resume(guest)
		equal(t, []any{guest.Welcome.Resumed, guest.Values["s1:0:0"]}, []any{false, `"a"`})

		r2.importCSV(http.StatusConflict, "doc", "b")
		r2.Expect(http.StatusConflict, ann, "POST /v1/docs/doc/write", restSet("s1:0:0", `"unseen"`))
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		r2.importCSV(http.StatusOK, "doc", "b")
		equal(t, r1.exportCSV("doc"), "b")
	})
}

func TestAWriteDuringAnImportWins(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	r1.store.onNextCommit(func(commit commitFunc) (outcome, error) {
		r2.Call(ann, "POST /v1/docs/doc/write", restSet("a", "1"))
		return commit()
	})
	r1.importCSV(http.StatusConflict, "doc", "a,b")
	equal(t, r1.Values("doc"), values{"a": "1"})
	equal(t, c.redis.Keys(t.Context(), "*staged*").Val(), []string{})
}

func TestAnImportIsAllOrNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		rows := func(n int) string { return strings.Repeat("a,b\n", n) }
		contains(t, r1.importCSV(http.StatusBadRequest, "doc", rows(4500)+"\xff").Message.Message, "charset")
		r1.importCSV(http.StatusRequestEntityTooLarge, "doc", rows(5000))
		r1.importCSV(http.StatusRequestEntityTooLarge, "doc", strings.Repeat("a", 100_001))
		r1.Expect(http.StatusBadRequest, owner, "POST /v1/docs/doc/import", "not a zip", "Content-Type", xlsx)
		r1.Expect(http.StatusBadRequest, owner, "POST /v1/docs/doc/import", "a", "Content-Type", "image/png")
		r1.Expect(http.StatusBadRequest, owner, "POST /v1/docs/doc/import?title=%FF", "a", "Content-Type", "text/csv")
		equal(t, r2.Expect(http.StatusOK, reader, "GET /v1/docs/doc", "").Seq, 0)

		r1.importCSV(http.StatusOK, "doc", rows(4500))
		equal(t, r2.exportCSV("doc")+"\n", rows(4500))
	}, limits(hub.Limits{Parts: 10_000, ImportBytes: 100_000}))
}

func TestInsertingARowSendsTheSameBytesWhateverTheSheetHolds(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	var sizes []int
	for _, rows := range []int{10, 5000} {
		doc := fmt.Sprint("doc", rows)
		r.importCSV(http.StatusOK, doc, strings.Repeat("1,2,3,4,5,6,7,8,9,10\n", rows))
		a := r.Join(doc, ann)
		a.Expect("ok", `"type":"write","base":%d,"ops":[{"op":"insert","sheet":"s1","axis":"rows","after":0,"count":1}]`, a.Seq)
		sizes = append(sizes, len(a.Changes[0].Raw))
	}
	equal(t, []any{sizes[0], sizes[0] < 200}, []any{sizes[1], true})
}
