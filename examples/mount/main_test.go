//go:build unix

package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestTheManualQuotesThisProgram(t *testing.T) {
	_, sample, _ := strings.Cut(string(testkit.Must(os.ReadFile("../../docs/configuration.md"))), "```go\n")
	sample, _, found := strings.Cut(sample, "```")
	if !found {
		t.Fatal("the manual has no sample")
	}
	program := string(testkit.Must(os.ReadFile("main.go")))
	for line := range strings.Lines(sample) {
		if !strings.Contains(program, line) {
			t.Errorf("the program lacks %q", line)
		}
	}
}

func TestThePrintedLinksLeadToOneDocument(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "mount")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	process := testkit.Start(t, exec.CommandContext(t.Context(), binary, "-listen", "127.0.0.1:0", "-data", t.TempDir()))
	join := func(name string) *testkit.Client {
		line, _ := process.Line(name + ": ")
		hubURL, token, _ := strings.Cut(strings.TrimPrefix(line, name+": "), "/example/#token=")
		endpoint := testkit.NewEndpoint(t, hubURL)
		endpoint.Expect(http.StatusOK, "", "GET /example/", "")
		return endpoint.Join("example", token)
	}

	join("Ann").Lock("title")
	if holder := join("Ben").Locks["title"].Name; holder != "Ann" {
		t.Errorf("Ben sees the title held by %q", holder)
	}
	process.Signal(os.Interrupt)
	if code := process.Wait(); code != 0 {
		t.Errorf("exit code %d: %s", code, process.Output())
	}
}
