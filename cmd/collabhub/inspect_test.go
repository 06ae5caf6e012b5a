//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestAnOperatorSeesAndUnlocksWhatIsOnAnotherReplica(t *testing.T) {
	t.Parallel()
	redis := testkit.StartRedis(t)
	theirs, ours := serveReplica(t, redis), serveReplica(t, redis)
	const title = "Plan\x1b[2J\u009b\u202e\n\tB"
	theirs.Expect(http.StatusOK, testkit.Token("olga", hub.Owner), "PUT /v1/docs/plan", `{"title":`+string(testkit.Must(json.Marshal(title)))+`}`)
	ann := theirs.Join("plan", testkit.Token("ann", hub.Editor))
	ann.Lock("a,b")
	ann.Lock("c")
	theirs.Expect(http.StatusOK, testkit.Token("ben", hub.Editor), "POST /v1/docs/x%2Fy/lock", `{"keys":["*"]}`)

	remote := []string{"COLLABHUB_HUB=" + ours.URL, "COLLABHUB_SECRET=" + testkit.Secret}
	run := func(args ...string) string { return output(t, t.TempDir(), append(remote, args...)...) }
	expect := func(want string, args ...string) {
		t.Helper()
		got := regexp.MustCompile(`\d{4}-\S+`).ReplaceAllString(run(args...), "T")
		if got = regexp.MustCompile(` +`).ReplaceAllString(got, " "); got != want {
			t.Errorf("%v printed %q, want %q", args, got, want)
		}
	}
	const lockHeadings = "DOC KEY USER SINCE EXPIRES NAME\n"
	expect("DOC KIND MEMBERS LOCKS TITLE\nplan plain 1 2 Plan\ufffd[2J\ufffd\ufffd\ufffd\ufffdB\nx/y plain 0 1 -", "docs")
	expect(`[{"id":"plan","kind":"plain","title":"Plan\u001b[2J\u009b\u202e\n\tB","members":1,"locks":2}]`, "docs", "--json", "--prefix", "p")
	expect("DOC USER ROLE SINCE NAME\nplan ann editor T ANN", "who")
	expect("[]", "who", "--doc", "x/y", "--json")
	expect(lockHeadings+"plan a,b ann T T ANN\nplan c ann T T ANN\nx/y * ben T T BEN", "locks")

	website := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }))
	defer website.Close()
	for want, args := range map[string][]string{
		"is it a hub?":         {"docs", "--hub", website.URL},
		"or give --all":        {"unlock", "--doc", "plan"},
		`no lock on "d"`:       {"unlock", "--doc", "plan", "c", "d"},
		"needs the role admin": {"unlock", "--doc", "plan", "c", "--token", testkit.Token("ann", hub.Editor)},
		`admin of "*"`:         {"docs", "--token", testkit.Token("ann", hub.Editor)},
	} {
		if failed := command(t, t.TempDir(), append(remote, args...)...); failed.Wait() == 0 || !strings.Contains(failed.Output(), want) {
			t.Errorf("%v printed %s", args, failed.Output())
		}
	}
	expect(lockHeadings+"plan a,b ann T T ANN", "unlock", "--doc", "plan", "a,b")
	ann.See(func() bool { return len(ann.Locks) == 1 })
	expect(lockHeadings+"x/y * ben T T BEN", "unlock", "--doc", "x/y", "--all")
	if got := run("locks", "--json"); !strings.HasPrefix(got, `[{"doc":"plan","key":"c","user":"ann"`) || strings.Count(got, "fence") != 1 {
		t.Errorf("the locks are %s", got)
	}
	if got := run("--version"); !strings.HasPrefix(got, "collabhub ") {
		t.Errorf("the version is %q", got)
	}
}
