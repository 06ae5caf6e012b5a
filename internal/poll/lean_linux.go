package poll

import (
	"cmp"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxTransfer keeps a call short, because its thread cannot be preempted during it.
const maxTransfer = 256 << 10

func transfer(call uintptr, fd int, p []byte, flags uintptr) (int, syscall.Errno) {
	alertMonitor()
	n, _, errno := syscall.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), flags|unix.MSG_DONTWAIT, 0, 0) //nolint:gosec // as in x/sys
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

// receive returns fewer bytes than p holds only if there are no more.
func receive(fd int, p []byte) (int, error) {
	switch n, errno := transfer(unix.SYS_RECVFROM, fd, p, 0); {
	case errno == unix.EAGAIN:
		return 0, ErrWouldBlock
	case errno != 0:
		return 0, os.NewSyscallError("read", errno)
	case n == 0 && len(p) > 0:
		return 0, io.EOF
	default:
		return n, nil
	}
}

// send returns 0 and no error if the socket is full.
func send(fd int, p []byte) (int, error) {
	n, errno := transfer(unix.SYS_SENDTO, fd, p[:min(len(p), maxTransfer)], unix.MSG_NOSIGNAL)
	if errno != 0 && errno != unix.EAGAIN {
		return 0, os.NewSyscallError("write", errno)
	}
	return n, nil
}

// Lean returns a connection that Go's runtime still waits for, but whose reads and
// writes seldom wake its monitor thread. It takes one reader and one writer at a time.
func Lean(conn net.Conn) net.Conn {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return conn
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return conn
	}
	return &lean{TCPConn: tcp, raw: raw}
}

type lean struct {
	*net.TCPConn
	raw syscall.RawConn
}

func (l *lean) Read(p []byte) (n int, err error) {
	waitErr := l.raw.Read(func(fd uintptr) bool {
		n, err = receive(int(fd), p)
		return !errors.Is(err, ErrWouldBlock)
	})
	return n, cmp.Or(waitErr, err)
}

func (l *lean) Write(p []byte) (written int, err error) {
	waitErr := l.raw.Write(func(fd uintptr) bool {
		for n := 1; n > 0 && written < len(p); written += n {
			n, err = send(int(fd), p[written:])
		}
		return written == len(p) || err != nil
	})
	return written, cmp.Or(waitErr, err)
}
