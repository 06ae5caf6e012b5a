package testkit

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// A Process is a program that is killed when its test ends.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// Start runs cmd, and collects all that it prints.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p, p
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // Wait reports the exit code
	}()
	t.Cleanup(func() {
		p.Signal(os.Kill)
		p.Wait()
		if strings.Contains(p.Output(), "DATA RACE") {
			t.Error(p.Output())
		}
	})
	return p
}

func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

// Output returns what the process has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Line waits for a whole line that contains text. It reports false if the process exits first.
func (p *Process) Line(text string) (found string, ok bool) {
	p.t.Helper()
	Eventually(p.t, "the process prints "+text, func() (exited bool) {
		select {
		case <-p.exited:
			exited = true
		default:
		}
		for line := range strings.Lines(p.Output()) {
			if ok = strings.Contains(line, text) && strings.HasSuffix(line, "\n"); ok {
				found = strings.TrimSpace(line)
				break
			}
		}
		return ok || exited
	})
	return found, ok
}

// Signal does nothing if the process has exited.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Wait returns the exit code.
func (p *Process) Wait() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// ID returns the system's number for the process.
func (p *Process) ID() int { return p.cmd.Process.Pid }
