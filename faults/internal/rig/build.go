package rig

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// checkout is relative to this module, in which go run works.
const checkout = ".."

// A Patch replaces text in a file of the checkout, or of $GOROOT, for one build. Without Old, it adds the file.
type Patch struct{ File, Old, New string }

var (
	//go:embed testdata/probe.go
	probeSource string
	probe       = Patch{File: "cmd/collabhub/probe.go", New: probeSource}
)

// SkewableClock lets Replica.Skew move the wall clock. Go reads that without libc, so no preloaded library can.
var SkewableClock = []Patch{
	{"$GOROOT/src/time/time.go", "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n", "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n\tsec += Skew.Load()\n"},
	{File: "$GOROOT/src/time/skew.go", New: "package time\n\nimport \"sync/atomic\"\n\nvar Skew atomic.Int64\n"},
	{probe.File, "func skew(int64) {}", "func skew(seconds int64) { time.Skew.Store(seconds) }"},
}

// Build compiles the checkout with the probe and patches into dir, and returns the program. It changes no source file.
func Build(ctx context.Context, dir string, patches ...Patch) (string, error) {
	sources, err := patched(ctx, append([]Patch{probe}, patches...))
	if err != nil {
		return "", err
	}
	dir, err = os.MkdirTemp(dir, "build-")
	if err != nil {
		return "", err
	}
	replacements := map[string]string{}
	for path, source := range sources {
		replacements[path] = filepath.Join(dir, fmt.Sprint(len(replacements), "-", filepath.Base(path)))
		if err := os.WriteFile(replacements[path], []byte(source), 0o600); err != nil {
			return "", err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replacements})
	if err != nil {
		return "", err
	}
	overlayPath, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "collabhub")
	if err := os.WriteFile(overlayPath, overlay, 0o600); err != nil {
		return "", err
	}
	output, err := exec.CommandContext(ctx, "go", "-C", checkout, "build", "-overlay", overlayPath, "-o", binary, "./cmd/collabhub").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build the hub: %w\n%s", err, output)
	}
	return binary, nil
}

// CheckPatches fails if one of them no longer applies.
func CheckPatches(ctx context.Context, patches ...Patch) error {
	_, err := patched(ctx, append([]Patch{probe}, patches...))
	return err
}

// patched returns the new text of each file, by its absolute path.
func patched(ctx context.Context, patches []Patch) (map[string]string, error) {
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find GOROOT: %w", err)
	}
	root, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for _, p := range patches {
		path := strings.Replace(p.File, "$GOROOT", strings.TrimSpace(string(goroot)), 1)
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		source, known := sources[path]
		if !known && p.Old != "" {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			source = string(text)
		}
		if n := strings.Count(source, p.Old); n != 1 {
			return nil, fmt.Errorf("a patch no longer applies: %s has %q %d times", p.File, p.Old, n)
		}
		sources[path] = strings.Replace(source, p.Old, p.New, 1)
	}
	return sources, nil
}
