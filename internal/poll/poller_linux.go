package poll

import (
	"errors"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/collabhub/collabhub/internal/worker"
)

// A Poller watches the connections that it has adopted. Its zero value is ready.
//
// They are in an epoll set that Go's runtime knows nothing of, so a message need not wake
// the process. The runtime waits for a second set, the bell, which holds a timer and,
// one ring at a time, the first set.
type Poller struct {
	start          sync.Once
	failed         bool
	sockets, timer int
	bell           *os.File
	running        sync.WaitGroup

	mu     sync.Mutex
	conns  []*conn // by descriptor
	closed bool
}

func (p *Poller) open() {
	const flags = unix.O_CLOEXEC
	sockets, socketsErr := unix.EpollCreate1(flags)
	bell, bellErr := unix.EpollCreate1(flags)
	timer, timerErr := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, flags)
	if p.failed = errors.Join(socketsErr, bellErr, timerErr, unix.SetNonblock(bell, true),
		control(bell, unix.EPOLL_CTL_ADD, sockets, unix.EPOLLONESHOT),
		control(bell, unix.EPOLL_CTL_ADD, timer, unix.EPOLLIN|unix.EPOLLET)) != nil; p.failed {
		_, _, _ = unix.Close(sockets), unix.Close(bell), unix.Close(timer)
		return
	}
	p.sockets, p.timer, p.bell = sockets, timer, os.NewFile(uintptr(bell), "bell")
	p.running.Go(p.run)
}

// Adopt takes over a TCP connection, and closes the original. It returns nil,
// having done nothing, for any other kind, such as TLS, or if descriptors have run out.
func (p *Poller) Adopt(original net.Conn, workers *worker.Pool) Conn {
	tcp, ok := original.(*net.TCPConn)
	if !ok {
		return nil
	}
	if p.start.Do(p.open); p.failed {
		return nil
	}
	raw, err := tcp.SyscallConn()
	fd := -1
	if err == nil {
		_ = raw.Control(func(held uintptr) { fd, _ = unix.FcntlInt(held, unix.F_DUPFD_CLOEXEC, 0) })
	}
	if fd < 0 {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || control(p.sockets, unix.EPOLL_CTL_ADD, fd, unix.EPOLLIN|unix.EPOLLOUT|unix.EPOLLRDHUP|unix.EPOLLET) != nil {
		_ = unix.Close(fd)
		return nil
	}
	c := &conn{poller: p, workers: workers, fd: fd, readable: true}
	c.changed.L = &c.mu
	p.conns = append(p.conns, make([]*conn, max(0, fd+1-len(p.conns)))...)
	p.conns[fd] = c
	_ = tcp.Close() // the socket lives on in the duplicate
	return c
}

func (p *Poller) forget(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns[fd] = nil
}

// Close stops watching. Its connections must have been closed.
func (p *Poller) Close() {
	p.start.Do(func() { p.failed = true })
	p.mu.Lock()
	first := !p.closed
	p.closed = true
	p.mu.Unlock()
	if first && !p.failed {
		_ = p.bell.Close()
		p.running.Wait()
		_, _ = unix.Close(p.sockets), unix.Close(p.timer)
	}
}

func (p *Poller) run() {
	var events [256]unix.EpollEvent
	var senders census
	raw, _ := p.bell.SyscallConn() // it fails only for a nil file
	_ = raw.Read(func(bell uintptr) (done bool) {
		takeEvents(int(bell), events[:])
		senders.advance(time.Now())
		for more := true; more; {
			n := takeEvents(p.sockets, events[:])
			p.deliver(events[:n], &senders)
			more = n == len(events)
		}
		if senders.crowded() {
			due := unix.ItimerSpec{Value: unix.NsecToTimespec(gatherFor.Nanoseconds())}
			_, _, _ = syscall.RawSyscall6(unix.SYS_TIMERFD_SETTIME, uintptr(p.timer), 0, uintptr(unsafe.Pointer(&due)), 0, 0, 0) //nolint:gosec // as in x/sys
		} else {
			_ = control(int(bell), unix.EPOLL_CTL_MOD, p.sockets, unix.EPOLLIN|unix.EPOLLONESHOT)
		}
		return false
	})
}

func (p *Poller) deliver(events []unix.EpollEvent, senders *census) {
	for _, event := range events {
		p.mu.Lock()
		c := p.conns[event.Fd]
		p.mu.Unlock()
		if c == nil {
			continue
		}
		if event.Events&unix.EPOLLIN != 0 {
			senders.count(&c.counted)
		}
		c.notice(event.Events)
	}
}

func control(set, operation, fd int, events uint32) error {
	return unix.EpollCtl(set, operation, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)}) //nolint:gosec // descriptors are C ints
}

func takeEvents(set int, events []unix.EpollEvent) int {
	n, _, errno := syscall.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(set), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0) //nolint:gosec // as in x/sys
	if errno != 0 {
		return 0
	}
	return int(n)
}
