package rig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	shards          = 3
	slots           = 16384
	clusterSettings = `
cluster-enabled yes
cluster-node-timeout 2000
cluster-replica-validity-factor 0
cluster-allow-replica-migration no
cluster-announce-ip %s
cluster-announce-port %s
cluster-port %[3]s
cluster-announce-bus-port %[3]s
`
)

func (r *Rig) startCluster(ctx context.Context) (string, error) {
	for i := range 2 * shards {
		bus := freePort()
		if err := r.addNode(ctx, func(n *Node) string { return fmt.Sprintf(clusterSettings, host, n.public, bus) }); err != nil {
			return "", err
		}
		n := r.Nodes[i]
		err := n.Client.Do(ctx, "cluster", "set-config-epoch", i+1).Err()
		if i < shards {
			err = errors.Join(err, n.Client.Do(ctx, "cluster", "addslotsrange", i*slots/shards, (i+1)*slots/shards-1).Err())
		}
		for _, earlier := range r.Nodes[:i] {
			err = errors.Join(err, earlier.Client.Do(ctx, "cluster", "meet", host, n.public, bus).Err())
		}
		if err != nil {
			return "", err
		}
	}
	for i, n := range r.Nodes[shards:] {
		err := await(ctx, n.Name+" follows its primary", func(ctx context.Context) error {
			return n.Client.ClusterReplicate(ctx, r.Nodes[i].clusterID(ctx)).Err()
		})
		if err != nil {
			return "", err
		}
	}
	url := fmt.Sprintf("redis+cluster://%s?addr=%s&addr=%s", local(r.Nodes[0].public), local(r.Nodes[1].public), local(r.Nodes[2].public))
	return url, r.AwaitRedis(ctx)
}

// clusterID is empty if the node is down, which the command that takes it then reports.
func (n *Node) clusterID(ctx context.Context) string { return n.Client.ClusterMyID(ctx).Val() }

func (r *Rig) checkCluster(ctx context.Context, online int) error {
	if online != shards {
		return fmt.Errorf("%d replicas are online", online)
	}
	layouts := map[string]bool{}
	for _, n := range r.Nodes {
		members := n.Client.ClusterNodes(ctx).Val()
		if !strings.Contains(n.Client.ClusterInfo(ctx).Val(), "cluster_state:ok") || strings.Contains(members, ",fail") || strings.Count(members, "slave") != shards {
			return fmt.Errorf("%s sees\n%s", n.Name, members)
		}
		var layout strings.Builder
		for _, run := range n.Client.ClusterSlots(ctx).Val() { //nolint:staticcheck // unlike CLUSTER SHARDS, it has one order on all nodes
			fmt.Fprintln(&layout, run.Start, run.Nodes[0].ID)
		}
		layouts[layout.String()] = true
	}
	if len(layouts) > 1 {
		return errors.New("the nodes disagree about the slots")
	}
	return nil
}

// PrimaryOf returns the node that serves a key.
func (r *Rig) PrimaryOf(ctx context.Context, key string) (*Node, error) {
	for _, n := range r.Primaries(ctx) {
		if n.Client.Exists(ctx, key).Err() == nil { // the others answer MOVED
			return n, nil
		}
	}
	return nil, fmt.Errorf("no primary serves %s", key)
}

// MoveSlot hands a key's slot to the next shard, one key at a time, and calls pause after each.
func (r *Rig) MoveSlot(ctx context.Context, from *Node, key string, pause func()) error {
	primaries := r.Primaries(ctx)
	to := primaries[(slices.Index(primaries, from)+1)%len(primaries)]
	slot := int(from.Client.ClusterKeySlot(ctx, key).Val())
	set := func(on *Node, state string, other *Node) error {
		return on.Client.Do(ctx, "cluster", "setslot", slot, state, other.clusterID(ctx)).Err()
	}
	if err := errors.Join(set(to, "importing", from), set(from, "migrating", to)); err != nil {
		return err
	}
	for {
		keys, err := from.Client.ClusterGetKeysInSlot(ctx, slot, 1).Result()
		if err != nil {
			return err
		}
		if len(keys) == 0 {
			return errors.Join(set(to, "node", to), set(from, "node", to))
		}
		if err := from.Client.Do(ctx, "migrate", host, to.port, keys[0], 0, 5000).Err(); err != nil {
			return err
		}
		pause()
	}
}
