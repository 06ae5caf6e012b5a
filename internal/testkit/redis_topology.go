package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// StartReplica runs a replica of r, and returns once that has caught up.
func (r *Redis) StartReplica() *Redis {
	replica := StartRedis(r.t, "--replicaof", "127.0.0.1", r.Port())
	r.awaitReplica(replica)
	return replica
}

func (r *Redis) awaitReplica(replica *Redis) {
	Eventually(r.t, "the replica is online", func() bool {
		return strings.Contains(r.Info(r.t.Context(), "replication").Val(), "port="+replica.Port()+",state=online")
	})
}

// A Sentinel watches a primary and its replica, and takes a second's silence for failure.
type Sentinel struct {
	*Redis
	Primary, Replica *Redis
}

// StartSentinel returns once the sentinel knows of the replica.
func StartSentinel(t testing.TB) *Sentinel {
	s := &Sentinel{Primary: StartRedis(t)}
	s.Replica = s.Primary.StartReplica()
	s.Redis = startRedis(t, func(dir string, place []string) []string {
		path := filepath.Join(dir, "sentinel.conf")
		config := fmt.Sprintf("sentinel monitor main 127.0.0.1 %s 1\nsentinel down-after-milliseconds main 1000\n"+
			"sentinel failover-timeout main 3000\n", s.Primary.Port())
		if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		return append([]string{path, "--sentinel"}, place...)
	})
	Eventually(t, "the sentinel has met the replica", func() bool {
		return strings.Contains(fmt.Sprint(s.Do(t.Context(), "sentinel", "replicas", "main").Val()), "master-link-status:ok")
	})
	return s
}

// URL returns the address as a hub takes it.
func (s *Sentinel) URL() string { return "redis+sentinel://" + s.Addr + "?master_name=main" }

// A Cluster is a Redis Cluster of primaries that share the slots evenly.
type Cluster struct {
	Shards []*Redis
	t      testing.TB
}

// StartCluster returns once every shard knows where every slot is.
func StartCluster(t testing.TB, shards int) *Cluster {
	const slots = 16384
	c := &Cluster{t: t}
	for i := range shards {
		bus := FreePort(t)
		shard := StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus)
		Must(shard.ClusterAddSlotsRange(t.Context(), slots*i/shards, slots*(i+1)/shards-1).Result())
		Must(shard.Do(t.Context(), "cluster", "set-config-epoch", i+1).Result())
		for _, other := range c.Shards {
			Must(other.Do(t.Context(), "cluster", "meet", "127.0.0.1", shard.Port(), bus).Result())
		}
		c.Shards = append(c.Shards, shard)
	}
	for _, shard := range c.Shards {
		Eventually(t, "the cluster is up", func() bool { return strings.Contains(shard.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}
	return c
}

// URL returns the address as a hub takes it.
func (c *Cluster) URL() string { return "redis+cluster://" + c.Shards[0].Addr }

// MoveSlot moves a key's slot to the next shard, as redis-cli does. It calls meanwhile before each key.
func (c *Cluster) MoveSlot(key string, meanwhile func()) {
	ctx, at := c.t.Context(), 0
	for c.Shards[at].Exists(ctx, key).Err() != nil {
		at++
	}
	from, to := c.Shards[at], c.Shards[(at+1)%len(c.Shards)]
	slot, fromID, toID := from.ClusterKeySlot(ctx, key).Val(), from.ClusterMyID(ctx).Val(), to.ClusterMyID(ctx).Val()
	Must(to.Do(ctx, "cluster", "setslot", slot, "importing", fromID).Result())
	Must(from.Do(ctx, "cluster", "setslot", slot, "migrating", toID).Result())
	for _, moving := range from.ClusterGetKeysInSlot(ctx, int(slot), 1000).Val() {
		meanwhile()
		Must(from.Migrate(ctx, "127.0.0.1", to.Port(), moving, 0, patience).Result())
	}
	for _, shard := range []*Redis{to, from} {
		Must(shard.Do(ctx, "cluster", "setslot", slot, "node", toID).Result())
	}
}
