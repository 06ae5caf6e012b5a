package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/collabhub/collabhub/bench/internal/workload"
)

type result struct {
	hub      string
	workload string
	figures  []workload.Figure
}

func printTable(out io.Writer, o options, results []result) error {
	if len(results) == 0 {
		return nil
	}
	rows := []string{caption(o), "", fmt.Sprintf("workload\tfigure\t%10s\tunit", results[0].hub)}
	for _, r := range results {
		for _, f := range r.figures {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%10s\t%s", r.workload, f.Name, f.Text(), f.Unit))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func caption(o options) string {
	rig := fmt.Sprintf("%d replicas on Redis with appendfsync %s", replicasOnRedis, o.appendFsync)
	if o.embedded {
		rig = "1 process on the embedded store"
	}
	return fmt.Sprintf("%s; %d cores; scale %v; %v after a warm-up of %v",
		rig, runtime.NumCPU(), o.settings.Scale, o.settings.Duration, o.settings.Warmup)
}
