package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// checkServer refuses a Redis that could lose what it has acknowledged, and names every setting at fault.
func (s *Store) checkServer(ctx context.Context, client *redis.Client) error {
	info := client.InfoMap(ctx)
	if err := info.Err(); err != nil {
		return err
	}
	version := info.Item("Server", "redis_version")
	majorText, _, _ := strings.Cut(version, ".")
	if major, _ := strconv.Atoi(majorText); major < 7 {
		return fmt.Errorf("it is version %s, and collabhub needs 7.0 or later", version)
	}
	switch {
	case cmp.Or(info.Item("Server", "redis_mode"), info.Item("Server", "server_mode")) == "sentinel":
		return errors.New("it is a sentinel; begin the URL with redis+sentinel://")
	case info.Item("Cluster", "cluster_enabled") == "1" && s.cluster == nil:
		return errors.New("it is part of a cluster; begin the URL with redis+cluster://")
	case info.Item("Replication", "role") != "master":
		return errors.New("it is a replica, and collabhub needs the primary")
	}

	var problems []error
	if policy := info.Item("Memory", "maxmemory_policy"); policy != "noeviction" {
		problems = append(problems, fmt.Errorf("it could evict documents and locks (maxmemory-policy is %s): set `maxmemory-policy noeviction`", policy))
	}
	if s.options.SkipDurabilityCheck {
		return errors.Join(problems...)
	}
	if doubt := durabilityDoubt(ctx, client, info); doubt != "" {
		problems = append(problems, fmt.Errorf("it could lose acknowledged edits in a crash (%s): set `appendonly yes`, "+
			"`appendfsync always` and `no-appendfsync-on-rewrite no`, or pass --redis-skip-durability-check if it is made durable otherwise", doubt))
	}
	return errors.Join(problems...)
}

func durabilityDoubt(ctx context.Context, client *redis.Client, info *redis.InfoCmd) string {
	if info.Item("Persistence", "aof_enabled") != "1" {
		return "appendonly is no"
	}
	config, err := client.ConfigGet(ctx, "*appendfsync*").Result()
	switch {
	case err != nil || config["appendfsync"] == "":
		return "CONFIG GET is not allowed, so appendfsync is unknown"
	case config["appendfsync"] != "always":
		return "appendfsync is " + config["appendfsync"]
	case config["no-appendfsync-on-rewrite"] == "yes":
		return "no-appendfsync-on-rewrite is yes"
	}
	return ""
}
