package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/collabhub/collabhub/bench/internal/redis"
	"github.com/collabhub/collabhub/bench/internal/workload"
)

// maxScale is already more connections than a loopback address has ports.
const maxScale = 100

type options struct {
	workloads               []workload.Workload
	settings                workload.Settings
	binary                  string
	appendFsync             string
	embedded                bool
	replicas, shards, procs int
	delay                   time.Duration
	alone                   bool
}

func parseOptions(flags *flag.FlagSet, args []string) (o options, err error) {
	names := flags.String("workloads", "", "comma-separated `names` of the workloads to run (default: those that Centrifuge runs too)")
	flags.DurationVar(&o.settings.Duration, "duration", 10*time.Second, "how long to measure each workload but idle")
	flags.DurationVar(&o.settings.Warmup, "warmup", 2*time.Second, "how long to run each workload but idle before measuring")
	flags.Float64Var(&o.settings.Scale, "scale", 1, "`factor` for the connections of each workload but lone; each editor keeps its rate")
	flags.StringVar(&o.binary, "binary", "", "`path` of the collabhub to run (default: build the checkout)")
	flags.StringVar(&o.appendFsync, "appendfsync", redis.EverySecond, "`when` Redis syncs its append-only file: everysec or always")
	flags.BoolVar(&o.embedded, "embedded", false, "run one process on the embedded store, and no Redis")
	flags.IntVar(&o.replicas, "replicas", 2, "how many replicas share Redis")
	flags.IntVar(&o.shards, "shards", 0, "use a Redis Cluster of so many primaries")
	flags.IntVar(&o.procs, "procs", 1, "each replica's GOMAXPROCS")
	flags.DurationVar(&o.delay, "delay", 0, "add this to the round trip to Redis of every second replica")
	flags.BoolVar(&o.alone, "alone", false, "leave out Centrifuge, as -embedded, -shards, -appendfsync always and the later workloads also do")
	flags.Usage = func() {
		_, _ = fmt.Fprint(flags.Output(), usage())
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q; name workloads with -workloads", flags.Arg(0))
	}
	if o.workloads, err = selectWorkloads(*names); err != nil {
		return o, err
	}
	o.alone = o.alone || o.embedded || o.shards > 0 || o.appendFsync != redis.EverySecond || slices.ContainsFunc(o.workloads, isWide)
	return o, o.validate()
}

func (o options) validate() error {
	scaleInRange := o.settings.Scale > 0 && o.settings.Scale <= maxScale
	switch {
	case o.settings.Duration <= 0:
		return errors.New("-duration must be positive")
	case o.settings.Warmup < 0:
		return errors.New("-warmup cannot be negative")
	case o.replicas < 1 || o.procs < 1 || o.shards < 0:
		return errors.New("-replicas and -procs must be positive, and -shards cannot be negative")
	case o.delay != 0 && (o.embedded || o.shards > 0):
		return errors.New("-delay is for a standalone Redis")
	case !scaleInRange:
		return fmt.Errorf("-scale must be above 0 and at most %d", maxScale)
	case o.appendFsync != redis.EverySecond && o.appendFsync != redis.Always:
		return errors.New("-appendfsync must be everysec or always")
	case o.embedded && o.appendFsync != redis.EverySecond:
		return errors.New("-appendfsync is for Redis, which -embedded does not use")
	}
	return nil
}

func selectWorkloads(names string) ([]workload.Workload, error) {
	all := append(workload.Compared(), workload.Wide()...)
	if names == "" {
		return workload.Compared(), nil
	}
	var selected []workload.Workload
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(w workload.Workload) bool { return w.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q; -help lists them", name)
		}
		selected = append(selected, all[i])
	}
	return selected, nil
}

func isWide(w workload.Workload) bool {
	return slices.ContainsFunc(workload.Wide(), func(wide workload.Workload) bool { return wide.Name == w.Name })
}

func usage() string {
	lines := []string{
		"Usage: go -C bench run . [flags]\n",
		"Measures collabhub and Centrifuge under load, and fails if a delivery is lost, repeated or out of order.",
		"Needs Linux and redis-server. CPU time is read in steps of 10 ms, so short runs are rough.",
		"\nWorkloads:",
	}
	for _, w := range append(workload.Compared(), workload.Wide()...) {
		lines = append(lines, fmt.Sprintf("  %-9s %s", w.Name, w.Summary))
	}
	return strings.Join(lines, "\n") + "\n\nFlags:\n"
}
