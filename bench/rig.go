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

// runOnFreshRig starts the processes in a new dir, runs a workload, and leaves nothing behind.
func runOnFreshRig(ctx context.Context, hub target.Hub, w workload.Workload, o options, dir string) (figures []workload.Figure, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, stopDelays := context.WithCancel(ctx)
	defer stopDelays()
	var started []*process.Process
	defer func() {
		for _, p := range slices.Backward(started) {
			err = errors.Join(err, p.Stop())
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}()

	rig, replicas := workload.Rig{Hub: hub}, 1
	var direct, delayed string
	if !o.embedded {
		rig.Redis, direct, err = startRedis(ctx, dir, o)
		if started, replicas, delayed = slices.Clone(rig.Redis), o.replicas, direct; err == nil && o.delay > 0 {
			delayed, err = redis.Delayed(ctx, direct, o.delay)
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range replicas {
		site := target.Site{
			Name: fmt.Sprint("replica ", i+1), Dir: dir, Workload: w.Name,
			Env: []string{fmt.Sprint("GOMAXPROCS=", o.procs)}, RedisURL: []string{direct, delayed}[i%2],
		}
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

func startRedis(ctx context.Context, dir string, o options) ([]*process.Process, string, error) {
	if o.shards > 0 {
		return redis.StartCluster(ctx, dir, o.appendFsync, o.shards)
	}
	server, url, err := redis.Start(ctx, dir, o.appendFsync)
	if err != nil {
		return nil, "", err
	}
	return []*process.Process{server}, url, nil
}
