package room

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/internal/document"
)

// One step of staging is small, so that the store serves other documents in between.
const (
	stageRows  = 4000
	stageBytes = 1 << 20
)

// CheckImport says early whether an import could succeed, and returns the version that its parts will have.
func (g *Registry) CheckImport(ctx context.Context, doc string, by document.Author) (version int64, refusal *document.Refusal) {
	if refusal := by.Role.Check(document.Owner); refusal != nil {
		return 0, refusal
	}
	type verdict struct {
		seq     int64
		refusal *document.Refusal
	}
	v, refusal := await(ctx, g, doc, &call{content: WithContent, evenDeleted: true}, func(s *document.State, _ document.Result) verdict {
		return verdict{s.Seq, s.CheckImport(by.Owner)}
	})
	return v.seq + 1, cmp.Or(refusal, v.refusal)
}

// Import stages the parts that produce yields, outside the room, and then
// switches the document to them in one small commit. An error from produce is the sender's fault.
func (g *Registry) Import(ctx context.Context, doc string, by document.Author, request document.Import, produce func(yield func(key string, value []byte) error) error) (Answer, *document.Refusal) {
	request.Staged.ID = uuid.NewString()
	s := &stager{Registry: g, doc: doc, Staged: request.Staged}
	err := produce(func(key string, value []byte) error { return s.add(ctx, key, value) })
	if err == nil {
		err = s.flush(ctx)
	}
	var answer Answer
	refusal := s.refusal
	if err == nil {
		request.Staged = s.Staged
		// The room will use the parts even if the sender has gone, so they must stay until it has.
		answer, refusal = g.Do(context.WithoutCancel(ctx), doc, document.Request{Author: by, Action: request}, 0)
	} else if refusal == nil {
		refusal = document.Refuse(document.Invalid, "%v", err)
	}
	_ = g.store.Unstage(context.WithoutCancel(ctx), doc, s.ID) // the stores also do this by themselves, later
	return answer, refusal
}

type stager struct {
	*Registry
	document.Staged
	doc               string
	rows              []document.Row
	bytes, bytesSoFar int
	refusal           *document.Refusal
}

var errRefused = errors.New("refused")

func (s *stager) add(ctx context.Context, key string, value []byte) error {
	s.Parts, s.bytes = s.Parts+1, s.bytes+len(key)+len(value)
	if s.refusal = s.settings.CheckSize(s.Parts, s.bytes); s.refusal != nil {
		return errRefused
	}
	if s.rows = append(s.rows, s.Row(key, value)); len(s.rows) < stageRows && s.bytes-s.bytesSoFar < stageBytes {
		return nil
	}
	return s.flush(ctx)
}

func (s *stager) flush(ctx context.Context) error {
	if s.refusal != nil {
		return errRefused
	}
	if len(s.rows) == 0 {
		return nil
	}
	slices.SortFunc(s.rows, func(a, b document.Row) int { return cmp.Compare(a.Key, b.Key) })
	if err := s.store.Stage(ctx, s.doc, s.ID, s.rows); err != nil {
		s.log.Error("an import cannot be staged", zap.String("doc", s.doc), zap.Error(err))
		s.refusal = unavailable()
		return errRefused
	}
	s.rows, s.bytesSoFar = s.rows[:0], s.bytes
	return nil
}
