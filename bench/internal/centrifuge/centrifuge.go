// Package centrifuge adapts the peer to the workloads. It has no locks and keeps
// no document, so a write, a lock and an unlock are each one publication.
package centrifuge

import (
	"context"
	"fmt"
	"regexp"

	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/process"
	"github.com/collabhub/collabhub/bench/internal/target"
)

var listening = regexp.MustCompile(`listening on (http://\S+)\n`)

// Hub is a target.Hub. Binary is the path of the server package, built.
type Hub struct{ Binary string }

// Name implements target.Hub.
func (Hub) Name() string { return "Centrifuge" }

// StartReplica implements target.Hub.
func (h Hub) StartReplica(ctx context.Context, site target.Site) (*process.Process, error) {
	return process.Start(ctx, process.Command{
		Name: site.Name, Path: h.Binary, Dir: site.Dir, Ready: listening, Env: site.Env, Args: []string{site.RedisURL, site.Workload},
	})
}

// REST implements target.Hub.
func (Hub) REST(seat target.Seat) (target.REST, error) {
	return rest{link.NewAPI(seat.Address+"/publish/"+seat.Document, "")}, nil
}

type rest struct{ *link.API }

func (r rest) Write(ctx context.Context, key string, value []byte) error {
	_, err := r.Post(ctx, "", fmt.Appendf(nil, `{"key":"%s","value":"%s"}`, key, value))
	return err
}

func (r rest) Lock(ctx context.Context, key string) error {
	_, err := r.Post(ctx, "", fmt.Appendf(nil, `{"key":"%s"}`, key))
	return err
}

func (r rest) Unlock(ctx context.Context, key string) error { return r.Lock(ctx, key) }
