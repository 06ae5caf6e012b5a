package collabhub

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/collabhub/collabhub/bench/internal/target"
)

type rest struct {
	client *http.Client
	url    string
	token  string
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
	return &rest{client: &http.Client{Transport: &http.Transport{}}, url: documentURL(seat), token: token}, nil
}

func (r *rest) Write(ctx context.Context, key string, value []byte) error {
	var epoch string
	if r.written.Epoch != "" {
		epoch = fmt.Sprintf(`"epoch":%q,`, r.written.Epoch)
	}
	body := fmt.Appendf(nil, `{%s"base":%d,"ops":[{"op":"set","key":"%s","value":"%s"}]}`, epoch, r.written.Seq, key, value)
	answer, err := r.post(ctx, "/write", body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, &r.written)
}

func (r *rest) Lock(ctx context.Context, key string) error {
	_, err := r.post(ctx, "/lock", fmt.Appendf(nil, `{"keys":["%s"]}`, key))
	return err
}

func (r *rest) Unlock(ctx context.Context, key string) error {
	_, err := r.post(ctx, "/unlock", fmt.Appendf(nil, `{"keys":["%s"]}`, key))
	return err
}

func (r *rest) Close() { r.client.CloseIdleConnections() }

func (r *rest) post(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, fmt.Errorf("POST %s: %w", path, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("POST %s: %s: %s", path, response.Status, answer)
	}
	return answer, nil
}
