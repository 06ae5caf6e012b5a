//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestHTTPConnectionsWithoutARequestMakeWayAndThenMoreAreRefused(t *testing.T) {
	s := serve(t, t.TempDir(), "--secret", testkit.Secret, "--max-http-connections", "1")
	send := func(text string) *bufio.Reader {
		conn := testkit.Must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
		t.Cleanup(func() { _ = conn.Close() })
		testkit.Must(io.WriteString(conn, text))
		return bufio.NewReader(conn)
	}
	expect := func(conn *bufio.Reader, status int) http.Header {
		t.Helper()
		response := testkit.Must(http.ReadResponse(conn, nil))
		if response.StatusCode != status {
			t.Fatalf("got %s, want %d", response.Status, status)
		}
		return response.Header
	}

	a := s.Join("doc", testkit.Token("ann", hub.Editor))
	trickler := send("GET /healthz HTTP/1.1\r\nHo")
	const upload = "POST /v1/docs/doc/write HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n"
	expect(send(fmt.Sprintf(upload, testkit.Token("ben", hub.Editor))), http.StatusContinue)
	if _, err := trickler.ReadByte(); err == nil {
		t.Fatal("the connection that made way got an answer")
	}
	if expect(send(""), http.StatusServiceUnavailable).Get("Retry-After") == "" {
		t.Fatal("the refusal does not say to try again")
	}
	a.Write("a", "1")
}
