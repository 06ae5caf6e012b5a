package redisstore

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/internal/document"
)

// A server is what a connection finds at its far end.
type server struct {
	// identity changes when it restarts or is promoted, which is when writes can be lost.
	identity string
	replicas int
	promoted bool
}

func inspect(ctx context.Context, conn *redis.Conn) (server, error) {
	info := redis.NewInfoCmd(ctx, "info", "server", "persistence", "replication")
	switch err := conn.Process(ctx, info); {
	case err != nil:
		return server{}, err
	case info.Item("Replication", "role") != "master":
		return server{}, errors.New("the server is a replica, and collabhub needs a primary")
	case info.Item("Persistence", "loading") == "1":
		return server{}, errors.New("the server is still loading its data")
	}
	found := server{identity: document.Digest([]byte(info.Item("Server", "run_id") + info.Item("Replication", "master_replid")))[:12]}
	found.promoted = info.Item("Replication", "second_repl_offset") != "-1"
	for name, replica := range info.Val()["Replication"] {
		if strings.HasPrefix(name, "slave") && strings.Contains(replica, "state=online") {
			found.replicas++
		}
	}
	return found, nil
}

// A lookout remembers the server behind one address.
type lookout struct {
	// patience is how long a replica that has gone is still waited for. It may be
	// the one being promoted, and what it lacks would be lost.
	patience time.Duration

	mu sync.Mutex
	server
	completeAt time.Time // when it last had that many replicas
}

// recall gives a lookout that has seen nothing the count that others knew.
func (l *lookout) recall(replicas int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.identity == "" {
		l.replicas = replicas
	}
}

// see takes in an inspection, and reports whether another server has taken the place of the last.
func (l *lookout) see(found server, now time.Time) (replaced bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	same := found.identity == l.identity
	replaced = !same && l.identity != ""
	if !same && !found.promoted {
		// A primary that has restarted may be without its replicas because one of them has taken its place.
		l.identity, l.completeAt = found.identity, now
	}
	if found.identity != l.identity || found.replicas >= l.replicas || now.Sub(l.completeAt) >= l.patience {
		l.server, l.completeAt = found, now
	}
	return replaced
}

func (l *lookout) latest() server {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.server
}
