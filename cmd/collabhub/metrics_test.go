//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func serveWithMetrics(t *testing.T) (s server, private testkit.Endpoint) {
	s = serve(t, t.TempDir(), "--secret", testkit.Secret, "--metrics-listen", "127.0.0.1:0")
	line, _ := s.Line("serving metrics")
	var logged struct{ Address string }
	if err := json.Unmarshal([]byte(line), &logged); err != nil {
		t.Fatal(err, line)
	}
	return s, testkit.NewEndpoint(t, "http://"+logged.Address)
}

func TestMetricsAndProfilesAreOnTheirOwnAddressAlone(t *testing.T) {
	t.Parallel()
	s, private := serveWithMetrics(t)
	s.Join("merger", testkit.Token("annabel", hub.Editor)).Write("a", "1")
	for _, path := range []string{"/metrics", "/debug/pprof/heap"} {
		s.Expect(http.StatusNotFound, "", "GET "+path, "")
		private.Expect(http.StatusOK, "", "GET "+path, "")
	}
	private.Expect(http.StatusNotFound, "", "GET /debug/pprof/cmdline", "")
	private.Expect(http.StatusNotFound, "", "GET /v1/me", "")
	scraped := private.Call("", "GET /metrics", "").Raw
	if !strings.Contains(scraped, "\ncollabhub_connections 1\n") || strings.Contains(scraped, "merger") || strings.Contains(scraped, "annabel") {
		t.Error(scraped)
	}

	taken := command(t, t.TempDir(), "serve", "--listen", "127.0.0.1:0", "--metrics-listen", strings.TrimPrefix(private.URL, "http://"))
	if taken.Wait() == 0 || !strings.Contains(taken.Output(), "--metrics-listen") {
		t.Errorf("with its address taken, it said %s", taken.Output())
	}
}

func TestAFreshHubHasEverySeriesThatTheDashboardAlertsAndManualName(t *testing.T) {
	t.Parallel()
	_, private := serveWithMetrics(t)
	scraped := private.Call("", "GET /metrics", "").Raw
	selector := regexp.MustCompile(`\b((?:collabhub|process)_\w+)(\{[^}]*\})?`)
	matcher := regexp.MustCompile(`(\w+)!?=~?\\?"([^"$\\]+)`)
	for _, file := range []string{"deploy/alerts.yml", "deploy/grafana-dashboard.json", "docs/operations.md"} {
		selectors := selector.FindAllStringSubmatch(string(testkit.Must(os.ReadFile("../../"+file))), -1)
		if len(selectors) == 0 {
			t.Errorf("%s names no metric", file)
		}
		for _, found := range selectors {
			wanted := []string{found[1] + `[ {]`, "# TYPE " + found[1] + " histogram"}
			if !regexp.MustCompile(`(?m)^(` + strings.Join(wanted, "|") + `)`).MatchString(scraped) {
				t.Errorf("%s names %s, which does not exist", file, found[1])
			}
			for _, label := range matcher.FindAllStringSubmatch(found[2], -1) {
				for value := range strings.SplitSeq(label[2], "|") {
					if !regexp.MustCompile(`(?m)^` + found[1] + `\{.*\b` + label[1] + `="` + value + `"`).MatchString(scraped) {
						t.Errorf("%s names %s, which has no %s %q", file, found[1], label[1], value)
					}
				}
			}
		}
	}
}
