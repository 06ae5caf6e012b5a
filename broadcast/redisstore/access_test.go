package redisstore

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

// selfSigned returns a PEM file with a key, and a certificate that is its own authority.
func selfSigned(t *testing.T) string {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = "test"
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: testkit.Must(x509.CreateCertificate(rand.Reader, template, template, public, private))})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(private))})...)
	path := filepath.Join(t.TempDir(), "tls.pem")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// useEverything makes each kind of call once.
func useEverything(t *testing.T, s *Store) {
	hears := listen(t, s)
	first := next(broadcast.Head{}, "one", 0)
	first.Batch.Listed, first.Permanent = true, true
	head := commit(t, s, first)
	hears.expect(t, "3 one, wait 0s")
	lose(t, s, first)
	second := next(head, strings.Repeat("x", broadcast.LogBytes), 0)
	second.Batch.Rows = [len(second.Batch.Rows)][]document.Row{}
	second.Batch.Wiped, second.Batch.Staged = document.WipeForStaged, document.Staged{ID: "s", Parts: 1}
	testkit.Must(0, s.Stage(t.Context(), "doc", "s", first.Batch.Rows[document.Parts]))
	commit(t, s, second)
	testkit.Must(s.Load(t.Context(), "doc"))
	testkit.Must(s.List(t.Context(), "", "", 1))
	testkit.Must(0, s.ScanParts(t.Context(), "doc", func(string, []byte) error { return nil }))
	testkit.Must(0, s.EachDocument(t.Context(), func(string) error { return nil }))
	testkit.Must(0, s.Ping(t.Context()))
}

func TestTLSAndTheManualsACLUser(t *testing.T) {
	file, port := selfSigned(t), testkit.FreePort(t)
	server := testkit.StartRedis(t, "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-ca-cert-file", file)
	rule := regexp.MustCompile(`(?m)^ACL SETUSER .*`).Find(testkit.Must(os.ReadFile("../../docs/redis.md")))
	var words []any
	for word := range strings.FieldsSeq(string(rule)) {
		words = append(words, word)
	}
	testkit.Must(server.Do(t.Context(), words...).Result())

	url := "rediss://collabhub:PASSWORD@127.0.0.1:" + port
	useEverything(t, open(t, url+"/2?tls_ca="+file+"&tls_cert="+file))
	for _, denied := range server.ACLLog(t.Context(), 10).Val() {
		if !strings.HasPrefix(denied.Object, "client") { // go-redis introduces itself
			t.Errorf("the user may not use %s", denied.Object)
		}
	}
	if _, err := Open(t.Context(), Options{URL: url + "?tls_cert=" + file}); err == nil || !strings.Contains(err.Error(), "unknown authority") {
		t.Errorf("with a certificate that nobody vouches for: %v", err)
	}
}

func TestAClusterTakesEveryKindOfCall(t *testing.T) {
	t.Parallel()
	cluster := testkit.StartCluster(t, 2)
	useEverything(t, open(t, cluster.URL()))
	if _, err := Open(t.Context(), Options{URL: cluster.Shards[0].URL()}); err == nil || !strings.Contains(err.Error(), "redis+cluster://") {
		t.Errorf("without the scheme: %v", err)
	}
}

func TestAMistakenURLIsExplained(t *testing.T) {
	t.Parallel()
	sentinel := testkit.StartSentinel(t)
	for url, want := range map[string]string{
		sentinel.Redis.URL():                "redis+sentinel://",
		sentinel.Replica.URL():              "it is a replica",
		"redis+sentinel://" + sentinel.Addr: "master_name",
		"redis+ring://127.0.0.1":            "its scheme is",
		"redis+cluster://127.0.0.1/1":       "only database 0",
		"redis://127.0.0.1?tls_ca=x":        "rediss",
		"rediss://127.0.0.1?tls_ca=absent":  "no such file",
	} {
		if _, err := Open(t.Context(), Options{URL: url}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}
