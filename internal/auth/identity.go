package auth

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/collabhub/collabhub/internal/document"
)

// An Identity is what a token says.
type Identity struct {
	User string
	// Name is shown to the others. It is User if the token has none.
	Name string
	// Docs gives a role in each document, by its id or by a prefix and "*".
	Docs    map[string]document.Role
	Expires time.Time

	invitation string // that a guest came by
	issued     int64
}

// Issued returns the token's iat, or 0 if it has none.
func (id Identity) Issued() int64 { return id.issued }

// Guest reports whether the user came by an invitation.
func (id Identity) Guest() bool { return id.invitation != "" }

// AuthorIn returns the user as the author of requests in doc.
func (id Identity) AuthorIn(doc string) (author document.Author, refusal *document.Refusal) {
	if refusal := document.CheckID(doc); refusal != nil {
		return author, refusal
	}
	author.User, author.Name, author.Invitation, author.Issued = id.User, id.Name, id.invitation, id.issued
	author.Role, refusal = id.Role(doc)
	return author, refusal
}

func (id Identity) check() error {
	switch {
	case id.User == "":
		return errors.New("a token needs a user (sub)")
	case id.Expires.IsZero():
		return errors.New("a token needs an expiry (exp)")
	case len(id.User) > maxNameBytes || len(id.Name) > maxNameBytes:
		return fmt.Errorf("a token's sub and name may have %d bytes each", maxNameBytes)
	}
	return nil
}

// Role returns the role that the most specific entry gives in doc. An entry
// with anything but a role, such as "none", gives no access.
func (id Identity) Role(doc string) (document.Role, *document.Refusal) {
	role, exact := id.Docs[doc]
	if !exact {
		longest := -1
		for pattern, patternRole := range id.Docs {
			if prefix, ok := strings.CutSuffix(pattern, "*"); ok && len(prefix) > longest && strings.HasPrefix(doc, prefix) {
				role, longest = patternRole, len(prefix)
			}
		}
	}
	if !role.Includes(document.Reader) {
		return "", document.Refuse(document.Forbidden, "the token gives no role in this document")
	}
	return role, nil
}
