package rig

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// patience bounds the wait for a server to start, or to be in order again.
const patience = 90 * time.Second

// A Process is a server that can be ended and started again. Any goroutine may call it.
type Process struct {
	Name string

	rig     *Rig
	command []string
	ready   string // what it prints once it serves
	current atomic.Pointer[life]
}

// A life is one run of a process.
type life struct {
	cmd           *exec.Cmd
	input         io.Writer
	ready, exited chan struct{}
	replies       chan string
	doomed        atomic.Bool
}

// Start tries until the process serves. A replica refuses to start while its store is away.
func (p *Process) Start(ctx context.Context) error {
	return await(ctx, p.Name+" starts", func(ctx context.Context) error {
		l, err := p.launch()
		if err != nil {
			return err
		}
		select {
		case <-l.ready:
			return nil
		case <-l.exited:
			return errors.New("it exited; see its log")
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (p *Process) launch() (*life, error) {
	log, err := os.OpenFile(filepath.Join(p.rig.dir, p.Name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.Background(), p.command[0], p.command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.rig.dir, []string{}, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	// Through a pipe, the log is not subject to the process's limit on files.
	output, outputErr := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	input, inputErr := cmd.StdinPipe()
	if err := errors.Join(outputErr, inputErr, cmd.Start()); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	l := &life{cmd: cmd, input: input, ready: make(chan struct{}), exited: make(chan struct{}), replies: make(chan string, 1)}
	p.current.Store(l)
	go func() {
		defer close(l.exited)
		defer log.Close()
		p.follow(l, output, log)
	}()
	return l, nil
}

// follow copies the output to the log, dated by the history's clock, until the process exits.
func (p *Process) follow(l *life, output io.Reader, log io.Writer) {
	served, panicked := false, false
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, 16<<20); lines.Scan(); {
		line := lines.Text()
		fmt.Fprintf(log, "%9.3f %s\n", history.Now().Seconds(), line)
		if !served && strings.Contains(line, p.ready) {
			served = true
			close(l.ready)
		}
		if reply, ok := strings.CutPrefix(line, "probe: "); ok {
			l.replies <- reply
		}
		panicked = panicked || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.Contains(line, "panic serving")
	}
	if err := l.cmd.Wait(); panicked || served && !l.doomed.Load() {
		p.rig.crashed(fmt.Errorf("%s crashed (%v); see its log", p.Name, err)) //nolint:errorlint // it may be nil
	}
}

// Signal does nothing if the process has exited.
func (p *Process) Signal(signal syscall.Signal) { _ = p.current.Load().cmd.Process.Signal(signal) }

// End sends a signal, and returns the exit code.
func (p *Process) End(signal syscall.Signal) int {
	l := p.current.Load()
	if l == nil {
		return 0
	}
	l.doomed.Store(true)
	p.Signal(signal)
	select {
	case <-l.exited:
	case <-time.After(patience):
		p.rig.crashed(fmt.Errorf("%s does not end on %s; its log has its stacks", p.Name, signal))
		p.Signal(syscall.SIGQUIT)
		<-l.exited
	}
	return l.cmd.ProcessState.ExitCode()
}

// await tries something until it works.
func await(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("wait until %s: %w", what, err)
		}
	}
}

var givenPorts sync.Map

// freePort is below those of outgoing connections, so that it stays free while its server is down.
func freePort() string {
	for {
		port := fmt.Sprint(10_000 + rand.IntN(20_000))
		if _, given := givenPorts.LoadOrStore(port, true); given {
			continue
		}
		if listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", local(port)); err == nil {
			_ = listener.Close()
			return port
		}
	}
}

const host = "127.0.0.1"

func local(port string) string { return net.JoinHostPort(host, port) }
