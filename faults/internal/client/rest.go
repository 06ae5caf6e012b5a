package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/collabhub/collabhub/faults/internal/history"
)

type restAnswer struct {
	history.Message
	Changes []json.RawMessage
}

// call makes one attempt. It returns nil if the outcome is unknown.
func (u *User) call(ctx context.Context, path string, body []byte, idempotencyKey string) *restAnswer {
	ctx, cancel := context.WithTimeout(ctx, u.About(u.hub.Patience))
	defer cancel()
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, u.url()+path, bytes.NewReader(body))
	if err != nil {
		panic(err) // the harness makes every part of the URL
	}
	request.Header.Set("Authorization", "Bearer "+u.token)
	if idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", idempotencyKey)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusServiceUnavailable {
		return nil
	}
	var answer restAnswer
	if err := json.Unmarshal(text, &answer); err != nil || (answer.Code == "") != (response.StatusCode == http.StatusOK) {
		u.Doc.Complain("%s got status %d with %.200s", u.Name, response.StatusCode, text)
		return nil
	}
	u.Doc.SeeEpoch(answer.Epoch)
	return &answer
}

// Call makes a request over REST. With an idempotency key, it goes on until it has an answer or ctx ends.
func (u *User) Call(ctx context.Context, request history.Request, idempotencyKey string) *history.Op {
	path, body := "/"+request.Type, encode(request)
	switch request.Type {
	case "read":
		path, body = "", nil
	case "locks":
		body = nil
	}
	op := u.Doc.Begin(history.Author{User: u.Name, Tag: request.Tag}, request)
	for {
		op.Sends++
		// Links lose too few answers for a short run to try the keys, so the client loses half the first oks.
		if answer := u.call(ctx, path, body, idempotencyKey); answer != nil && (idempotencyKey == "" || answer.Code != "" || op.Sends > 1 || u.oneIn(2)) {
			op.Answer, op.Return = &answer.Message, history.Now()
			break
		}
		if u.backOff(ctx); idempotencyKey == "" || ctx.Err() != nil {
			break
		}
	}
	if request.Type == "read" && op.Succeeded() {
		state := &history.State{Seq: op.Answer.Seq, Parts: map[string]history.Part{}}
		state.Load(op.Answer.Parts)
		u.Doc.See(u.Name, state)
	}
	return op
}

// get asks until it has an answer, which is nil if ctx ends first.
func (u *User) get(ctx context.Context, path string) *restAnswer {
	for ; ctx.Err() == nil; u.backOff(ctx) {
		if answer := u.call(ctx, path, nil, ""); answer != nil {
			return answer
		}
	}
	return nil
}

// Presence returns the members and locks, or nil if ctx ends first.
func (u *User) Presence(ctx context.Context) *history.Ending {
	members, locks := u.get(ctx, "/members"), u.get(ctx, "/locks")
	if members == nil || locks == nil {
		return nil
	}
	return &history.Ending{Members: members.Members, Locks: locks.Locks}
}

// An Auditor reads the log over REST, so that the history has even what no session saw.
type Auditor struct {
	*User
	stream *history.Stream
	after  int64
	epoch  string
}

// Auditor returns one that begins with the first change.
func (u *User) Auditor() *Auditor {
	return &Auditor{User: u, stream: u.Doc.Open(history.Stream{User: u.Name})}
}

// Follow keeps up with the log until ctx ends.
func (a *Auditor) Follow(ctx context.Context) {
	for a.CatchUp(ctx) {
		sleep(ctx, time.Second)
	}
}

// CatchUp reports whether it has read to the end of the log.
func (a *Auditor) CatchUp(ctx context.Context) bool {
	for {
		page := a.get(ctx, fmt.Sprint("/changes?after=", a.after))
		if page == nil {
			return false
		}
		// After a failover, the log may have a hole or another end. Sessions must have seen what is skipped, or the checks fail.
		switch {
		case page.Truncated:
			a.after, a.stream = a.after+1, nil
			continue
		case page.Code != "" || a.epoch != "" && page.Epoch != a.epoch:
			a.after, a.stream, a.epoch = max(0, a.after-100), nil, page.Epoch
			continue
		case a.stream == nil:
			a.stream = a.Doc.Open(history.Stream{User: a.Name, From: a.after, Snapshot: true})
		}
		a.epoch = page.Epoch
		for _, raw := range page.Changes {
			var change history.Message
			if err := json.Unmarshal(raw, &change); err != nil {
				a.Doc.Complain("%s cannot read %.200s: %v", a.Name, raw, err)
			}
			a.Doc.Deliver(a.stream, change, raw)
			a.after = change.Seq
		}
		if !page.More {
			return true
		}
	}
}

// CloseIdleConnections ends those that REST calls have left open.
func CloseIdleConnections() { http.DefaultClient.CloseIdleConnections() }
