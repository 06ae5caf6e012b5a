//go:build unix

package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestAHubMovesFromEmbeddedToRedisByTheCommandLine(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	read := func(name string) []byte { return testkit.Must(os.ReadFile(filepath.Join(dir, name))) }
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	says := func(code int, want, hubURL string, args ...string) {
		t.Helper()
		process := command(t, dir, append([]string{"COLLABHUB_HUB=" + hubURL}, args...)...)
		if process.Wait() != code || !strings.Contains(process.Output(), want) {
			t.Fatalf("%v exited with %d and said %q, want %d and %q", args, process.Wait(), process.Output(), code, want)
		}
	}

	old := serve(t, dir).URL
	write("a,b.csv", []byte("one\n"))
	write("c.csv", []byte("two\n"))
	says(0, "Imported", old, "import", "a,b.csv")
	says(0, "Imported", old, "import", "c.csv")
	says(0, "Saved to hub.gz. Documents: 2.", old, "backup", "hub.gz")
	good := read("hub.gz")

	redis := testkit.StartRedis(t)
	moved := serve(t, t.TempDir(), "--redis", redis.URL(), "--secret", string(bytes.TrimSpace(read("collabhub-data/secret")))).URL
	says(0, "Restored: 1. Skipped: 0. Failed: 0.", moved, "restore", "hub.gz", "--doc", "a,b")
	says(0, "Skipped \"a,b\": the hub has it already\nRestored: 1. Skipped: 1.", moved, "restore", "hub.gz")
	says(0, "Restored: 2.", moved, "restore", "hub.gz", "--replace")
	says(0, "two", moved, "export", "--doc", "c", "--format", "csv")
	says(1, `Failed "d": it is not in the backup`, moved, "restore", "hub.gz", "--doc", "d")
	write("large.txt", make([]byte, 16<<20))
	says(1, "not a collabhub backup", moved, "restore", "large.txt")
	write("cut.gz", good[:len(good)-4])
	says(1, "cut short", moved, "restore", "cut.gz")

	cutting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(good[:len(good)-4]) }))
	defer cutting.Close()
	says(1, "cut short", cutting.URL, "backup", "hub.gz")
	redis.Del(t.Context(), "collabhub:{c}:parts")
	says(1, `Damaged "c"`, moved, "backup", "hub.gz")
	says(1, "Restored: 0. Skipped: 1. Failed: 1.", old, "restore", "hub.gz.incomplete")
	if left := testkit.Must(filepath.Glob(filepath.Join(dir, ".*"))); !bytes.Equal(read("hub.gz"), good) || len(left) > 0 {
		t.Errorf("a failed backup replaced the file, or left %v", left)
	}
}
