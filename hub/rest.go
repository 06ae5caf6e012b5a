package hub

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// A restCall is an authenticated request. Doc and author are set if its path names a document.
type restCall struct {
	http.ResponseWriter
	*http.Request
	identity auth.Identity
	doc      string
	author   document.Author
}

// An endpoint writes its answer, or returns a refusal having written nothing.
type endpoint func(c *restCall) *document.Refusal

type methods map[string]endpoint

func (h *Hub) routeREST(mux *http.ServeMux) {
	for path, endpoints := range map[string]methods{
		"/v1/docs":               {"GET": h.list},
		"/v1/docs/{doc}":         {"GET": h.read, "PUT": h.create, "DELETE": h.delete},
		"/v1/docs/{doc}/changes": {"GET": h.changes},
		"/v1/docs/{doc}/members": {"GET": h.members},
		"/v1/docs/{doc}/locks":   {"GET": h.locks},
		"/v1/docs/{doc}/write":   {"POST": h.write},
		"/v1/docs/{doc}/lock":    {"POST": h.lock},
		"/v1/docs/{doc}/unlock":  {"POST": h.unlock},
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { h.serveREST(w, r, endpoints) })
	}
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, _ *http.Request) {
		writeProblem(w, http.StatusNotFound, document.Refuse(document.Invalid, "there is no such call; a document's id must be percent-encoded"))
	})
}

func (h *Hub) serveREST(w http.ResponseWriter, r *http.Request, endpoints methods) {
	serve := endpoints[r.Method]
	if serve == nil {
		allowed := strings.Join(slices.Sorted(maps.Keys(endpoints)), ", ")
		w.Header().Set("Allow", allowed)
		writeProblem(w, http.StatusMethodNotAllowed, document.Refuse(document.Invalid, "this path takes %s", allowed))
		return
	}
	c := &restCall{ResponseWriter: w, Request: r}
	refusal := h.authorize(c)
	if refusal == nil {
		refusal = serve(c)
	}
	if refusal != nil {
		writeProblem(w, statuses[refusal.Code], refusal)
	}
}

func (h *Hub) authorize(c *restCall) (refusal *document.Refusal) {
	scheme, token, _ := strings.Cut(c.Request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return document.Refuse(document.Unauthorized, "send a token as `Authorization: Bearer TOKEN`")
	}
	if c.identity, refusal = h.verifier.Verify(strings.TrimSpace(token)); refusal != nil {
		return refusal
	}
	if c.doc = c.PathValue("doc"); c.doc == "" {
		return nil
	}
	if refusal = document.CheckID(c.doc); refusal != nil {
		return refusal
	}
	c.author.User, c.author.Name = c.identity.User, c.identity.Name
	c.author.Role, refusal = c.identity.Role(c.doc)
	return refusal
}

var statuses = map[document.Code]int{
	document.Invalid:      http.StatusBadRequest,
	document.Unauthorized: http.StatusUnauthorized,
	document.Forbidden:    http.StatusForbidden,
	document.Conflict:     http.StatusConflict,
	document.Deleted:      http.StatusGone,
	document.TooLarge:     http.StatusRequestEntityTooLarge,
	document.Locked:       http.StatusLocked,
	document.RateLimited:  http.StatusTooManyRequests,
	document.Unavailable:  http.StatusServiceUnavailable,
}

// writeProblem answers in the form of RFC 9457, with the same fields as on a WebSocket.
func writeProblem(w http.ResponseWriter, status int, refusal *document.Refusal) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	setContentType(w, "application/problem+json")
	w.WriteHeader(status)
	writeLine(w, struct {
		Type   string `json:"type"`
		Title  string `json:"title"`
		Status int    `json:"status"`
		Detail string `json:"detail"`
		*document.Refusal
	}{"about:blank", http.StatusText(status), status, refusal.Message, refusal})
}

// answer writes body unless there is a refusal, which it passes on.
func (c *restCall) answer(body any, refusal *document.Refusal) *document.Refusal {
	if refusal == nil {
		setContentType(c.ResponseWriter, "application/json")
		writeLine(c.ResponseWriter, body)
	}
	return refusal
}

func setContentType(w http.ResponseWriter, mediaType string) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
}

func writeLine(w http.ResponseWriter, body any) {
	_, _ = w.Write(append(rawjson.Marshal(body), '\n')) // nobody is left to tell of a failure
}
