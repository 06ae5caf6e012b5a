package collabhub

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/collabhub/collabhub/bench/internal/link"
	"github.com/collabhub/collabhub/bench/internal/target"
)

type rest struct {
	*link.API
	// written is the base of the next write, which would otherwise conflict with the last.
	written struct {
		Epoch string `json:"epoch"`
		Seq   int64  `json:"seq"`
	}
}

// REST implements target.Hub, over one connection that is kept alive.
func (h *Hub) REST(seat target.Seat) (target.REST, error) {
	token, err := h.token(seat)
	if err != nil {
		return nil, err
	}
	return &rest{API: link.NewAPI(documentURL(seat), token)}, nil
}

func (r *rest) Write(ctx context.Context, key string, value []byte) error {
	var epoch string
	if r.written.Epoch != "" {
		epoch = fmt.Sprintf(`"epoch":%q,`, r.written.Epoch)
	}
	body := fmt.Appendf(nil, `{%s"base":%d,"ops":[{"op":"set","key":"%s","value":"%s"}]}`, epoch, r.written.Seq, key, value)
	answer, err := r.Post(ctx, "/write", body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, &r.written)
}

func (r *rest) Lock(ctx context.Context, key string) error {
	_, err := r.Post(ctx, "/lock", fmt.Appendf(nil, `{"keys":["%s"]}`, key))
	return err
}

func (r *rest) Unlock(ctx context.Context, key string) error {
	_, err := r.Post(ctx, "/unlock", fmt.Appendf(nil, `{"keys":["%s"]}`, key))
	return err
}
