// Package process runs servers as child processes, and reads what they cost from Linux's /proc.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

const (
	startTimeout = 30 * time.Second
	stopTimeout  = 30 * time.Second
	pollInterval = 5 * time.Millisecond
	logTailBytes = 2000
)

// A Command describes a server.
type Command struct {
	Name string
	Path string
	Args []string
	// Env is the whole environment, so that none of the caller's settings skew a run.
	Env []string
	// Dir is its working directory, and holds its log.
	Dir string
	// Ready matches its output once it serves. The first group is its address.
	Ready *regexp.Regexp
}

// A Process is a running server. Its owner must call Stop.
type Process struct {
	PID
	// Address is what the first group of Command.Ready matched.
	Address string

	name    string
	logPath string
	cmd     *exec.Cmd
	exited  chan struct{}
}

// Start returns when the server is ready.
func Start(ctx context.Context, c Command) (*Process, error) {
	p := &Process{name: c.Name, exited: make(chan struct{})}
	if err := p.launch(ctx, c); err != nil {
		return nil, fmt.Errorf("start %s: %w", c.Name, err)
	}
	if err := p.awaitReady(ctx, c.Ready); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", c.Name, err), p.Stop())
	}
	return p, nil
}

func (p *Process) launch(ctx context.Context, c Command) error {
	log, err := os.CreateTemp(c.Dir, "*.log")
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }() // the child has its own descriptor
	p.logPath = log.Name()

	// Stop alone ends a server, even after Ctrl-C, so that replicas go before their store.
	p.cmd = exec.CommandContext(context.WithoutCancel(ctx), c.Path, c.Args...) //nolint:gosec // the operator names the program
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	p.cmd.Dir, p.cmd.Env = c.Dir, append([]string{}, c.Env...) // nil would inherit ours
	p.cmd.Stdout, p.cmd.Stderr = log, log
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.PID = PID(p.cmd.Process.Pid)
	go func() {
		_ = p.cmd.Wait() // Stop reports the outcome
		close(p.exited)
	}()
	return nil
}

func (p *Process) awaitReady(ctx context.Context, ready *regexp.Regexp) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		output, err := os.ReadFile(filepath.Clean(p.logPath))
		if err != nil {
			return err
		}
		if match := ready.FindSubmatch(output); match != nil {
			p.Address = string(match[1])
			return nil
		}
		select {
		case <-time.After(pollInterval):
		case <-p.exited:
			return errors.New("it exited before it was ready")
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Stop ends the server, and fails unless that exits cleanly.
func (p *Process) Stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // fails only if it has exited
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("stop %s: %s\n%s", p.name, p.cmd.ProcessState, p.LogTail())
	}
	return nil
}

// LogTail returns the end of the server's output, under a heading.
func (p *Process) LogTail() string {
	output, err := os.ReadFile(filepath.Clean(p.logPath))
	if err != nil {
		return fmt.Sprintf("the log of %s is unreadable: %v", p.name, err)
	}
	return fmt.Sprintf("the log of %s ends:\n%s", p.name, output[max(len(output)-logTailBytes, 0):])
}

// Build compiles a package of the module in moduleDir to a path.
func Build(ctx context.Context, moduleDir, pkg, path string) error {
	build := exec.CommandContext(ctx, "go", "build", "-o", path, pkg) //nolint:gosec // the path is our own
	build.Dir = moduleDir
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return nil
}
