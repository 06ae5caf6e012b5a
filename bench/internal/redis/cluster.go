package redis

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/collabhub/collabhub/bench/internal/process"
)

const slots = 16384

// StartCluster runs primaries that share the slots evenly. The caller stops them, even after an error.
func StartCluster(ctx context.Context, dir, appendFsync string, shards int) (servers []*process.Process, url string, err error) {
	for i := range shards {
		bus, err := freePort(ctx)
		if err != nil {
			return servers, "", err
		}
		own, err := os.MkdirTemp(dir, "shard")
		if err != nil {
			return servers, "", err
		}
		server, _, err := Start(ctx, own, appendFsync, "--cluster-enabled", "yes", "--cluster-port", bus)
		if err != nil {
			return servers, "", err
		}
		servers = append(servers, server)
		ask(ctx, server, "addslotsrange", strconv.Itoa(slots*i/shards), strconv.Itoa(slots*(i+1)/shards-1))
		ask(ctx, servers[0], "meet", "127.0.0.1", server.Address, bus)
	}
	deadline := time.Now().Add(time.Minute)
	for _, server := range servers {
		for info := ""; !strings.Contains(info, "cluster_state:ok"); time.Sleep(100 * time.Millisecond) {
			if info = ask(ctx, server, "info"); time.Now().After(deadline) {
				return servers, "", fmt.Errorf("the cluster does not come up: %s", info)
			}
		}
	}
	return servers, "redis+cluster://127.0.0.1:" + servers[0].Address, nil
}

// ask returns no error, since any shows as a cluster that does not come up.
func ask(ctx context.Context, server *process.Process, args ...string) string {
	output, _ := exec.CommandContext(ctx, "redis-cli", append([]string{"-p", server.Address, "cluster"}, args...)...).CombinedOutput() //nolint:gosec // the words are our own
	return string(output)
}
