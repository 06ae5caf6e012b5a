package testkit

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
)

// Secret is the one that Token signs with.
const Secret = "a secret that is for tests alone"

// Token gives user a role in every document for a day. Their name is their id in capitals.
func Token(user string, role document.Role) string { return TokenFor(user, "*", role, 24*time.Hour) }

// TokenFor gives user a role in some documents for some time.
func TokenFor(user, pattern string, role document.Role, lasts time.Duration) string {
	return Must(auth.Config{Secret: []byte(Secret)}.Sign(auth.Identity{
		User: user, Name: strings.ToUpper(user), Docs: map[string]document.Role{pattern: role}, Expires: time.Now().Add(lasts),
	}))
}

// An Endpoint is where a test reaches one replica.
type Endpoint struct {
	T    testing.TB
	URL  string
	HTTP *http.Client
}

// NewEndpoint reaches the hub at a URL.
func NewEndpoint(t testing.TB, hubURL string) Endpoint {
	client := &http.Client{Transport: &http.Transport{}}
	t.Cleanup(client.CloseIdleConnections)
	return Endpoint{T: t, URL: hubURL, HTTP: client}
}

// Via returns the same hub behind a link that can fail.
func (e Endpoint) Via() (Endpoint, *Link) {
	address := Must(url.Parse(e.URL))
	link := NewLink(e.T, address.Host)
	address.Host = link.Addr
	return NewEndpoint(e.T, address.String()), link
}

// A Response is the answer to a REST call.
type Response struct {
	Message
	Status int
	Header http.Header
	Body   []byte
}

// Call makes a request such as "POST /v1/docs/a/lock". Headers are names and values in turn.
func (e Endpoint) Call(token, request, body string, headers ...string) Response {
	e.T.Helper()
	method, path, _ := strings.Cut(request, " ")
	r := Must(http.NewRequestWithContext(e.T.Context(), method, e.URL+path, strings.NewReader(body)))
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	answer, err := e.HTTP.Do(r)
	if err != nil {
		e.T.Fatal(err)
	}
	defer answer.Body.Close()

	response := Response{Status: answer.StatusCode, Header: answer.Header}
	text := Must(io.ReadAll(answer.Body))
	if strings.HasSuffix(answer.Header.Get("Content-Type"), "json") {
		// Over REST an id is text, and never a request's.
		body := struct {
			*Message
			ID string
		}{Message: &response.Message}
		if err := json.Unmarshal(text, &body); err != nil {
			e.T.Fatalf("%s: %v in %.200s", request, err, text)
		}
	}
	response.Body, response.Raw = text, strings.TrimSpace(string(text))
	return response
}

// Expect makes a request that must have a status.
func (e Endpoint) Expect(status int, token, request, body string, headers ...string) Response {
	e.T.Helper()
	response := e.Call(token, request, body, headers...)
	if response.Status != status {
		e.T.Fatalf("%s: got %d, want %d: %.300s", request, response.Status, status, response.Raw)
	}
	return response
}

// Values returns a document's content, with each value as JSON.
func (e Endpoint) Values(doc string) map[string]string {
	e.T.Helper()
	values := map[string]string{}
	for _, part := range e.Expect(http.StatusOK, Token("auditor", document.Reader), "GET /v1/docs/"+url.PathEscape(doc), "").Parts {
		values[part.Key] = string(part.Value)
	}
	return values
}
