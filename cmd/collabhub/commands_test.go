//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestServeNeedsNothingAndTokenFindsItsSecret(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := serve(t, dir)
	link, _ := s.Line("#token=")
	page, linkToken, _ := strings.Cut(link, "#token=")
	if page != s.URL+"/" {
		t.Fatalf("the link is to %s", page)
	}
	s.Join("example", linkToken).Write("a", "1")

	token := output(t, dir, "token", "--user", "ann", "--name", "Ann", "--doc", "budget", "--doc", "a,b:*", "--role", "reader")
	if welcome := s.Join("a,b:c", token).Welcome; welcome.Name != "Ann" || welcome.Role != "reader" {
		t.Errorf("got %s", welcome.Raw)
	}
	s.Expect(http.StatusForbidden, token, "GET /v1/docs/example", "")
	link = output(t, dir, "COLLABHUB_USER=ann", "token", "--doc", "a&b c", "--link", "https://example.com/tools/collab")
	if !strings.HasPrefix(link, "https://example.com/tools/collab/#token=ey") || !strings.HasSuffix(link, "&doc=a%26b+c") {
		t.Errorf("got %s", link)
	}
	if mode := testkit.Must(os.Stat(filepath.Join(dir, defaultDataDir, "secret"))).Mode(); mode != 0o600 {
		t.Errorf("the secret has mode %s", mode)
	}

	second := command(t, dir, "serve", "--listen", "127.0.0.1:0")
	if second.Wait() == 0 || !strings.Contains(second.Output(), "in use by another collabhub process") {
		t.Errorf("a second process said %s", second.Output())
	}
}

func TestARestartKeepsTokensContentAndLocks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	before := serve(t, dir)
	a := before.Join("doc", output(t, dir, "token", "--user", "ann", "--doc", "doc"))
	a.Write("a", "1")
	held := a.Lock("a")
	before.Signal(syscall.SIGTERM)
	a.ExpectClose("unavailable", 1012)
	if code := before.Wait(); code != 0 {
		t.Fatalf("exit code %d: %s", code, before.Output())
	}

	a = serve(t, dir).Resume(a)
	if !a.Welcome.Resumed || a.Welcome.Snapshot || a.Lock("a").Fence != held.Fence {
		t.Fatalf("got %s, then locks %v", a.Welcome.Raw, a.Locks)
	}
}

func TestAnOperatorsSecretMeansNoCredentialOrContentInTheOutput(t *testing.T) {
	t.Parallel()
	redis := testkit.StartRedis(t)
	s := serve(t, t.TempDir(), "--redis", redis.URL(), "--secret", testkit.Secret, "--log-level", "debug")
	token := testkit.Token("ann", hub.Editor)
	a := s.Join("doc", token)
	a.Write("confidential", `"confidential"`)
	a.Expect("invalid", "%s", testkit.Set(0, "confidential", "confidential"))
	s.Hello("doc", token+"x").ExpectClose("unauthorized", 4401)
	redis.ConfigSet(t.Context(), "maxmemory", "1")
	a.Expect("unavailable", "%s", testkit.Set(a.Seq, "confidential", `"confidential"`))

	if _, logged := s.Line("a document is unavailable"); !logged {
		t.Fatal("the failure was not logged")
	}
	for _, private := range []string{"confidential", "eyJ", testkit.Secret, a.Welcome.Key} {
		if strings.Contains(s.Output(), private) {
			t.Errorf("%s is in the output:\n%s", private, s.Output())
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	t.Parallel()
	const secret = "COLLABHUB_SECRET=0123456789abcdef0123456789abcdef "
	forgetful := testkit.StartRedis(t, "--appendfsync", "everysec").URL()
	for args, want := range map[string]string{
		"serve --redis " + forgetful:                   "--redis needs --secret or --jwks",
		secret + "serve --redis " + forgetful:          "`appendfsync always`",
		secret + "serve --data d --redis " + forgetful: "not both",
		"serve --jwks http://127.0.0.1:1":              "--jwks needs --issuer and --audience",
		"serve --secret short":                         "32 bytes",
		"serve --lock-ttl 10ms":                        "from 1s to 24h",
		"serve --listen nowhere":                       "nowhere",
		"token --user ann --doc a":                     "run `collabhub serve` first",
		secret + "token --user ann --doc a*b":          "document id",
		secret + "token --user ann --doc a --role god": "reader",
		secret + "token --user ann --doc a --link hub": "not the address of a hub",
	} {
		process := command(t, t.TempDir(), strings.Fields(args)...)
		if process.Wait() == 0 || !strings.Contains(process.Output(), want) {
			t.Errorf("%s said %q, want %q", args, process.Output(), want)
		}
	}
	serve(t, t.TempDir(), "--redis", forgetful, "--secret", testkit.Secret, "--redis-skip-durability-check").Expect(http.StatusOK, "", "GET /readyz", "")
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	help := output(t, t.TempDir(), "COLLABHUB_SECRET=hidden", "serve", "--help")
	if !strings.Contains(help, `--listen="127.0.0.1:8080"`) || !strings.Contains(help, "$COLLABHUB_MAX_OPS") || strings.Contains(help, "hidden") {
		t.Error(help)
	}
	if version := output(t, t.TempDir(), "--version"); !strings.HasPrefix(version, "collabhub ") {
		t.Error(version)
	}
}
