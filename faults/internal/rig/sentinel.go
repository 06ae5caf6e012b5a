package rig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
)

const (
	masterName       = "collabhub"
	sentinelSettings = `
sentinel monitor collabhub %s %s 2
sentinel down-after-milliseconds collabhub 2000
sentinel failover-timeout collabhub 4000
sentinel parallel-syncs collabhub 2
`
)

func (r *Rig) startSentinel(ctx context.Context) (string, error) {
	for i := range 3 {
		err := r.addNode(ctx, func(n *Node) string {
			settings := "replica-announce-port " + n.public + "\n"
			if i > 0 {
				settings += "replicaof " + host + " " + r.Nodes[0].public + "\n"
			}
			return settings
		})
		if err != nil {
			return "", err
		}
	}
	for i := range 3 {
		n := r.newNode(fmt.Sprint("sentinel", i+1), "+monitor")
		r.sentinels = append(r.sentinels, n)
		if err := n.launch(ctx, fmt.Sprintf(sentinelSettings, host, r.Nodes[0].public), "--sentinel"); err != nil {
			return "", err
		}
	}
	url := fmt.Sprintf("redis+sentinel://%s/0?master_name=%s&addr=%s&addr=%s",
		local(r.sentinels[0].port), masterName, local(r.sentinels[1].port), local(r.sentinels[2].port))
	return url, r.AwaitRedis(ctx)
}

func (r *Rig) checkSentinels(ctx context.Context, online int) error {
	primaries := r.Primaries(ctx)
	if len(primaries) != 1 || online != 2 {
		return fmt.Errorf("there are %d primaries and %d replicas", len(primaries), online)
	}
	for _, n := range r.sentinels {
		known, err := n.Client.Do(ctx, "sentinel", "master", masterName).StringSlice()
		if err != nil {
			return err
		}
		for field, want := range map[string]string{"port": primaries[0].public, "flags": "master", "num-slaves": "2", "num-other-sentinels": "2"} {
			if got := known[slices.Index(known, field)+1]; got != want {
				return fmt.Errorf("%s has %s %s", n.Name, field, got)
			}
		}
	}
	return nil
}

// KillPrimary ends one, and starts it again when a replica has taken its place.
func (r *Rig) KillPrimary(ctx context.Context, primary *Node) error {
	before := r.Primaries(ctx)
	primary.End(syscall.SIGKILL)
	return errors.Join(r.awaitPromotion(ctx, before), primary.Start(ctx))
}

// FailOver asks for a replica to take the place of a primary that is well.
func (r *Rig) FailOver(ctx context.Context, primary *Node) error {
	before := r.Primaries(ctx)
	err := await(ctx, "a failover begins", func(ctx context.Context) error {
		if r.Topology == Sentinel {
			return r.sentinels[0].Client.Do(ctx, "sentinel", "failover", masterName).Err()
		}
		for _, n := range r.Nodes {
			if info, _ := n.replication(ctx); info["master_port"] == primary.public {
				return n.Client.ClusterFailover(ctx).Err()
			}
		}
		return fmt.Errorf("%s has no replica", primary.Name)
	})
	if err != nil {
		return err
	}
	return r.awaitPromotion(ctx, before)
}

func (r *Rig) awaitPromotion(ctx context.Context, before []*Node) error {
	return await(ctx, "a replica is promoted", func(ctx context.Context) error {
		if slices.ContainsFunc(r.Primaries(ctx), func(n *Node) bool { return !slices.Contains(before, n) }) {
			return nil
		}
		return errors.New("none is")
	})
}
