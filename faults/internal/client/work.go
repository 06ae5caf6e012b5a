package client

import (
	"context"
	"fmt"
	"time"

	"github.com/collabhub/collabhub/faults/internal/history"
)

const (
	contendedKeys = 8
	thinkTime     = 80 * time.Millisecond
)

// Write returns a request that sets a key to a value that is new.
func (u *User) Write(base int64, key string) history.Request {
	u.values++
	return history.Request{Type: "write", Base: base, Edits: []history.Edit{{Op: "set", Key: key, Value: fmt.Sprint(u.Name, "-", u.values)}}}
}

// twoKeys returns different ones.
func (u *User) twoKeys() []string {
	order := u.Random.Perm(contendedKeys)
	return []string{fmt.Sprint("k", order[0]), fmt.Sprint("k", order[1])}
}

// anyRequest is often on top of an old seq, and sometimes for several keys.
func (u *User) anyRequest(seq int64, ttls ...int64) history.Request {
	keys := u.twoKeys()
	switch choice := u.Random.IntN(100); {
	case choice < 1:
		return history.Request{Type: "lock", Keys: []string{history.Everything}, TTL: 1000}
	case choice < 25:
		return history.Request{Type: "lock", Keys: keys[:1+choice%5/4], TTL: ttls[u.Random.IntN(len(ttls))]}
	case choice < 30:
		return history.Request{Type: "unlock", Keys: keys}
	case choice < 45:
		return history.Request{Type: "unlock"}
	}
	if u.oneIn(4) {
		seq = max(0, seq-u.Random.Int64N(40))
	}
	write := u.Write(seq, keys[0])
	switch u.Random.IntN(8) {
	case 0:
		write.Edits = append(write.Edits, history.Edit{Op: "delete", Key: keys[1]})
	case 1:
		write.Edits = append(write.Edits, history.Edit{Op: "set", Key: keys[1], Value: write.Edits[0].Value})
	}
	write.Unlock = u.oneIn(3)
	return write
}

// Edit works over WebSockets until ctx ends, and returns the session that it has then.
func (u *User) Edit(ctx context.Context) *Session {
	s := u.Session()
	for s.Reach(ctx, 0) && ctx.Err() == nil {
		requests := make([]history.Request, 1+u.Random.IntN(3))
		for i := range requests {
			// Some locks outlast the run, so that only their holder's leaving ends them.
			if requests[i] = u.anyRequest(s.Seq(), 1000, 1000, 2000, time.Hour.Milliseconds()); u.oneIn(12) {
				requests[i] = history.Request{Type: "renew"}
			}
		}
		switch u.Random.IntN(300) {
		case 0:
			s.begin(ctx, requests)
			s.Vanish()
			s = u.Session()
		case 1, 2:
			s.Leave()
			s = u.Session()
		case 3, 4, 5, 6:
			s.begin(ctx, requests)
			s.disconnect(closeWillResume)
		case 7, 8, 9:
			s.Idle(ctx, u.About(1500*time.Millisecond))
		default:
			s.Do(ctx, requests...)
		}
		s.Idle(ctx, u.About(thinkTime))
	}
	return s
}

// begin sends requests, and hardly waits for their answers.
func (s *Session) begin(ctx context.Context, requests []history.Request) {
	ctx, cancel := context.WithTimeout(ctx, s.About(time.Millisecond))
	defer cancel()
	s.Do(ctx, requests...)
}

// EditOverREST works until ctx ends.
func (u *User) EditOverREST(ctx context.Context) {
	var read history.Message
	for owners := 0; ctx.Err() == nil; sleep(ctx, u.About(thinkTime/2)) {
		request, key := u.anyRequest(read.Seq, 1000, 2000), ""
		switch {
		case u.oneIn(3):
			request = history.Request{Type: "read"}
		case u.oneIn(8):
			request = history.Request{Type: "locks"}
		case request.Type == "write" && !u.oneIn(3):
			key = request.Edits[0].Value
		}
		request.Epoch, request.Tag = read.Epoch, fmt.Sprint(u.Name, "/", owners)
		switch op := u.Call(ctx, request, key); {
		case op.Answer == nil:
			owners++ // the request may still arrive, and must not be taken for a later one
		case request.Type == "read":
			read = *op.Answer
		}
	}
}
