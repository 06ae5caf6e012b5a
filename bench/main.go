// Bench measures collabhub under load, and checks every delivery as it does.
//
//	go -C bench run . [flags]
//
// It builds the hub, runs each workload on a fresh Redis and two fresh replicas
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

	"github.com/collabhub/collabhub/bench/internal/collabhub"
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
	binary, err := findOrBuild(ctx, o.binary, dir)
	if err != nil {
		return nil, err
	}
	hub := collabhub.New(binary)

	for _, w := range o.workloads {
		log.Print("running ", w.Name)
		figures, fault := runOnFreshRig(ctx, hub, w, o, filepath.Join(dir, w.Name))
		if ctx.Err() != nil {
			return results, errors.Join(err, context.Cause(ctx))
		}
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("%s failed: %w", w.Name, fault))
			continue
		}
		results = append(results, result{hub.Name(), w.Name, figures})
	}
	return results, err
}

func findOrBuild(ctx context.Context, binary, dir string) (string, error) {
	if binary == "" {
		return collabhub.Build(ctx, checkout, dir)
	}
	path, err := exec.LookPath(binary)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
