//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

// The test binary is also the command, so that real processes run under the race detector.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_COLLABHUB") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// command runs collabhub in dir. Arguments like NAME=value at the start are variables.
func command(t *testing.T, dir string, args ...string) *testkit.Process {
	env := []string{"RUN_AS_COLLABHUB=1", "GORACE=atexit_sleep_ms=0"}
	for len(args) > 0 && strings.HasPrefix(args[0], "COLLABHUB_") {
		env, args = append(env, args[0]), args[1:]
	}
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), testkit.Must(os.Executable()), args...)
	cmd.Dir, cmd.Env = dir, env
	return testkit.Start(t, cmd)
}

type server struct {
	*testkit.Process
	testkit.Endpoint
}

func serve(t *testing.T, dir string, args ...string) server {
	t.Helper()
	process := command(t, dir, append([]string{"COLLABHUB_LISTEN=127.0.0.1:0", "serve"}, args...)...)
	line, ok := process.Line("listening on ")
	if !ok {
		t.Fatal(process.Output())
	}
	_, url, _ := strings.Cut(line, "listening on ")
	return server{process, testkit.NewEndpoint(t, url)}
}

func serveReplica(t *testing.T, redis *testkit.Redis) server {
	return serve(t, t.TempDir(), "--redis", redis.URL(), "--secret", testkit.Secret)
}

func output(t *testing.T, dir string, args ...string) string {
	t.Helper()
	process := command(t, dir, args...)
	if code := process.Wait(); code != 0 {
		t.Fatalf("%v exited with %d: %s", args, code, process.Output())
	}
	return strings.TrimSpace(process.Output())
}
