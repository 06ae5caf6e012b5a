// Faults breaks a running collabhub in many ways, and checks what its clients saw against its promises.
//
//	go -C faults run . [run|mutants|rolling|soak] [flags]
//
// It needs Linux and redis-server. See docs/testing.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/client"
	"github.com/collabhub/collabhub/faults/internal/fault"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

type options struct {
	seed       uint64
	duration   time.Duration
	topologies []rig.Topology
	without    []string
	documents  int
	// dir holds builds, data, logs and histories. It is kept after a failure.
	dir  string
	keep bool
}

type command struct {
	run      func(context.Context, options) error
	duration time.Duration
}

var commands = map[string]command{
	"run":     {run, time.Minute},
	"mutants": {mutants, 30 * time.Second},
	"rolling": {rolling, 15 * time.Second},
	"soak":    {soak, 15 * time.Minute},
}

func main() {
	log.SetFlags(0)
	name, args := "run", os.Args[1:]
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	o, err := parseOptions(name, args)
	if err != nil {
		log.Fatal(err)
	}
	if o.dir, err = os.MkdirTemp("", "collabhub-faults-"); err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = commands[name].run(ctx, o)
	stop()
	if err != nil {
		log.Fatalf("FAILED: %v\n\nHistories, logs and data are in %s. To replay:\n  go -C faults run . %s",
			err, o.dir, strings.Join(slices.Concat([]string{name}, args, []string{fmt.Sprint("-seed=", o.seed)}), " "))
	}
	if o.keep {
		log.Print("Histories, logs and data are in ", o.dir)
	} else if err := os.RemoveAll(o.dir); err != nil {
		log.Fatal(err)
	}
}

func parseOptions(name string, args []string) (o options, err error) {
	c, known := commands[name]
	if !known {
		return o, fmt.Errorf("there is no command %q; choose run, mutants, rolling or soak", name)
	}
	flags := flag.NewFlagSet(name, flag.ExitOnError)
	flags.Uint64Var(&o.seed, "seed", rand.Uint64N(1e9), "chooses the faults and the requests; random unless given")
	flags.DurationVar(&o.duration, "duration", c.duration, "how long the clients work")
	flags.BoolVar(&o.keep, "keep", false, "keep the histories, logs and data even if all is well")
	topologies, without := "standalone", ""
	switch name {
	case "run":
		flags.StringVar(&without, "without", "", "comma-separated `faults` to leave out")
		fallthrough
	case "rolling":
		flags.StringVar(&topologies, "topology", topologies, "standalone, sentinel, cluster or embedded; several, with commas, run side by side")
	case "soak":
		flags.IntVar(&o.documents, "documents", 10_000, "how many to visit")
	}
	_ = flags.Parse(args) // it exits
	for topology := range strings.SplitSeq(topologies, ",") {
		if !slices.Contains(rig.Topologies, rig.Topology(topology)) {
			return o, fmt.Errorf("there is no topology %q; choose from %v", topology, rig.Topologies)
		}
		o.topologies = append(o.topologies, rig.Topology(topology))
	}
	o.without = strings.FieldsFunc(without, func(r rune) bool { return r == ',' })
	for _, name := range o.without {
		if !slices.Contains(fault.Names(), name) {
			return o, fmt.Errorf("there is no fault %q; choose from %v", name, fault.Names())
		}
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case o.duration <= 0 || name == "soak" && o.documents <= 0:
		return o, errors.New("-duration and -documents must be positive")
	}
	return o, nil
}

func hubOf(r *rig.Rig, patience time.Duration) client.Hub {
	return client.Hub{Addrs: r.Addrs(), Secret: r.Secret, Patience: patience}
}
