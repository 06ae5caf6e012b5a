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
	heading := "workload\tfigure\tunit\t collabhub"
	if !o.alone {
		heading += "\tCentrifuge\tpeer ÷ ours"
	}
	rows := []string{caption(o), "", heading}
	for i, r := range results {
		if r.hub != results[0].hub {
			continue
		}
		for j, f := range r.figures {
			row := fmt.Sprintf("%s\t%s\t%s\t%10s", r.workload, f.Name, f.Unit, f.Text())
			if i+1 < len(results) && results[i+1].hub != r.hub {
				peer := results[i+1].figures[j]
				row += fmt.Sprintf("\t%10s\t%11.2f", peer.Text(), peer.Value/f.Value)
			}
			rows = append(rows, row)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func caption(o options) string {
	rig := fmt.Sprintf("%d replicas on Redis with appendfsync %s", o.replicas, o.appendFsync)
	if o.embedded {
		rig = "1 process on the embedded store"
	}
	return fmt.Sprintf("%s; %d cores; scale %v; %v after a warm-up of %v",
		rig, runtime.NumCPU(), o.settings.Scale, o.settings.Duration, o.settings.Warmup)
}
