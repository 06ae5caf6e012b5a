package session

import (
	"sync"

	"github.com/collabhub/collabhub/internal/document"
)

// unclaimedBytes bounds the unanswered requests from small frames, which no pool counts.
const unclaimedBytes = 64 << 10

// A window bounds a session's unanswered requests, in number and in bytes.
// While it is full nothing is read, so the rest wait in the client's socket.
type window struct {
	mu       sync.Mutex
	freed    sync.Cond
	requests int
	bytes    int
}

func (w *window) enter(size, maxBytes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.requests >= document.Window || w.requests > 0 && w.bytes+size > maxBytes {
		w.freed.Wait()
	}
	w.requests, w.bytes = w.requests+1, w.bytes+size
}

func (w *window) awaitEmpty() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.requests > 0 {
		w.freed.Wait()
	}
}

func (w *window) leave(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests, w.bytes = w.requests-1, w.bytes-size
	w.freed.Signal()
}
