package rig

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

func init() { logging.Disable() } // go-redis would report every server that we kill

// A Node is one redis-server.
type Node struct {
	*Process
	// Client is the harness's own, and passes no link.
	Client *redis.Client
	// Everyone else knows the node by its public port, which is a proxy's.
	port, public string
}

const dataSettings = `
save ""
appendonly yes
appendfsync always
repl-diskless-sync-delay 0
repl-ping-replica-period 1
`

func (r *Rig) newNode(name, ready string) *Node {
	port := freePort()
	client := redis.NewClient(&redis.Options{Addr: local(port), Protocol: 2, DialerRetries: 1})
	return &Node{Process: r.process(name, ready), Client: client, port: port}
}

// launch keeps the settings in a file, to which Redis adds its role.
func (n *Node) launch(ctx context.Context, settings string, args ...string) error {
	dir := filepath.Join(n.rig.dir, n.Name)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	file := filepath.Join(dir, "redis.conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, "bind %s\nport %s\ndir %q\n%s", host, n.port, dir, settings), 0o600); err != nil {
		return err
	}
	n.command = append([]string{"redis-server", file}, args...)
	return n.Start(ctx)
}

func (r *Rig) addNode(ctx context.Context, settings func(*Node) string) (err error) {
	n := r.newNode(fmt.Sprint("redis", len(r.Nodes)+1), "Ready to accept connections")
	r.Nodes = append(r.Nodes, n)
	if n.public, err = r.proxy(n.port, r.linkOf); err != nil {
		return err
	}
	return n.launch(ctx, dataSettings+settings(n), "--maxmemory", "0")
}

// linkOf knows a replica of the hub by the client name in its HELLO.
func (r *Rig) linkOf(hello []byte) *Link {
	for _, replica := range r.Replicas {
		if bytes.Contains(hello, []byte("\r\n"+replica.Name+"\r\n")) {
			return replica.Store
		}
	}
	return r.backbone
}

func (r *Rig) startStandalone(ctx context.Context) (string, error) {
	err := r.addNode(ctx, func(*Node) string { return "" })
	return "redis://" + local(r.Nodes[0].public) + "?db=0", err
}

func (n *Node) replication(ctx context.Context) (map[string]string, error) {
	info, err := n.Client.InfoMap(ctx, "replication").Result()
	return info["Replication"], err
}

// Primaries returns the nodes that take themselves for one.
func (r *Rig) Primaries(ctx context.Context) (primaries []*Node) {
	for _, n := range r.Nodes {
		if info, _ := n.replication(ctx); info["role"] == "master" {
			primaries = append(primaries, n)
		}
	}
	return primaries
}

// AwaitRedis returns when every node is up, every replica follows a primary, and all agree on who does what.
func (r *Rig) AwaitRedis(ctx context.Context) error {
	return await(ctx, "Redis is in order", func(ctx context.Context) error {
		online := 0
		for _, n := range r.Nodes {
			info, err := n.replication(ctx)
			if err != nil {
				return err
			}
			if info["role"] != "master" && info["master_link_status"] != "up" {
				return fmt.Errorf("%s follows nobody", n.Name)
			}
			for _, value := range info {
				if info["role"] == "master" && strings.Contains(value, "state=online") {
					online++
				}
			}
		}
		switch r.Topology {
		case Sentinel:
			return r.checkSentinels(ctx, online)
		case Cluster:
			return r.checkCluster(ctx, online)
		}
		return nil
	})
}
