package hub

import (
	"net/http"
	"slices"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	chunkBytes   = 64 << 10
	stallTimeout = 15 * time.Second
)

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
	if refusal != nil {
		return refusal
	}
	text := append(rawjson.Marshal(body), '\n')
	if c.Method == http.MethodGet { // any other call has had its effect by now
		refusal = c.holdAnswer(len(text))
	}
	if refusal == nil {
		setContentType(c.ResponseWriter, "application/json")
		write(c.ResponseWriter, text)
	}
	return refusal
}

func setContentType(w http.ResponseWriter, mediaType string) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
}

func writeLine(w http.ResponseWriter, body any) { write(w, append(rawjson.Marshal(body), '\n')) }

// write reports false if the client has gone, or takes nothing for a long while.
func write(w http.ResponseWriter, data []byte) bool {
	for chunk := range slices.Chunk(data, chunkBytes) {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(stallTimeout)) // a wrapped writer may have none
		if _, err := w.Write(chunk); err != nil {
			return false
		}
	}
	return true
}
