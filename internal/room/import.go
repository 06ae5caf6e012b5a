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
		return verdict{s.Seq, cmp.Or(s.CheckRevoked(by.User, by.Issued), s.CheckImport(by.Owner))}
	})
	return v.seq + 1, cmp.Or(refusal, v.refusal)
}

// Import stages the parts that produce yields, outside the room, and then
// switches the document to them in one small commit. An error from produce is the sender's fault.
func (g *Registry) Import(ctx context.Context, doc string, by document.Author, request document.Import, produce func(yield func(key string, value []byte) error) error) (Answer, *document.Refusal) {
	version := request.Staged.Version
	return g.switchToStaged(ctx, doc, func(stage func(document.Part) error) error {
		return produce(func(key string, value []byte) error {
			return stage(document.Part{Key: key, Version: version, Value: value})
		})
	}, func(staged document.Staged) *call {
		request.Staged, request.Staged.Version = staged, version
		return &call{request: document.Request{Author: by, Action: request}}
	})
}

// switchToStaged stages what produce yields, and then makes the call that uses it.
func (g *Registry) switchToStaged(ctx context.Context, doc string, produce func(stage func(document.Part) error) error, use func(document.Staged) *call) (Answer, *document.Refusal) {
	s := &stager{Registry: g, doc: doc, Staged: document.Staged{ID: uuid.NewString()}}
	err := produce(func(part document.Part) error { return s.add(ctx, part) })
	if err == nil {
		err = s.flush(ctx)
	}
	// The room will use the parts even if the sender has gone, so they must stay until it has.
	ctx = context.WithoutCancel(ctx)
	var answer Answer
	refusal := s.refusal
	if err == nil {
		answer, refusal = await(ctx, g, doc, use(s.Staged), answerOf)
	} else if refusal == nil {
		refusal = document.Refuse(document.Invalid, "%v", err)
	}
	if refusal != nil {
		_ = g.store.Unstage(ctx, doc, s.ID) // the stores also do this by themselves, later
	}
	return answer, refusal
}

type stager struct {
	*Registry
	document.Staged
	doc         string
	rows        []document.Row
	unflushed   int // bytes
	live, bytes int // of the parts that are not deleted
	refusal     *document.Refusal
}

var errRefused = errors.New("refused")

func (s *stager) add(ctx context.Context, part document.Part) error {
	if part.Value != nil {
		s.live, s.bytes = s.live+1, s.bytes+len(part.Key)+len(part.Value)
	}
	if s.refusal = s.settings.CheckSize(s.live, s.bytes); s.refusal != nil {
		return errRefused
	}
	return s.addRow(ctx, part.Row())
}

func (s *stager) addRow(ctx context.Context, row document.Row) error {
	s.Parts, s.unflushed = s.Parts+1, s.unflushed+len(row.Key)+len(row.Value)
	if s.rows = append(s.rows, row); len(s.rows) < stageRows && s.unflushed < stageBytes {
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
		s.log.Error("parts cannot be staged", zap.String("doc", s.doc), zap.Error(err))
		s.refusal = unavailable()
		return errRefused
	}
	s.rows, s.unflushed = s.rows[:0], 0
	return nil
}
