// Package client speaks the hub's protocol as its manual says, and records all that it asks and sees.
package client

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// A Hub is a set of replicas.
type Hub struct {
	Addrs  []string
	Secret string
	// Patience is about how long a client waits for an answer before it tries another replica.
	Patience time.Duration
}

// A User works in one document. One goroutine uses it, with its sessions.
type User struct {
	Name   string
	Doc    *history.Document
	Random *rand.Rand

	hub    Hub
	token  string
	values int
}

// User returns an editor of doc, whose choices follow from seed.
func (h Hub) User(name string, doc *history.Document, seed uint64) *User {
	claims := jwt.MapClaims{"sub": name, "exp": time.Now().Add(48 * time.Hour).Unix(), "docs": map[string]string{doc.ID: "editor"}}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(h.Secret))
	if err != nil {
		panic(err) // the key and the claims have the right types
	}
	return &User{Name: name, Doc: doc, Random: rand.New(rand.NewPCG(seed, 0)), hub: h, token: token}
}

// url names the document on any replica.
func (u *User) url() string {
	return "http://" + u.hub.Addrs[u.Random.IntN(len(u.hub.Addrs))] + "/v1/docs/" + u.Doc.ID
}

// About returns a time between a half and one and a half of d.
func (u *User) About(d time.Duration) time.Duration {
	return d/2 + time.Duration(u.Random.Int64N(int64(d)))
}

func (u *User) oneIn(n int) bool { return u.Random.IntN(n) == 0 }

func (u *User) backOff(ctx context.Context) { sleep(ctx, u.About(100*time.Millisecond)) }

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
