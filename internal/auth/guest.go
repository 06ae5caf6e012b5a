package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/internal/document"
)

// A guest's token is signed by the hub, with the key of the guest's invitation.
// The invitation's code is only derived from that key, so a guest can sign nothing.

// FindInvitation returns an invitation that holds, or says why there is none.
type FindInvitation func(ctx context.Context, doc, id string) (document.Invitation, *document.Refusal)

const guestType = "guest+jwt"

var (
	encoding = base64.RawURLEncoding
	// guestHeader begins every guest's token, and no operator's.
	guestHeader = encoding.EncodeToString([]byte(`{"alg":"HS256","typ":"`+guestType+`"}`)) + "."
	guestParser = jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())
)

type guestClaims struct {
	claims
	Doc        string `json:"doc"`
	Invitation string `json:"invitation"`
}

// Code returns the secret by which an invitation is accepted.
func Code(doc string, invitation document.Invitation) string {
	mac := hmac.New(sha256.New, []byte(invitation.Key))
	mac.Write([]byte("code"))
	return encoding.EncodeToString([]byte(doc)) + "." + invitation.ID + "." + encoding.EncodeToString(mac.Sum(nil)[:16])
}

// Redeem returns the invitation that a code stands for.
func (v *Verifier) Redeem(ctx context.Context, code string) (doc string, invitation document.Invitation, refusal *document.Refusal) {
	encodedDoc, rest, _ := strings.Cut(code, ".")
	id, _, _ := strings.Cut(rest, ".")
	decoded, _ := encoding.DecodeString(encodedDoc) // the comparison below refuses anything malformed
	doc = string(decoded)
	if invitation, refusal = v.findInvitation(ctx, doc, id); refusal == nil && (invitation.Closed || !hmac.Equal([]byte(code), []byte(Code(doc, invitation)))) {
		refusal = document.RefuseUninvited()
	}
	return doc, invitation, refusal
}

// SignGuest makes a new user, whose token ends with the invitation.
func SignGuest(doc string, invitation document.Invitation, name string) (user, token string, err error) {
	c := guestClaims{Doc: doc, Invitation: invitation.ID}
	c.Subject, c.Name, c.Docs = document.GuestPrefix(invitation.ID)+rand.Text(), name, map[string]document.Role{doc: invitation.Role}
	c.IssuedAt, c.ExpiresAt = jwt.NewNumericDate(time.Now()), jwt.NewNumericDate(time.UnixMilli(invitation.Expires))
	if err := c.identity().check(); err != nil {
		return "", "", err
	}
	unsigned := jwt.NewWithClaims(jwt.SigningMethodHS256, c)
	unsigned.Header["typ"] = guestType
	token, err = unsigned.SignedString([]byte(invitation.Key))
	return c.Subject, token, err
}

func (v *Verifier) verifyGuest(ctx context.Context, token string) (Identity, *document.Refusal) {
	var c guestClaims
	var invitation document.Invitation
	var refusal *document.Refusal
	_, err := guestParser.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) {
		// An invitation that has expired may be gone, and the guest should hear of the expiry.
		if c.ExpiresAt == nil || !time.Now().Before(c.ExpiresAt.Time) {
			return nil, jwt.ErrTokenExpired
		}
		if invitation, refusal = v.findInvitation(ctx, c.Doc, c.Invitation); refusal != nil {
			return nil, jwt.ErrTokenUnverifiable
		}
		return []byte(invitation.Key), nil
	})
	switch {
	case refusal != nil:
		return Identity{}, refusal
	case err != nil:
		return Identity{}, refuseToken(err)
	}
	identity := c.identity()
	identity.Docs, identity.invitation = map[string]document.Role{c.Doc: invitation.Role}, invitation.ID
	return identity, nil
}
