// Package auth turns a JWT into a user and their roles. There is no way to do without one.
package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	minSecretBytes = 32
	// maxNameBytes bounds what is copied into every member, lock and change.
	maxNameBytes = 256

	jwksTimeout = 5 * time.Second
	// An unknown key id fetches the set again, this often at most.
	jwksRefetch = 5 * time.Second
	jwksRefresh = 10 * time.Minute
)

// Config says which tokens to accept. It has a Secret or a JWKS, not both.
type Config struct {
	// Secret verifies HS256 tokens, and has at least 32 bytes.
	Secret []byte
	// JWKS is the URL of an identity provider's public keys. It needs Issuer and Audience.
	JWKS string
	// Issuer and Audience, if set, must be in every token.
	Issuer   string
	Audience string
}

func (c Config) check() error {
	switch {
	case c.JWKS != "" && len(c.Secret) > 0:
		return errors.New("give a secret or a JWKS, not both")
	case c.JWKS != "" && (c.Issuer == "" || c.Audience == ""):
		return errors.New("a JWKS needs an issuer and an audience, or tokens that the provider made for other services would be accepted")
	case c.JWKS == "" && len(c.Secret) < minSecretBytes:
		return fmt.Errorf("the secret needs %d bytes or more, and has %d; `openssl rand -hex 32` makes one", minSecretBytes, len(c.Secret))
	}
	return nil
}

// A Verifier checks tokens. Any goroutine may call it.
type Verifier struct {
	parser         *jwt.Parser
	key            jwt.Keyfunc
	findInvitation FindInvitation
}

// NewVerifier fails if a JWKS cannot be fetched. It keeps that fresh until ctx ends.
func NewVerifier(ctx context.Context, c Config, findInvitation FindInvitation, log *zap.Logger) (*Verifier, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	methods := []string{"HS256"}
	key := func(*jwt.Token) (any, error) { return c.Secret, nil }
	if c.JWKS != "" {
		keys, err := fetchKeys(ctx, c.JWKS, log)
		if err != nil {
			return nil, fmt.Errorf("fetch the JWKS: %w", err)
		}
		methods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}
		key = keys.Keyfunc
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(c.Issuer)}
	if c.Audience != "" {
		options = append(options, jwt.WithAudience(c.Audience))
	}
	return &Verifier{parser: jwt.NewParser(options...), key: key, findInvitation: findInvitation}, nil
}

func fetchKeys(ctx context.Context, url string, log *zap.Logger) (keyfunc.Keyfunc, error) {
	return keyfunc.NewDefaultOverrideCtx(ctx, []string{url}, keyfunc.Override{
		NoErrorReturnFirstHTTPReq: new(false),
		HTTPTimeout:               jwksTimeout,
		RefreshInterval:           jwksRefresh,
		RefreshUnknownKID:         rate.NewLimiter(rate.Every(jwksRefetch), 1),
		// This also bounds the fetch that follows the wait.
		RateLimitWaitMax: jwksTimeout / 2,
		RefreshErrorHandlerFunc: func(string) func(context.Context, error) {
			return func(_ context.Context, err error) { log.Warn("the JWKS cannot be refreshed", zap.Error(err)) }
		},
	})
}

type claims struct {
	jwt.RegisteredClaims
	Name string                   `json:"name,omitempty"`
	Docs map[string]document.Role `json:"docs,omitempty"`
}

func (c claims) identity() Identity {
	id := Identity{User: c.Subject, Name: cmp.Or(c.Name, c.Subject), Docs: c.Docs, Expires: c.ExpiresAt.Time}
	if c.IssuedAt != nil {
		id.issued = c.IssuedAt.Unix()
	}
	return id
}

// Verify returns who a token stands for.
func (v *Verifier) Verify(ctx context.Context, token string) (Identity, *document.Refusal) {
	switch {
	case token == "":
		return Identity{}, document.Refuse(document.Unauthorized, "a token is required")
	case strings.HasPrefix(token, guestHeader):
		return v.verifyGuest(ctx, token)
	}
	var c claims
	if _, err := v.parser.ParseWithClaims(token, &c, v.key); err != nil {
		return Identity{}, refuseToken(err)
	}
	if err := c.identity().check(); err != nil {
		return Identity{}, refuseToken(err)
	}
	return c.identity(), nil
}

func refuseToken(err error) *document.Refusal {
	return document.Refuse(document.Unauthorized, "%.200v", err)
}

// Sign returns a token that a hub with the same secret, issuer and audience accepts.
func (c Config) Sign(identity Identity) (string, error) {
	if c.JWKS != "" {
		return "", errors.New("with a JWKS, only the identity provider can sign tokens")
	}
	if err := errors.Join(c.check(), identity.check()); err != nil {
		return "", err
	}
	registered := jwt.RegisteredClaims{
		Subject: identity.User, Issuer: c.Issuer,
		IssuedAt: jwt.NewNumericDate(time.Now()), ExpiresAt: jwt.NewNumericDate(identity.Expires),
	}
	if c.Audience != "" {
		registered.Audience = jwt.ClaimStrings{c.Audience}
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{registered, identity.Name, identity.Docs}).SignedString(c.Secret)
}
