package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"

	"github.com/collabhub/collabhub/faults/internal/check"
	"github.com/collabhub/collabhub/faults/internal/fault"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

// A mutant is the hub with one check broken, and the rule that must then be found broken.
type mutant struct {
	name   string
	breaks check.Rule
	rig.Patch
}

var allMutants = []mutant{
	{"head", check.Order, rig.Patch{File: "broadcast/redisstore/commit.lua", Old: "head.at == expected and", New: ""}},
	{"resend", check.Once, rig.Patch{File: "internal/document/once.go", Old: "if len(slots) > 0 && r.ID <=", New: "if false && r.ID <="}},
	{"idempotency", check.Once, rig.Patch{File: "internal/document/request.go", Old: "if r.Once != nil {", New: "if false {"}},
	{"lock", check.OneHolder, rig.Patch{File: "lock/rules.go", Old: "if len(blockers) > 0 {", New: "if false {"}},
	{"locked-write", check.OneHolder, rig.Patch{File: "internal/document/write.go", Old: "e.guarded); len(blockers) > 0 {", New: "e.guarded); false {"}},
	{"base", check.Overwrite, rig.Patch{File: "internal/document/write.go", Old: "if current == nil {", New: "if true {"}},
}

// mutants fails unless the harness catches each.
func mutants(ctx context.Context, o options) error {
	o.without = []string{fault.Skew}
	binaries := map[string]string{}
	for _, m := range allMutants {
		binary, err := rig.Build(ctx, o.dir, m.Patch)
		if err != nil {
			return err
		}
		binaries[m.name] = binary
	}
	var errs []error
	for some := range slices.Chunk(allMutants, 3) {
		errs = append(errs, inParallel(some, func(m mutant) error {
			v, _ := tryFaults(ctx, rig.Standalone, binaries[m.name], filepath.Join(o.dir, m.name), o)
			found := slices.DeleteFunc(slices.Clone(v.violations), func(v check.Violation) bool { return v.Rule != m.breaks })
			if len(found) == 0 {
				return errors.Join(fmt.Errorf("without the %s check, the rule %q still seemed to hold", m.name, m.breaks), v.err())
			}
			log.Printf("without the %s check: caught %d times, first as %.160s", m.name, len(found), found[0])
			return nil
		}))
	}
	return errors.Join(errs...)
}
