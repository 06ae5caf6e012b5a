// Package collabhub adapts collabhub to the workloads. It uses only what any
// operator has: the command line, tokens and the public protocol.
package collabhub

import (
	"context"
	"crypto/rand"
	"net/url"
	"path/filepath"
	"regexp"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/collabhub/collabhub/bench/internal/process"
	"github.com/collabhub/collabhub/bench/internal/target"
)

const tokenLasts = 24 * time.Hour

var listening = regexp.MustCompile(`collabhub is listening on (http://\S+)\n`)

// Hub is a target.Hub.
type Hub struct {
	binary string
	secret string
}

// New returns the hub whose program is at an absolute path.
func New(binary string) *Hub {
	return &Hub{binary: binary, secret: rand.Text() + rand.Text()}
}

// Name implements target.Hub.
func (*Hub) Name() string { return "collabhub" }

// StartReplica implements target.Hub, with default settings.
func (h *Hub) StartReplica(ctx context.Context, site target.Site) (*process.Process, error) {
	store := []string{"--data", filepath.Join(site.Dir, "data")}
	if site.RedisURL != "" {
		store = []string{"--redis", site.RedisURL, "--redis-skip-durability-check"}
	}
	return process.Start(ctx, process.Command{
		Name: site.Name, Path: h.binary, Dir: site.Dir, Ready: listening,
		Args: append([]string{"serve", "--listen", "127.0.0.1:0"}, store...),
		Env:  append([]string{"COLLABHUB_SECRET=" + h.secret}, site.Env...),
	})
}

func (h *Hub) token(seat target.Seat) (string, error) {
	role := "reader"
	if seat.Editor {
		role = "editor"
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"sub": seat.User, "exp": time.Now().Add(tokenLasts).Unix(), "docs": map[string]string{seat.Document: role},
	}).SignedString([]byte(h.secret))
}

func documentURL(seat target.Seat) string {
	return seat.Address + "/v1/docs/" + url.PathEscape(seat.Document)
}
