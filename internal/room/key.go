package room

import (
	"crypto/rand"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/collabhub/collabhub/internal/document"
)

// A resume key is "deletions.session.secret". Only the secret's digest is
// stored. The count lets a key outlive its session's erasure as proof of a deletion.

func newTicket() (ticket document.Ticket, secret string) {
	secret = rand.Text()
	return document.Ticket{Session: uuid.NewString(), Secret: document.Digest([]byte(secret))}, secret
}

func formatKey(deletions int, session, secret string) string {
	return strconv.Itoa(deletions) + "." + session + "." + secret
}

// parseKey returns nil for what is not a key.
func parseKey(key string) *document.Ticket {
	fields := strings.SplitN(key, ".", 3)
	deletions, err := strconv.Atoi(fields[0])
	if err != nil || deletions < 0 || len(fields) != 3 {
		return nil
	}
	return &document.Ticket{Deletions: deletions, Session: fields[1], Secret: document.Digest([]byte(fields[2]))}
}
