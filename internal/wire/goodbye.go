package wire

import "github.com/collabhub/collabhub/internal/document"

// Close codes tell a client whether to come back.
const (
	CloseBadHello     = 1008
	CloseRestarting   = 1012
	CloseTryAgain     = 1013
	CloseUnauthorized = 4401
	CloseForbidden    = 4403
	CloseSuperseded   = 4409
	CloseDeleted      = 4410

	// CloseWillResume is sent by a client that gives up on a link, but not on its locks.
	CloseWillResume = 4000
)

// A Goodbye ends a connection: an error message, then a close code.
type Goodbye struct {
	Code    int
	Refusal *document.Refusal
}

// The goodbyes that no refusal implies.
var (
	Restarting = Goodbye{CloseRestarting, document.Refuse(document.Unavailable, "this replica is shutting down; resume on another")}
	Superseded = Goodbye{CloseSuperseded, document.Refuse(document.Conflict, "the session has been resumed elsewhere")}
	Resync     = Goodbye{CloseTryAgain, document.Refuse(document.Unavailable, "this connection cannot follow the document any further; resume")}
)

// GoodbyeFor returns the goodbye that refuses a connection.
func GoodbyeFor(refusal *document.Refusal) Goodbye {
	code := CloseBadHello
	switch refusal.Code {
	case document.Unauthorized:
		code = CloseUnauthorized
	case document.Forbidden:
		code = CloseForbidden
	case document.Deleted:
		code = CloseDeleted
	case document.Unavailable, document.RateLimited:
		code = CloseTryAgain
	}
	return Goodbye{code, refusal}
}
