package poll

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/collabhub/collabhub/internal/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type job func()

func (j job) Run() { j() }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pairs returns what connects an adopted socket to a lean one.
func pairs(t *testing.T) func() (Conn, net.Conn) {
	poller, workers := new(Poller), new(worker.Pool)
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() {
		_ = listener.Close()
		poller.Close()
		workers.Close()
	})
	return func() (Conn, net.Conn) {
		theirs := Lean(must(new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())))
		ours := poller.Adopt(must(listener.Accept()), workers)
		t.Cleanup(func() { _, _ = ours.Close(), theirs.Close() })
		return ours, theirs
	}
}

// A crowd, so that both ways of waiting are used, with more bytes than the kernel holds.
func TestEveryByteIsEchoedWhateverItsPieces(t *testing.T) {
	pair := pairs(t)
	var clients sync.WaitGroup
	for i := range 2 * crowdSockets {
		ours, theirs := pair()
		var echo job
		buffer := make([]byte, 1<<(4+i%12))
		echo = func() {
			for {
				n, err := ours.ReadOrWait(buffer, echo)
				if errors.Is(err, ErrWouldBlock) {
					return
				}
				if _, writeErr := ours.Write(buffer[:n]); err != nil || writeErr != nil {
					_ = ours.Close()
					return
				}
			}
		}
		echo()
		random := rand.NewChaCha8([32]byte{byte(i)})
		sent := make([]byte, 300*len(buffer))
		_, _ = random.Read(sent)
		clients.Go(func() {
			for rest := sent; len(rest) > 0; time.Sleep(time.Millisecond) {
				rest = rest[must(theirs.Write(rest[:1+rand.New(random).IntN(min(len(rest), 6*len(buffer)))])):]
			}
			_ = theirs.(*lean).CloseWrite()
		})
		clients.Go(func() {
			if got, err := io.ReadAll(theirs); err != nil || !bytes.Equal(got, sent) {
				t.Errorf("socket %d: %d of %d bytes came back, with error %v", i, len(got), len(sent), err)
			}
		})
	}
	clients.Wait()
}

func TestWhoeverWaitsHearsOfTheEnd(t *testing.T) {
	pair := pairs(t)
	for want, end := range map[error]func(ours, theirs net.Conn) error{
		io.EOF:                 func(_, theirs net.Conn) error { return theirs.Close() },
		net.ErrClosed:          func(ours, _ net.Conn) error { return ours.Close() },
		os.ErrDeadlineExceeded: func(ours, _ net.Conn) error { return ours.SetDeadline(time.Now()) },
	} {
		ours, theirs := pair()
		woken := make(chan struct{})
		if _, err := ours.ReadOrWait(make([]byte, 1), job(func() { close(woken) })); !errors.Is(err, ErrWouldBlock) {
			t.Fatal(err)
		}
		_ = end(ours, theirs)
		<-woken
		if _, err := ours.Read(make([]byte, 1)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAFullSocketBlocksOnlyWrite(t *testing.T) {
	ours, theirs := pairs(t)()
	chunk, total := make([]byte, 1<<20), 0
	for n := 1; n > 0; total += n {
		n = ours.TryWrite(chunk)
	}
	go func() {
		_, _ = ours.Write(chunk)
		_ = ours.Close()
	}()
	if got := must(io.Copy(io.Discard, theirs)); got != int64(total+len(chunk)) {
		t.Errorf("%d bytes arrived, of %d", got, total+len(chunk))
	}
}
