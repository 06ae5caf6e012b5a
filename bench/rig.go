package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/collabhub/collabhub/bench/internal/process"
	"github.com/collabhub/collabhub/bench/internal/redis"
	"github.com/collabhub/collabhub/bench/internal/target"
	"github.com/collabhub/collabhub/bench/internal/workload"
)

const replicasOnRedis = 2

// runOnFreshRig starts the processes in a new dir, runs a workload, and leaves nothing behind.
func runOnFreshRig(ctx context.Context, hub target.Hub, w workload.Workload, o options, dir string) (figures []workload.Figure, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	var started []*process.Process
	defer func() {
		for _, p := range slices.Backward(started) {
			err = errors.Join(err, p.Stop())
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}()

	rig, replicas := workload.Rig{Hub: hub}, 1
	site := target.Site{Dir: dir, Workload: w.Name, Env: []string{"GOMAXPROCS=1"}}
	if !o.embedded {
		if rig.Redis, site.RedisURL, err = redis.Start(ctx, dir, o.appendFsync); err != nil {
			return nil, err
		}
		started, replicas = append(started, rig.Redis), replicasOnRedis
	}
	for i := range replicas {
		site.Name = fmt.Sprint("replica ", i+1)
		replica, err := hub.StartReplica(ctx, site)
		if err != nil {
			return nil, err
		}
		started, rig.Replicas = append(started, replica), append(rig.Replicas, replica)
	}

	if figures, err = w.Run(ctx, rig, o.settings); err != nil {
		for _, replica := range rig.Replicas {
			err = fmt.Errorf("%w\n%s", err, replica.LogTail())
		}
	}
	return figures, err
}
