package main

import (
	"flag"
	"maps"
	"strings"
	"testing"
)

// The idle workload is left out, as it waits 20 seconds for a heartbeat.
func TestATinyRunCountsEveryDelivery(t *testing.T) {
	args := strings.Fields("-workloads small,busy,audience,lone -scale 0.02 -warmup 100ms -duration 500ms")
	o, err := parseOptions(flag.NewFlagSet("bench", flag.ContinueOnError), args)
	if err != nil {
		t.Fatal(err)
	}
	results, err := run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}

	got := map[string]map[string]float64{"collabhub": {}, "Centrifuge": {}}
	for _, r := range results {
		for _, f := range r.figures {
			if f.Unit == "" {
				got[r.hub][r.workload+" "+f.Name] = f.Value
			}
		}
	}
	want := map[string]float64{
		"small edits": 20, "small deliveries": 20 * 4,
		"busy edits": 20, "busy deliveries": 20 * 4,
		"audience edits": 10, "audience deliveries": 10 * 40,
		"lone edits": 40, "lone deliveries": 40 * 2,
	}
	for hub, counted := range got {
		if !maps.Equal(counted, want) {
			t.Errorf("%s: counted %v, want %v", hub, counted, want)
		}
	}
}

func TestTheWideWorkloadsPassTheirChecks(t *testing.T) {
	args := strings.Fields("-workloads hot,cursors,peak,reconnect,crowd -replicas 3 -delay 1ms -scale 0.1 -warmup 0s -duration 200ms")
	o, err := parseOptions(flag.NewFlagSet("bench", flag.ContinueOnError), args)
	if err != nil {
		t.Fatal(err)
	}
	if results, err := run(t.Context(), o); err != nil || len(results) != len(o.workloads) {
		t.Fatalf("%d results, and error %v", len(results), err)
	}
}
