// Bench measures collabhub and Centrifuge side by side, and checks every delivery as it does.
//
//	go -C bench run . [flags]
//
// It builds both, runs each workload for each on a fresh Redis and two fresh replicas
// with GOMAXPROCS=1, and prints one table. It needs Linux, for /proc, and
// redis-server on the PATH.
//
// It fails unless seq rises by exactly 1 for every client, every edit reaches
// each client of its document once and in the same order, every request gets
// one ok, and no socket closes.
//
// Edits keep a fixed schedule, and latency counts from the scheduled time, so it
// includes any lateness of the generator. If that is high, or the load of all
// processes nears what the machine has, the run is saturated: use a lower -scale.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/collabhub/collabhub/bench/internal/centrifuge"
	"github.com/collabhub/collabhub/bench/internal/collabhub"
	"github.com/collabhub/collabhub/bench/internal/process"
	"github.com/collabhub/collabhub/bench/internal/target"
)

// checkout is relative to this module, in which both go run and go test work.
const checkout = ".."

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	o, err := parseOptions(flag.CommandLine, os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	results, err := run(ctx, o)
	stop()
	if err := errors.Join(err, printTable(os.Stdout, o, results)); err != nil {
		log.Fatal(err)
	}
}

// run returns the results of the workloads that passed, and the faults of the others.
func run(ctx context.Context, o options) (results []result, err error) {
	dir, err := os.MkdirTemp("", "collabhub-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	hubs, err := buildHubs(ctx, o, dir)
	if err != nil {
		return nil, err
	}

	for _, w := range o.workloads {
		for _, hub := range hubs {
			log.Print("running ", w.Name, " on ", hub.Name())
			figures, fault := runOnFreshRig(ctx, hub, w, o, filepath.Join(dir, w.Name))
			if ctx.Err() != nil {
				return results, errors.Join(err, context.Cause(ctx))
			}
			if fault != nil {
				err = errors.Join(err, fmt.Errorf("%s failed on %s: %w", w.Name, hub.Name(), fault))
				break
			}
			results = append(results, result{hub.Name(), w.Name, figures})
		}
	}
	return results, err
}

func buildHubs(ctx context.Context, o options, dir string) (hubs []target.Hub, err error) {
	ours, peer := filepath.Join(dir, "collabhub"), filepath.Join(dir, "centrifuge")
	if o.binary == "" {
		err = process.Build(ctx, checkout, "./cmd/collabhub", ours)
	} else if ours, err = exec.LookPath(o.binary); err == nil {
		ours, err = filepath.Abs(ours)
	}
	if hubs = append(hubs, collabhub.New(ours)); err != nil || o.alone {
		return hubs, err
	}
	return append(hubs, centrifuge.Hub{Binary: peer}), process.Build(ctx, ".", "./internal/centrifuge/server", peer)
}
