package session

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/internal/socket"
	"github.com/collabhub/collabhub/internal/wire"
)

// receive reads one frame, and calls handle with it or, if it is over the limit, oversized.
func (s *session) receive(limit int, handle func([]byte), oversized func(io.Reader)) error {
	frame, err := s.socket.Read(min(limit, quota.Free))
	switch {
	case err == nil:
		handle(frame)
	case errors.Is(err, socket.ErrOversized):
		return s.receiveLarge(limit, handle, oversized)
	}
	return err
}

// receiveLarge claims a frame's bytes as they arrive. Its requests retain the claim until they are answered.
func (s *session) receiveLarge(limit int, handle func([]byte), oversized func(io.Reader)) (err error) {
	s.claim = s.server.Transit.Claim(s.user)
	stalled := time.AfterFunc(quota.StepTimeout, s.socket.Abort)
	defer func() {
		stalled.Stop()
		s.claim.Release()
		s.claim = nil
	}()
	var exhausted error
	source := quota.Meter(s.socket.Oversized(), func() error {
		if exhausted = s.claim.Grow(quota.Step); exhausted != nil {
			s.window.awaitEmpty() // it may be this client's earlier requests that fill the pool
			exhausted = s.claim.Grow(quota.Step)
		}
		stalled.Reset(quota.StepTimeout)
		return exhausted
	})

	frame, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	switch {
	case err == nil && len(frame) > limit:
		oversized(io.MultiReader(bytes.NewReader(frame), source))
	case err == nil:
		stalled.Stop()
		handle(frame)
	}
	if exhausted != nil {
		// The ids in the frame are not known, so the client must resume and send it again.
		s.Close(&wire.Goodbye{Code: wire.CloseTryAgain, Refusal: document.Refuse(document.Unavailable, "%v", exhausted).Past(document.TransitLimit)})
		return exhausted
	}
	return err
}
