package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

func get(t *testing.T, name, acceptEncoding string) *httptest.ResponseRecorder {
	t.Helper()
	request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, name, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", acceptEncoding)
	Handler(true).ServeHTTP(response, request)
	if response.Code != http.StatusOK {
		t.Fatalf("GET %s: status %d", name, response.Code)
	}
	return response
}

func expectHeader(t *testing.T, response *httptest.ResponseRecorder, name, want string) {
	t.Helper()
	if got := response.Header().Get(name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func gunzip(t *testing.T, gzipped []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		t.Fatal(err)
	}
	plain, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func TestVendorFilesAreServedAsCommittedAndCachedForGood(t *testing.T) {
	names, _ := fs.Glob(build, "dist/vendor/*")
	if len(names) == 0 {
		t.Fatal("the build has no vendor files")
	}
	for _, name := range names {
		t.Run(path.Base(name), func(t *testing.T) {
			committed, _ := build.ReadFile(name)
			served := strings.TrimSuffix(strings.TrimPrefix(name, "dist"), ".gz")
			packed, plain := get(t, served, "br, gzip"), get(t, served, "")
			expectHeader(t, packed, "Content-Encoding", "gzip")
			expectHeader(t, plain, "Content-Encoding", "")
			if !bytes.Equal(packed.Body.Bytes(), committed) || !bytes.Equal(plain.Body.Bytes(), gunzip(t, committed)) {
				t.Error("a body differs from the committed file")
			}
			expectHeader(t, packed, "Cache-Control", "public, max-age=31536000, immutable")
			wantType := map[string]string{".js": "javascript", ".css": "text/css"}[path.Ext(served)]
			if got := packed.Header().Get("Content-Type"); !strings.Contains(got, wantType) {
				t.Errorf("Content-Type is %q", got)
			}
		})
	}
}

func TestOurOwnFilesAreRevalidatedAndPackedOnlyIfAccepted(t *testing.T) {
	committed, _ := build.ReadFile("dist/app.js")
	for accepted, encoding := range map[string]string{"": "", "identity": "", "gzip;q=0": "", "gzip": "gzip", "br, GZIP; q=0.5": "gzip"} {
		response := get(t, "/app.js", accepted)
		expectHeader(t, response, "Content-Encoding", encoding)
		expectHeader(t, response, "Cache-Control", "no-cache")
		body := response.Body.Bytes()
		if encoding == "gzip" {
			body = gunzip(t, body)
		}
		if !bytes.Equal(body, committed) {
			t.Errorf("Accept-Encoding %q: the body differs from the committed file", accepted)
		}
	}
}

func TestThePolicyAllowsOnlyOurOwnScriptsAndIsRelaxedOnlyForSheets(t *testing.T) {
	for address, relaxed := range map[string]bool{"/": false, "/?sheet": true, "/?other": false, "/example/?sheet": false} {
		got := get(t, address, "").Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(got, "default-src 'self';") || strings.Contains(got, "script-src") ||
			strings.Contains(got, "'unsafe-inline'") != relaxed || strings.Contains(got, "data:") != relaxed {
			t.Errorf("the policy of %s is %q", address, got)
		}
	}
}
