package document

import (
	"fmt"

	"github.com/collabhub/collabhub/lock"
)

// A Code tells a program why a request was refused.
type Code string

// The codes of the protocol.
const (
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	Locked       Code = "locked"
	Conflict     Code = "conflict"
	Invalid      Code = "invalid"
	TooLarge     Code = "too_large"
	RateLimited  Code = "rate_limited"
	Deleted      Code = "deleted"
	Unavailable  Code = "unavailable"
)

// Codes lists them all.
var Codes = []Code{Unauthorized, Forbidden, Locked, Conflict, Invalid, TooLarge, RateLimited, Deleted, Unavailable}

// A Refusal says why a request changed nothing. It may quote content, so it is
// for the sender and never for a log.
type Refusal struct {
	Code    Code        `json:"code"`
	Message string      `json:"message"`
	Locks   []lock.Lock `json:"locks,omitzero"`
	Parts   []Part      `json:"parts,omitzero"`
	// Limit is for the metrics, and is neither sent nor stored.
	Limit Limit `json:"-"`
}

// Refuse returns a refusal with a formatted message.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// RefuseDeleted returns the refusal for any use of a deleted document.
func RefuseDeleted() *Refusal { return Refuse(Deleted, "the document has been deleted") }

func refuseLocked(blockers []lock.Lock) *Refusal {
	first := blockers[0]
	r := Refuse(Locked, "%q is locked by %s", first.Key, first.Name)
	if first.Key == lock.Everything {
		r.Message = "the document is locked by " + first.Name
	}
	r.Locks = blockers
	return r
}
