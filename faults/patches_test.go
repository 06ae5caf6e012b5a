package main

import (
	"slices"
	"testing"

	"github.com/collabhub/collabhub/faults/internal/rig"
)

// The mutants and the soak are too slow for every change, but must not rot.
func TestEveryPatchApplies(t *testing.T) {
	patches := slices.Concat(rig.SkewableClock, shortRetention)
	for _, m := range allMutants {
		patches = append(patches, m.Patch)
	}
	if err := rig.CheckPatches(t.Context(), patches...); err != nil {
		t.Error(err)
	}
	if rig.CheckPatches(t.Context(), rig.Patch{File: "go.mod", Old: "no such text"}) == nil {
		t.Error("a patch that matches nothing is accepted")
	}
}
